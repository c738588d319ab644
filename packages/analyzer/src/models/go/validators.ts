import { alias, inert, rows } from '../rows.js';

const PLAYGROUND = '[github.com/go-playground/validator|gopkg.in/go-playground/validator]';

// The tags of a `#Validated` struct are checked.
export const validators = rows(
  alias('Validator', `${PLAYGROUND}.{New,Validate}()`),
  inert('#Validator.*'),
  alias('Validated', '#Validator.Struct(0)', '#Validator.StructCtx(1)', '#EchoContext.Validate(0)'),
);
