import {
  alias,
  form,
  formField,
  handler,
  mark,
  ownUrl,
  record,
  rows,
  signature,
  sink,
  source,
} from '../rows.js';

const tornado = rows(
  alias('TornadoApplication', '[tornado].web.Application()'),
  alias('TornadoHandler', '[tornado].web.RequestHandler()'),
  source('query', '#TornadoHandler.{get_argument,get_arguments,get_query_argument}()'),
  source('body', '#TornadoHandler.get_body_argument()'),
  source('cookie', '#TornadoHandler.get_cookie()'),
  source('body', '#TornadoHandler.request.body'),
  record('body', '#TornadoHandler.request.{arguments,files}'),
  record('header', '#TornadoHandler.request.headers'),
  sink('html', '#TornadoHandler.{write,finish}(0)', 'response'),
  mark('content-type', '#TornadoHandler.set_header?(0=content-type)(1)'),
  sink('redirect', '#TornadoHandler.redirect(0|url)'),
);

const bottle = rows(
  alias('Bottle', '[bottle]', '[bottle].Bottle()'),
  alias('FlaskHandler', '#Bottle.{route,get,post,put,delete}()(0)', '#Bottle.route(2|callback)'),
  record('query', '[bottle].request.{query,params,GET}'),
  form('[bottle].request.{forms,POST}'),
  record('body', '[bottle].request.json'),
  record('cookie', '[bottle].request.cookies'),
  sink('template', '[bottle].{template,SimpleTemplate}(0)', 'jinja'),
  sink('redirect', '[bottle].redirect(0)'),
);

const falcon = rows(
  alias('FalconApp', '[falcon].{App,API}()', '[falcon].asgi.App()'),
  signature(['req', 'FalconRequest'], ['resp', 'FalconResponse']),
  source('query', '#FalconRequest.get_param()'),
  record('query', '#FalconRequest.params'),
  record('body', '#FalconRequest.media'),
  record('body', '#FalconRequest.get_media()'),
  sink('html', '#FalconResponse.{text,body}=', 'typed-response'),
  mark('content-type', '#FalconResponse.content_type='),
);

const pyramid = rows(
  record('query', '#PyramidView<0>.params'),
  record('query', '#SomeRequest.matchdict'),
  record('body', '#SomeRequest.json_body'),
  sink('html', '[pyramid].response.Response(0|body)', 'response'),
  mark('content-type', '[pyramid].response.Response(content_type)'),
  sink('redirect', '[pyramid].httpexceptions.{HTTPFound,HTTPSeeOther}(0|location)'),
);

const standard = rows(
  alias(
    'HttpHandler',
    '[http].server.{BaseHTTPRequestHandler,SimpleHTTPRequestHandler}()',
    '[BaseHTTPServer].BaseHTTPRequestHandler()',
  ),
  handler(
    'http',
    '[http].server.{BaseHTTPRequestHandler,SimpleHTTPRequestHandler}.__init_subclass__(0).{do_GET,do_POST,do_PUT,do_PATCH,do_DELETE,do_HEAD}',
  ),
  source('url', '#HttpHandler.path'),
  record('header', '#HttpHandler.headers'),
  source('body', '#HttpHandler.rfile'),
  sink('html', '#HttpHandler.wfile.write(0)', 'sniffed-response'),
  mark('content-type', '#HttpHandler.send_header?(0=content-type)(1)'),
  sink('redirect', '#HttpHandler.send_header?(0=location)(1)'),
  signature(['environ|env', 'WsgiEnvironment'], ['start_response', 'WsgiStart']),
  source('url', '#WsgiEnvironment.{PATH_INFO,QUERY_STRING,REQUEST_URI}'),
  source('body', '#WsgiEnvironment.{wsgi.input}'),
  source(
    'header',
    '#WsgiEnvironment.{HTTP_COOKIE,HTTP_REFERER,HTTP_USER_AGENT,HTTP_HOST,HTTP_X_FORWARDED_FOR}',
  ),
  formField('[cgi].FieldStorage().{getvalue,getfirst,getlist}()'),
  formField('[cgi].FieldStorage().*.{value,filename}'),
  signature(['scope', 'AsgiScope'], ['receive', 'AsgiReceive'], ['send', 'AsgiSend']),
  source('url', '#AsgiScope.{path,query_string}'),
  source('body', '#AsgiReceive()'),
);

const werkzeug = rows(
  alias('Werkzeug', '[werkzeug]', '[werkzeug].wrappers'),
  alias('FlaskRequest', '#Werkzeug.Request()', '#Werkzeug.Request.application(0)<0>'),
  // The application calls its endpoints itself, with the request first or after its environment.
  alias('FlaskRequest', '[werkzeug].routing.Rule(endpoint)<0>'),
  signature(['environ|env', 'WsgiEnvironment'], ['request|req', 'FlaskRequest']),
  record('params', '[werkzeug].routing.Map().{bind,bind_to_environ}().match().1'),
  ownUrl('[werkzeug].wsgi.get_current_url()'),
  // Its type is `text/plain` unless one is given.
  sink('html', '#Werkzeug.Response(0|response)', 'typed-response'),
  ['mimetype', 'content_type'].map((name) => mark('content-type', `#Werkzeug.Response(${name})`)),
  sink('path', '[werkzeug].utils.send_file(0|path_or_file)'),
  sink('path', '[werkzeug].utils.send_from_directory(0|directory)'),
);

const cherryPy = rows(
  alias(
    'CherryHandler',
    '[cherrypy].expose(0)',
    '[cherrypy].expose()(0)',
    '[cherrypy].expose(0).{GET,POST,PUT,PATCH,DELETE}',
  ),
  { ...source('query', '#CherryHandler<*>'), kwargs: true },
  record('query', '[cherrypy].request.params'),
  record('body', '[cherrypy].request.json'),
  source('body', '[cherrypy].request.{body,rfile}'),
  record('header', '[cherrypy].request.headers'),
  record('cookie', '[cherrypy].request.cookie'),
  source('url', '[cherrypy].request.{path_info,query_string}'),
  sink('html', '#CherryHandler()', 'response'),
  mark('content-type', '[cherrypy].response.headers.{Content-Type,content-type}='),
  sink('redirect', '[cherrypy].HTTPRedirect(0|urls)'),
  sink('path', '[cherrypy].lib.static.{serve_file,serve_download}(0|path)'),
);

// The map does not list the routes of these.
const unmapped = rows(
  source('query', '[litestar].{get,post,put,patch,delete,route}()(0)<*>'),
  alias('Injected', '[litestar].{Request,WebSocket}()', '[litestar].datastructures.State()'),
  alias('SanicRequest', '[sanic].{Sanic,Blueprint}().{route,get,post,put,patch,delete}()(0)<0>'),
  record('query', '#SanicRequest.args'),
  record('body', '#SanicRequest.{json,form,files}'),
  source(
    'procedure',
    '[grpc].{unary_unary_rpc_method_handler,unary_stream_rpc_method_handler}(0)<0>',
  ),
  source('message', '[xmlrpc].server.SimpleXMLRPCServer().register_function(0)<*>'),
);

export const smallServers = rows(
  tornado,
  bottle,
  falcon,
  pyramid,
  standard,
  werkzeug,
  cherryPy,
  unmapped,
);
