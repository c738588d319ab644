import { alias, rows } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,head,options,all,use';

// Its requests have the fields that Express gives them, and its responses are Node's own.
export const polka = rows(
  alias('Polka', '[polka]()', `#Polka.{${METHODS}}()`),
  alias('PolkaHandler', `#Polka.{${METHODS}}(*)`),
  alias('NodeHandler', '#PolkaHandler'),
  alias('ExpressRequest', '#PolkaHandler<0>'),
);
