import {
  alias,
  form,
  formField,
  guard,
  mark,
  record,
  rows,
  same,
  sanitizer,
  sink,
  source,
} from '../rows.js';

const VERBS = 'get,post,put,patch,delete,head,options,api_route,websocket';
const STARLETTE = '[fastapi|starlette]';

export const fastapi = rows(
  mark('exchange', '#StarletteRequest'),
  alias(
    'FastapiRouter',
    '[fastapi].{FastAPI,APIRouter}()',
    '[fastapi].routing.APIRouter()',
    '[starlette].applications.Starlette()',
    '[starlette].routing.Router()',
    '[ninja].{NinjaAPI,Router}()',
  ),
  alias(
    'FastapiHandler',
    `#FastapiRouter.{${VERBS}}()(0)`,
    '#FastapiRouter.add_api_route(1|endpoint)',
  ),
  source('query', '#FastapiHandler<*>'),
  // A dependency's parameters are filled like a handler's.
  source('query', '[fastapi].Depends(0|dependency)<*>'),
  same('[fastapi].Depends', '(0)() -> ()'),
  { ...source('body', '[fastapi].Body()()'), flat: true },
  formField('[fastapi].Form()()'),
  source('header', '[fastapi].Header()()'),
  source('cookie', '[fastapi].Cookie()()'),
  guard('vets-field', '[pydantic].{field_validator,validator}'),
  ['pattern', 'regex'].map((name) => guard('vets-field', `[pydantic|sqlmodel].Field?(${name})`)),
  // What the framework passes in place of input.
  alias(
    'Injected',
    '[fastapi].{Depends,Security}()()',
    '[fastapi].{BackgroundTasks,Response}()',
    '[starlette].background.BackgroundTasks()',
  ),
  record('file', '[fastapi].File()()'),
  source('upload', '[fastapi].UploadFile().filename'),
  source('file', '[fastapi].UploadFile().content_type'),
  source('body', '[fastapi].UploadFile().file'),
  source('body', '[fastapi].UploadFile().read()'),
  source('message', '[fastapi].WebSocket().{receive_text,receive_bytes,receive_json}()'),

  alias(
    'StarletteRequest',
    '[fastapi].Request()',
    `${STARLETTE}.requests.Request()`,
    '[starlette].routing.Route(1|endpoint)<0>',
  ),
  record('query', '#StarletteRequest.query_params'),
  record('params', '#StarletteRequest.path_params'),
  record('header', '#StarletteRequest.headers'),
  record('cookie', '#StarletteRequest.cookies'),
  form('#StarletteRequest.form()'),
  record('body', '#StarletteRequest.json()'),
  source('body', '#StarletteRequest.body()'),
  source('url', '#StarletteRequest.url.path', 'redirect'),
  source('url', '#StarletteRequest.url.query'),

  sink('html', `${STARLETTE}.responses.HTMLResponse(0|content)`, 'response'),
  sink('html', `#FastapiRouter.{${VERBS}}?(response_class=HTMLResponse)()(0)()`, 'response'),
  sink('html', `${STARLETTE}.responses.Response(0|content)`, 'typed-response'),
  sink('html', '[fastapi].Response(0|content)', 'typed-response'),
  mark('content-type', `${STARLETTE}.responses.Response(media_type)`),
  mark('content-type', '[fastapi].Response(media_type)'),
  sink('redirect', `${STARLETTE}.responses.RedirectResponse(0|url)`),
  sink('path', `${STARLETTE}.responses.FileResponse(0|path)`),
  sanitizer(`${STARLETTE}.responses.*`),
);
