import { alias, handler, mark, record, rows, signature, sink, source } from '../rows.js';

export const nodeHttp = rows(
  alias(
    'NodeServer',
    '[http|https|http2].{createServer,createSecureServer,Server}()',
    '#NodeServer.{listen,on}()',
  ),
  alias(
    'NodeHandler',
    '[http|https|http2].{createServer,createSecureServer,Server}(last)',
    '#NodeServer.{on,addListener}?(0=request|checkContinue)(1)',
  ),
  handler('http', '#NodeHandler'),
  alias(
    'NodeRequest',
    '#NodeHandler<0>',
    '#NodeServer.on?(0=upgrade|connect)(1)<0>',
    '[http].IncomingMessage()',
    '[http2].Http2ServerRequest()',
  ),
  alias(
    'NodeResponse',
    '#NodeHandler<1>',
    '[http].ServerResponse()',
    '[http2].Http2ServerResponse()',
    '#NodeResponse.{writeHead,setHeader}()',
  ),
  signature(['req|request', 'ExpressRequest'], ['res|response|resp|rsp', 'ExpressResponse']),
  {
    ...signature(['req|request', 'ExpressRequest'], ['res|response', 'ExpressResponse']),
    anywhere: true,
  },

  mark('shared', '#NodeRequest'),
  source('url', '#NodeRequest.url'),
  source('url', '#NodeRequest._parsedUrl.{pathname,path}'),
  source('url', '[parseurl]().{pathname,path,href}'),
  source('url', '[parseurl].original().{pathname,path,href}'),
  record('header', '#NodeRequest.headers'),
  source('body', '#NodeRequest[]'),
  source('body', '#NodeRequest.{on,once,addListener}?(0=data)(1)<0>'),

  sink('html', '#NodeResponse.write(0)', 'response'),
  sink('html', '#NodeResponse.end(0)', 'sniffed-response'),
  mark('content-type', '#NodeResponse.setHeader?(0=content-type)(1)'),
  mark('content-type', '#NodeResponse.writeHead(last).{Content-Type,content-type,Content-type}'),
  sink('redirect', '#NodeResponse.setHeader?(0=location)(1)'),
  sink('redirect', '#NodeResponse.writeHead(last).{Location,location}'),

  alias('Http2Handler', '#NodeServer.on?(0=stream)(1)'),
  handler('http', '#Http2Handler'),
  alias('Http2Stream', '#Http2Handler<0>', '[http2].ServerHttp2Stream()'),
  record('header', '#Http2Handler<1>'),
  source('body', '#Http2Stream.on?(0=data)(1)<0>'),
  sink('html', '#Http2Stream.{write,end}(0)', 'sniffed-response'),
  mark('content-type', '#Http2Stream.respond(0).{Content-Type,content-type}'),
  sink('redirect', '#Http2Stream.respond(0).location'),
  sink('path', '#Http2Stream.respondWithFile(0)'),

  sink('request', '[http|https].{get,request}(0)'),
  sink('request', '[http|https].{get,request}(0).{host,hostname}', 'host'),
  sink('request', 'fetch(0)'),
);
