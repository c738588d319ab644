import { alias, exportsOf, handler, record, rows, source } from '../rows.js';

export const sails = rows(
  exportsOf('SailsAction', '**/api/controllers/**', 'sails'),
  handler('rpc', '#SailsAction.fn'),
  source('procedure', '#SailsAction.fn<0>'),
  alias('SailsCall', '#SailsAction.fn<2>', '#SailsAction.fn<this>'),
  alias('ExpressRequest', '#SailsCall.req'),
  alias('ExpressResponse', '#SailsCall.res'),
  record('body', '#ExpressRequest.allParams()'),
  // A helper is often handed the request, in a field of its inputs.
  record('body', '*.req.allParams()'),
);
