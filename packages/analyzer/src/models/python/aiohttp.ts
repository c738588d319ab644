import { alias, form, mark, record, rows, sanitizer, sink, source } from '../rows.js';

const WEB = '[aiohttp].web';
const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head'];

export const aiohttp = rows(
  mark('exchange', '#AiohttpRequest'),
  alias(
    'AiohttpHandler',
    `*.{${VERBS.map((verb) => `add_${verb}`).join()}}(1|handler)`,
    '*.add_route(2|handler)',
    `${WEB}.{${VERBS.join()}}(1|handler)`,
    `${WEB}.route(2|handler)`,
    `${WEB}.RouteTableDef().{${VERBS.join()},route}()(0)`,
  ),
  alias('AiohttpRouter', `${WEB}.{Application,RouteTableDef}()`, '#AiohttpRouter.router'),
  alias(
    'AiohttpRequest',
    '#AiohttpHandler<0>',
    `${WEB}.middleware(0)<0>`,
    `${WEB}.Request()`,
    '[aiohttp].web_request.Request()',
    `${WEB}.View().request`,
  ),
  record('query', '#AiohttpRequest.query'),
  record('query', '#AiohttpRequest.{rel_url,url}.query'),
  record('params', '#AiohttpRequest.match_info'),
  form('#AiohttpRequest.post()'),
  record('body', '#AiohttpRequest.json()'),
  source('upload', '#AiohttpRequest.multipart().next().filename'),
  source('upload', '#AiohttpRequest.multipart()[].filename'),
  source('body', '#AiohttpRequest.{text,read}()'),
  record('header', '#AiohttpRequest.headers'),
  record('cookie', '#AiohttpRequest.cookies'),
  source('url', '#AiohttpRequest.{path,path_qs}', 'redirect'),
  source('url', '#AiohttpRequest.query_string'),

  ['text', 'body'].map((name) => sink('html', `${WEB}.Response(${name})`, 'typed-response')),
  mark('content-type', `${WEB}.Response(content_type)`),
  sink(
    'redirect',
    '[aiohttp].{web,web_exceptions}.{HTTPFound,HTTPSeeOther,HTTPMovedPermanently,HTTPTemporaryRedirect}(0|location)',
  ),
  sink('path', `${WEB}.FileResponse(0|path)`),
  sanitizer(`${WEB}.{Response,json_response,FileResponse}`),
);
