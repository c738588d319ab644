import {
  alias,
  derived,
  form,
  inert,
  mark,
  record,
  rows,
  same,
  segment,
  sink,
  source,
} from '../rows.js';
import { sentUrl } from './net-http.js';

const ECHO = '[github.com/labstack/echo]';

const requests = rows(
  alias('EchoContext', `${ECHO}.Context()`),
  mark('exchange', '#EchoContext'),
  alias('Request', '#EchoContext.Request()'),
  source('query', '#EchoContext.{QueryParam,QueryParamOr,FormValue,FormValueOr}()'),
  alias('UrlValues', '#EchoContext.{QueryParams,FormParams,FormValues}()'),
  record('query', '#EchoContext.{QueryParams,FormParams,FormValues}()'),
  sentUrl('#EchoContext.QueryString()'),
  segment('#EchoContext.{Param,ParamOr}()'),
  source('header', '#EchoContext.RealIP()'),
  alias('SentCookie', '#EchoContext.Cookie()', '#EchoContext.Cookies().*'),
  alias('Upload', '#EchoContext.FormFile()'),
  alias('MultipartForm', '#EchoContext.MultipartForm()'),
  form('#EchoContext.Bind(0)'),
  alias('EchoBinder', `${ECHO}.DefaultBinder()`, ECHO),
  form('#EchoBinder.BindBody(1)'),
  record('query', '#EchoBinder.BindQueryParams(1)'),
  same('#EchoContext.Set', '(1) -> this[0]'),
  same('#EchoContext.Get', 'this[0] -> ()'),
);

const replies = rows(
  alias('ResponseWriter', '#EchoContext.Response()', '#EchoContext.Response().Writer'),
  sink('html', '#EchoContext.{HTML,HTMLBlob}(1)', 'response'),
  mark('content-type', '#EchoContext.{Blob,Stream}(1)'),
  sink('html', '#EchoContext.{Blob,Stream,String}(last)', 'typed-response'),
  sink('view', '#EchoContext.Render(2)'),
  sink('redirect', '#EchoContext.Redirect(1)'),
  sink('path', '#EchoContext.{File,Attachment,Inline}(0)'),
  alias('Error', `${ECHO}.NewHTTPError()`),
  derived(`${ECHO}.NewHTTPError`, '(1) -> ()'),
  inert(
    '#EchoContext.{JSON,JSONPretty,JSONBlob,XML,XMLPretty,XMLBlob,NoContent,Error,SetCookie,SetRequest,FileFS}',
  ),
);

export const echo = rows(requests, replies);
