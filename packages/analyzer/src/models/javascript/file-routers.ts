import { alias, exportsOf, guard, mark, ownUrl, record, rows, sink, source } from '../rows.js';

const METHODS = 'GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,ALL';
const REMIX = '[@remix-run/node|@remix-run/cloudflare|@remix-run/server-runtime|react-router]';

/** These frameworks hand a handler one object with the request, its URL and its parameters. */
const events = rows(
  mark('exchange', '#{RequestEvent,H3Event}'),
  alias('RequestEvent', '#RequestEventHandler<0>'),
  alias('FetchRequest', '#RequestEvent.request'),
  record('params', '#RequestEvent.params'),
  record('query', '#RequestEvent.url.searchParams'),
  ownUrl('#RequestEvent.url.href'),
  source('cookie', '#RequestEvent.cookies.get()'),
  sink('redirect', '#RequestEvent.redirect(0)'),
);

const svelteKit = rows(
  exportsOf('SvelteKitModule', '**/routes/**/[+]{server,page.server,layout.server}.{js,ts}'),
  alias('RequestEventHandler', `#SvelteKitModule.{${METHODS},load}`, '#SvelteKitModule.actions.*'),
  exportsOf('SvelteKitHooks', '**/hooks.server.{js,ts}'),
  alias(
    'RequestEvent',
    '#SvelteKitHooks.handle<0>.event',
    '[@sveltejs/kit].{RequestEvent,ServerLoadEvent}()',
  ),
  sink('request', '#RequestEvent.fetch(0)'),
  sink('redirect', '[@sveltejs/kit].redirect(1)'),
  guard('throws', '[@sveltejs/kit].{error,redirect}'),
);

const remix = rows(
  exportsOf('RemixRoute', '**/{routes/**/*,root}.{js,jsx,ts,tsx}'),
  alias('RequestEventHandler', '#RemixRoute.{loader,action}'),
  alias(
    'RequestEvent',
    `${REMIX}.{LoaderFunctionArgs,ActionFunctionArgs,LoaderArgs,ActionArgs,DataFunctionArgs}()`,
  ),
  sink('redirect', `${REMIX}.{redirect,redirectDocument}(0)`),
);

const astro = rows(
  exportsOf('AstroEndpoint', '**/{pages/**/*,middleware,middleware/index}.{js,mjs,ts}', 'astro'),
  alias('RequestEventHandler', `#AstroEndpoint.{${METHODS},onRequest}`),
  alias('RequestEvent', '[astro].APIContext()'),
);

// Nuxt and Nitro import these functions for the file, so they also appear as globals.
const h3 = ['[h3|#imports|nitro/h3].', ''].flatMap((from) =>
  rows(
    alias('H3Handler', `${from}{defineEventHandler,eventHandler,defineCachedEventHandler}(0)`),
    record('query', `${from}getQuery()`),
    record('body', `${from}{readBody,readFormData,readMultipartFormData}()`),
    source('body', `${from}readRawBody()`),
    record('params', `${from}getRouterParams()`),
    source('params', `${from}getRouterParam()`),
    record('header', `${from}getRequestHeaders()`),
    source('header', `${from}getRequestHeader()`),
    sink('redirect', `${from}sendRedirect(1)`),
    sink('request', `${from}{proxyRequest,sendProxy}(1)`),
  ),
);

const nuxt = rows(
  h3,
  alias('H3Event', '#H3Handler<0>', '[h3].H3Event()'),
  alias('NodeRequest', '#H3Event.node.req'),
  alias('NodeResponse', '#H3Event.node.res'),
  record('params', '#H3Event.context.params'),
  source('header', '[h3].getHeader()'),
  source('cookie', '[h3].getCookie()'),
  sink('request', '$fetch(0)'),
);

export const fileRouters = rows(events, svelteKit, remix, astro, nuxt);
