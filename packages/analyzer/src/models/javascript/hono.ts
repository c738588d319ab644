import { alias, mark, ownUrl, record, rows, sanitizer, signature, sink, source } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,options,all,use,on,notFound';

export const hono = rows(
  alias(
    'Hono',
    '[hono|hono/tiny|hono/quick].Hono()',
    '[@hono/zod-openapi].OpenAPIHono()',
    `#Hono.{${METHODS},route,basePath,onError,openapi}()`,
  ),
  alias(
    'HonoHandler',
    `#Hono.{${METHODS}}(*)`,
    '#Hono.openapi(1)',
    '[hono/factory].createMiddleware(0)',
    '[hono/factory].createFactory().{createHandlers,createMiddleware}(*)',
  ),
  mark('handler', '#HonoHandler'),
  mark('mount', '#Hono.route(1)'),
  alias('HonoContext', '#HonoHandler<0>', '#Hono.onError(0)<1>', '[hono].Context()'),
  signature(['c', 'HonoContext'], ['next', 'HonoNext']),
  alias('HonoRequest', '#HonoContext.req', '[hono].HonoRequest()'),
  alias('FetchRequest', '#HonoRequest.raw'),

  source('query', '#HonoRequest.{query,queries}?(0)()'),
  record('query', '#HonoRequest.{query,queries}?(!0)()'),
  source('params', '#HonoRequest.param?(0)()'),
  record('params', '#HonoRequest.param?(!0)()'),
  source('header', '#HonoRequest.header?(0)()'),
  record('header', '#HonoRequest.header?(!0)()'),
  source('cookie', '[hono/cookie].getCookie?(1)()'),
  record('cookie', '[hono/cookie].getCookie?(!1)()'),
  record('body', '#HonoRequest.{json,parseBody,formData}()'),
  source('body', '#HonoRequest.text()'),
  // A validator settles the shape; a string that passes it is still the sender's.
  record('body', '#HonoRequest.valid?(0=json|form)()'),
  record('query', '#HonoRequest.valid?(0=query)()'),
  record('params', '#HonoRequest.valid?(0=param)()'),
  ownUrl('#HonoRequest.url'),
  source('url', '#HonoRequest.path', 'path'),

  sink('html', '#HonoContext.html(0)'),
  sink('html', '[hono/html].raw(0)'),
  sanitizer('[hono/html].{html,raw}'),
  sink('html', '#HonoContext.{body,newResponse}(0)', 'typed-response'),
  mark('content-type', '#HonoContext.header?(0=content-type)(1)'),
  mark('content-type', '#HonoContext.{body,newResponse}(2).{Content-Type,content-type}'),
  sink('redirect', '#HonoContext.redirect(0)'),
  sink('redirect', '#HonoContext.header?(0=location)(1)'),
);
