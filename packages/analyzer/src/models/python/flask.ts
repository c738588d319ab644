import {
  alias,
  derived,
  form,
  formField,
  mark,
  ownUrl,
  record,
  rows,
  sanitizer,
  sink,
  source,
} from '../rows.js';
import { urlBuilder } from './http-clients.js';
import { rendering } from './templates.js';

const FLASK = '[flask|quart]';
const VERBS = 'get,post,put,patch,delete';
const RESPONSES = `${FLASK}.{Response,make_response}`;

const routing = rows(
  mark('exchange', '[flask|quart].g'),
  alias(
    'FlaskRouter',
    '[flask].Flask()',
    '[quart].Quart()',
    `${FLASK}.Blueprint()`,
    `${FLASK}.current_app`,
  ),
  alias(
    'FlaskHandler',
    `#FlaskRouter.{route,${VERBS}}()(0)`,
    '#FlaskRouter.add_url_rule(2|view_func)',
    `${FLASK}.views.{View,MethodView}.__init_subclass__(0).{${VERBS},dispatch_request}`,
    // A blueprint is often made by a helper, or passed around.
    '*.route()(0)',
  ),
  alias('FlaskApi', '[flask_restful|flask_restx|flask_restplus|flask_smorest].{Api,Namespace}()'),
  alias(
    'FlaskRouter',
    '[flask_smorest].Blueprint()',
    '[apiflask].{APIFlask,APIBlueprint}()',
    '[flask_openapi3].{OpenAPI,APIBlueprint}()',
  ),
  alias(
    'ResourceHandler',
    `[flask_restful|flask_restx|flask_restplus].Resource.__init_subclass__(0).{${VERBS}}`,
  ),
  source('params', '#FlaskHandler<*>'),
  source('params', '#ResourceHandler<*>'),
  // Connexion fills an operation's parameters by their names.
  source('query', '#OperationHandler<*>'),
  sink('html', '#FlaskHandler()', 'response'),
  sink('html', '#FlaskHandler().0', 'tuple-response'),
  sink('html', '#FlaskRouter.errorhandler()(0)()', 'response'),
  sink('html', '#FlaskRouter.errorhandler()(0)().0', 'tuple-response'),
  mark('content-type', '#FlaskHandler().2.{Content-Type,content-type}'),
  mark('shared', `${FLASK}.{g,session}`),
);

const requests = rows(
  alias('FlaskRequest', `${FLASK}.request`, '[connexion].request'),
  record('query', '#FlaskRequest.{args,values}'),
  record('params', '#FlaskRequest.view_args'),
  form('#FlaskRequest.form'),
  { ...source('file', '#FlaskRequest.files'), record: true, flat: true },
  record('body', '#FlaskRequest.json'),
  record('body', '#FlaskRequest.get_json?(!0|force)()'),
  // This one reads a body of any content type.
  record('body', '#FlaskRequest.get_json?(0|force)()'),
  source('body', '#FlaskRequest.{data,stream}'),
  source('body', '#FlaskRequest.get_data()'),
  record('cookie', '#FlaskRequest.cookies'),
  record('header', '#FlaskRequest.{headers,authorization,environ}'),
  source(
    'header',
    '#FlaskRequest.{referrer,user_agent,origin,host,host_url,url_root,root_url,access_route}',
  ),
  source('url', '#FlaskRequest.{path,full_path}', 'redirect'),
  source('url', '#FlaskRequest.query_string'),
  ownUrl('#FlaskRequest.{url,base_url}'),
  alias(
    'Upload',
    '#FlaskRequest.files.*',
    '#FlaskRequest.files.get()',
    '#FlaskRequest.files.{getlist,values}().*',
    '#UploadField.data',
  ),
  alias('UploadField', '#Wtforms.FileField()', '[flask_wtf].file.FileField()'),
  source('file', '#UploadField.data'),
  derived('#Upload.save', 'this -> (0|dst)<file>'),
  source('upload', '#Upload.filename'),
  sink('path', '#Upload.save(0|dst)'),
  record('body', '[flask_restful|flask_restx].reqparse.RequestParser().parse_args()'),
  formField(
    '#Wtforms.{StringField,TextField,TextAreaField,PasswordField,HiddenField,URLField,SearchField,EmailField,TelField}().data',
  ),
  alias('Wtforms', '[wtforms]', '[wtforms].fields', '[wtforms].fields.{simple,html5}'),
);

const responses = rows(
  sink('html', `${RESPONSES}(0|response)`, 'response'),
  ['mimetype', 'content_type'].flatMap((name) => [
    mark('content-type', `${FLASK}.Response(${name})`),
    mark('content-type', `${RESPONSES}().${name}=`),
  ]),
  mark('content-type', `${RESPONSES}().headers.{Content-Type,content-type}=`),
  sink('redirect', `${RESPONSES}().headers.{Location,location}=`),
  sink('redirect', `${FLASK}.redirect(0|location)`),
  sink('redirect', '[werkzeug].utils.redirect(0|location)'),
  sanitizer('[werkzeug].utils.redirect'),
  sink('path', '[flask].send_file(0|path_or_file)'),
  sink('path', '[quart].send_file(0|filename_or_io)'),
  sink('path', `${FLASK}.send_from_directory(0|directory)`),
  sanitizer(
    `${FLASK}.{Response,make_response,jsonify,redirect,send_file,send_from_directory,abort}`,
  ),
  urlBuilder(`${FLASK}.url_for`, '(**)[] -> ()'),
  rendering(`${FLASK}.{render_template,render_template_string}`, '(**)'),
);

export const flask = rows(routing, requests, responses);
