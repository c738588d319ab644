import { alias, exportsOf, handler, record, rows, source } from '../rows.js';

export const sails = rows(
  exportsOf('SailsAction', '**/api/controllers/**', 'sails'),
  handler('rpc', '#SailsAction.fn'),
  source('procedure', '#SailsAction.fn<0>'),
  alias('ExpressRequest', '#SailsAction.fn<2>.req'),
  alias('ExpressResponse', '#SailsAction.fn<2>.res'),
  record('body', '#ExpressRequest.allParams()'),
  // An action has the request as `this.req` too.
  record('body', '*.req.allParams()'),
);
