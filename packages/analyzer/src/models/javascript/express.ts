import { alias, mark, record, rows, signature, sink, source } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,del,head,options,all,use';

export const express = rows(
  mark('exchange', '#{ExpressRequest,ExpressResponse}'),
  alias(
    'ExpressRouter',
    '[express|connect|express-promise-router|router]()',
    '[express].{Router,Express,Application}()',
    `#ExpressRouter.{${METHODS},route}()`,
  ),
  alias('ExpressHandler', `#ExpressRouter.{${METHODS},param}(*)`, '[express-async-handler](0)'),
  signature(
    ['err|error|e|_err|_error|_', 'Error'],
    ['req|request|_req', 'ExpressRequest'],
    ['res|response', 'ExpressResponse'],
  ),
  signature(['_req|_request|_', 'ExpressRequest'], ['res|response', 'ExpressResponse']),
  alias(
    'ExpressRequest',
    '#ExpressHandler<0>',
    '[express].Request()',
    '#ExpressResponse.req',
    '[express-serve-static-core].Request()',
  ),
  alias(
    'ExpressResponse',
    '#ExpressHandler<1>',
    '[express|express-serve-static-core].Response()',
    '#ExpressRequest.res',
    '#ExpressResponse.{status,set,header,type,contentType,cookie,clearCookie,append,vary,location,attachment}()',
  ),
  // The method that express-ws adds.
  alias('ExpressSocketHandler', '#ExpressRouter.ws(1..)'),
  alias('WsSocket', '#ExpressSocketHandler<0>'),
  alias('ExpressRequest', '#ExpressSocketHandler<1>'),
  alias('NodeRequest', '#ExpressRequest'),
  alias('NodeResponse', '#ExpressResponse'),

  record('query', '#ExpressRequest.query'),
  record('params', '#ExpressRequest.params'),
  record('body', '#ExpressRequest.body'),
  record('cookie', '#ExpressRequest.cookies'),
  source('query', '#ExpressRequest.param()'),
  source('header', '#ExpressRequest.{get,header}()'),
  source('url', '#ExpressRequest.{originalUrl,path}'),
  source('params', '#ExpressRouter.param(1)<3>'),
  source('header', '#ExpressRequest.{hostname,host}'),
  source('body', '#ExpressRequest.rawBody'),

  sink('html', '#ExpressResponse.send(last)', 'response'),
  mark('content-type', '#ExpressResponse.{type,contentType}(0)'),
  mark('content-type', '#ExpressResponse.{set,header}?(0=content-type)(1)'),
  mark('content-type', '#ExpressResponse.{set,header}(0).{Content-Type,content-type}'),
  // A download is saved, not shown.
  mark('content-type', '#ExpressResponse.attachment(0)'),
  sink('redirect', '#ExpressResponse.{redirect,location}(*)'),
  sink('redirect', '#ExpressResponse.{set,header}?(0=location)(1)'),
  sink('redirect', '#ExpressResponse.{set,header}(0).{Location,location}', 'written'),
  sink('path', '#ExpressResponse.render(0)'),
  sink('path', '#ExpressResponse.{sendFile,sendfile,download}(1..).root'),
  sink('path', '[send]?(!2.root)(1)'),
  sink('path', '#ExpressResponse.{sendFile,sendfile,download}?(!*.root)(0)'),
);
