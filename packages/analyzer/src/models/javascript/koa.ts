import { alias, mark, ownUrl, record, rows, signature, sink, source, urlPath } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,del,head,options,all,use';

export const koa = rows(
  mark('exchange', '#KoaContext'),
  mark('exchange', '#KoaContext.state'),
  alias(
    'KoaRouter',
    '[koa|koa-router|@koa/router]()',
    '[@koa/router].Router()',
    `#KoaRouter.{${METHODS},prefix,param}()`,
  ),
  alias('KoaHandler', `#KoaRouter.{${METHODS}}(*)`, `[koa-route].{${METHODS}}(1)`),
  alias(
    'KoaContext',
    '#KoaHandler<0>',
    '#KoaRouter.param(1)<1>',
    '[koa].{Context,ParameterizedContext}()',
    '[koa-router|@koa/router].{RouterContext,IRouterContext}()',
  ),
  signature(['ctx', 'KoaContext'], ['next', 'KoaNext']),
  // The generators of Koa 1 get the context as `this`.
  { ...signature(['next', 'KoaNext']), self: 'KoaContext', anywhere: true },
  // The context delegates to its request and its response.
  alias('KoaRequest', '#KoaContext', '#KoaContext.request'),
  alias('KoaResponse', '#KoaContext', '#KoaContext.response'),
  alias('NodeRequest', '#KoaContext.req'),
  alias('NodeResponse', '#KoaContext.res'),
  mark('shared', '#KoaContext.state'),

  record('query', '#KoaRequest.query'),
  record('params', '#KoaRequest.params'),
  source('params', '#KoaRouter.param(1)<0>'),
  source('params', `[koa-route].{${METHODS}}(1)<1>`),
  record('body', '#KoaContext.request.body'),
  source('body', '#KoaContext.request.rawBody'),
  record('body', '[co-body]()'),
  record('body', '[co-body].{json,form}()'),
  record('header', '#KoaRequest.{headers,header}'),
  source('header', '#KoaRequest.get()'),
  source('header', '#KoaRequest.{host,hostname}'),
  source('cookie', '#KoaContext.cookies.get?(!1.signed)()'),
  source('url', '#KoaRequest.{url,originalUrl,path}'),
  source('query', '#KoaRequest.querystring'),
  source('query', '#KoaRequest.search', 'redirect', 'request'),
  ownUrl('#KoaRequest.href'),
  ownUrl('#KoaRequest.URL.href'),
  record('query', '#KoaRequest.URL.searchParams'),
  source('query', '#KoaRequest.URL.search', 'redirect', 'request'),
  urlPath('#KoaRequest.URL.pathname', 'path', 'html'),
  alias('FormidableFiles', '#KoaContext.request.files'),
  alias('MulterFile', '#KoaRequest.file'),

  sink('html', '#KoaResponse.body=', 'sniffed-response'),
  mark('content-type', '#KoaResponse.type='),
  mark('content-type', '#KoaResponse.set?(0=content-type)(1)'),
  mark('content-type', '#KoaResponse.set(0).{Content-Type,content-type}'),
  mark('content-type', '#KoaResponse.attachment(0)'),
  sink('redirect', '#KoaResponse.redirect(0)'),
  sink('redirect', '#KoaResponse.set?(0=location)(1)'),
  sink('path', '#KoaContext.render(0)'),

  // With no root, any file below the working folder can be named.
  alias('KoaSend', '[koa-send]', '[@koa/send].send'),
  sink('path', '#KoaSend?(!2.root)(1)'),
  sink('path', '#KoaSend(2).root'),
  sink('path', '[koa-sendfile](1)'),
);
