import { alias, mark, record, rows, sanitizer, signature, sink } from '../rows.js';

export const hapi = rows(
  mark('exchange', '#HapiRequest'),
  alias('HapiServer', '[@hapi/hapi|hapi].{server,Server}()'),
  alias('HapiRoute', '#HapiServer.route(0)', '#HapiServer.route(0).*'),
  alias(
    'HapiHandler',
    '#HapiRoute.handler',
    '#HapiRoute.{options,config}.handler',
    '#HapiServer.ext(1)',
  ),
  alias('HapiRequest', '#HapiHandler<0>', '[@hapi/hapi|hapi].Request()'),
  alias('HapiToolkit', '#HapiHandler<1>', '[@hapi/hapi|hapi].ResponseToolkit()'),
  signature(['req|request', 'HapiRequest'], ['h', 'HapiToolkit']),
  alias('HapiResponse', '#HapiToolkit.response()', '#HapiResponse.{code,type,header,state}()'),
  alias('NodeRequest', '#HapiRequest.raw.req'),
  alias('NodeResponse', '#HapiRequest.raw.res'),

  record('query', '#HapiRequest.query'),
  record('params', '#HapiRequest.params'),
  record('body', '#HapiRequest.payload'),
  record('header', '#HapiRequest.headers'),

  sink('html', '#HapiHandler()', 'response'),
  // These make a response, not text, so returning one renders nothing more.
  sanitizer('#HapiToolkit.{response,redirect,file,view}'),
  sanitizer('#HapiResponse.{code,type,header,state,redirect}'),
  sink('html', '#HapiToolkit.response(0)', 'response'),
  mark('content-type', '#HapiResponse.type(0)'),
  mark('content-type', '#HapiResponse.header?(0=content-type)(1)'),
  sink('redirect', '#{HapiToolkit,HapiResponse}.redirect(0)'),
  sink('path', '#HapiToolkit.file?(1.confine=false)(0)'),
);
