import { alias, mark, record, rows, signature, sink, source } from '../rows.js';

export const nodeHttp = rows(
  alias(
    'NodeHandler',
    '[http|https|http2].{createServer,createSecureServer,Server}(last)',
    '[http|https|http2].{createServer,createSecureServer,Server}().on?(0=request)(1)',
  ),
  mark('handler', '#NodeHandler'),
  alias('NodeRequest', '#NodeHandler<0>', '[http].IncomingMessage()'),
  alias('NodeResponse', '#NodeHandler<1>', '[http].ServerResponse()'),
  signature(['req|request', 'ExpressRequest'], ['res|response|resp', 'ExpressResponse']),

  mark('shared', '#NodeRequest'),
  source('url', '#NodeRequest.url'),
  record('header', '#NodeRequest.headers'),
  source('body', '#NodeRequest.{on,once,addListener}?(0=data)(1)<0>'),

  sink('html', '#NodeResponse.{write,end}(0)', 'response'),
  mark('content-type', '#NodeResponse.setHeader?(0=content-type)(1)'),
  mark('content-type', '#NodeResponse.writeHead(last).{Content-Type,content-type,Content-type}'),
  sink('redirect', '#NodeResponse.setHeader?(0=location)(1)'),
  sink('redirect', '#NodeResponse.writeHead(last).{Location,location}'),

  sink('request', '[http|https].{get,request}(0)'),
  sink('request', '[http|https].{get,request}(0).{host,hostname}'),
  sink('request', 'fetch(0)'),
);
