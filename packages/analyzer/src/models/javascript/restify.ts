import { alias, mark, record, rows, sink, source } from '../rows.js';

export const restify = rows(
  alias('RestifyServer', '[restify].{createServer,Server}()'),
  alias('RestifyHandler', '#RestifyServer.{get,post,put,patch,del,head,opts,use,pre}(*)'),
  alias('RestifyRequest', '#RestifyHandler<0>', '[restify].Request()'),
  alias('RestifyResponse', '#RestifyHandler<1>', '[restify].Response()'),
  alias('NodeRequest', '#RestifyRequest'),
  alias('NodeResponse', '#RestifyResponse'),

  record('query', '#RestifyRequest.query'),
  record('params', '#RestifyRequest.params'),
  record('body', '#RestifyRequest.body'),
  source('header', '#RestifyRequest.header()'),
  source('url', '#RestifyRequest.{path,getPath}()'),

  // `send` formats a string as JSON unless the response is given a type.
  sink('html', '#RestifyResponse.send(*)', 'typed-response'),
  sink('html', '#RestifyResponse.sendRaw(*)', 'sniffed-response'),
  mark('content-type', '#RestifyResponse.{header,set}?(0=content-type)(1)'),
  mark('content-type', '#RestifyResponse.{send,sendRaw}(last).{Content-Type,content-type}'),
  sink('redirect', '#RestifyResponse.redirect(*)'),
);
