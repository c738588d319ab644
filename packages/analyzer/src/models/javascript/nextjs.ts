import {
  alias,
  allBut,
  exportsOf,
  guard,
  ownUrl,
  record,
  rows,
  sink,
  source,
  urlPath,
} from '../rows.js';

const SCRIPT = '{js,jsx,mjs,ts,tsx}';

const pagesRouter = rows(
  exportsOf('NextApiModule', `**/pages/api/**/*.${SCRIPT}`),
  alias('NextApiHandler', '#NextApiModule', '#NextApiModule.default'),
  alias('NextApiRequest', '#NextApiHandler<0>', '[next].NextApiRequest()'),
  alias(
    'NextApiResponse',
    '#NextApiHandler<1>',
    '[next].NextApiResponse()',
    '#NextApiResponse.status()',
  ),
  alias('NodeRequest', '#NextApiRequest'),
  alias('NodeResponse', '#NextApiResponse', '#NextPageContext.res'),
  record('query', '#{NextApiRequest,NextPageContext}.query'),
  record('body', '#NextApiRequest.body'),
  record('cookie', '#NextApiRequest.cookies'),
  // A string goes out with no type, so the browser guesses one.
  sink('html', '#NextApiResponse.send(0)', 'sniffed-response'),
  sink('redirect', '#NextApiResponse.redirect(last)'),

  exportsOf('NextPageModule', `**/pages/**/*.${SCRIPT}`, 'next'),
  alias(
    'NextPageContext',
    '#NextPageModule.getServerSideProps<0>',
    '[next].{GetServerSidePropsContext,NextPageContext}()',
  ),
  alias('NextApiRequest', '#NextPageContext.req'),
  record('params', '#NextPageContext.params'),
  sink('redirect', '#NextPageModule.getServerSideProps().redirect.destination'),
);

const appRouter = rows(
  exportsOf('NextRouteModule', `**/app/**/route.${SCRIPT}`),
  exportsOf('NextMiddlewareModule', `**/middleware.${SCRIPT}`, 'next'),
  exportsOf('NextMiddlewareModule', `{,**/src/}proxy.${SCRIPT}`, 'next'),
  alias('NextHandler', '#NextRouteModule.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}'),
  alias(
    'NextRequest',
    '#NextHandler<0>',
    '#NextMiddlewareModule.{middleware,proxy,default}<0>',
    '[next/server].NextRequest()',
  ),
  alias('FetchRequest', '#NextRequest'),
  record('params', '#NextHandler<1>.params'),
  alias('NextUrl', '#NextRequest.nextUrl', '#NextUrl.clone()'),
  record('query', '#NextUrl.searchParams'),
  ownUrl('#NextUrl.href'),
  urlPath('#NextUrl.pathname', 'path', 'html', 'redirect', 'request'),
  record('cookie', '#NextRequest.cookies'),
  record('cookie', '[next/headers].cookies()'),
  record('header', '[next/headers].headers()'),

  exportsOf('NextAppPage', `**/app/**/page.${SCRIPT}`, 'next'),
  alias('NextPage', '#NextAppPage.{default,generateMetadata}'),
  record('query', '#NextPage<0>.searchParams'),
  // Unlike a route handler's, a page's parameters are not decoded.
  {
    ...source('params', '#NextPage<0>.params.*', 'path', 'html', 'redirect'),
    removes: allBut("%-_.!~*'()"),
  },

  alias('FetchResponseClass', '[next/server].NextResponse'),
  sink('request', '[next/server].NextResponse.rewrite(0)'),
  sink('redirect', '[next/navigation].{redirect,permanentRedirect}(0)'),
  guard('throws', '[next/navigation].{notFound,redirect,permanentRedirect,forbidden,unauthorized}'),
);

export const nextjs = rows(pagesRouter, appRouter);
