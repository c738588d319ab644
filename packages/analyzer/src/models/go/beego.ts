import {
  alias,
  form,
  guard,
  inert,
  mark,
  record,
  rows,
  same,
  sanitizer,
  segment,
  sink,
  source,
} from '../rows.js';
import { sentUrl, setsHeader } from './net-http.js';

const WEB = '[github.com/beego/beego/server/web|github.com/astaxie/beego|github.com/beego/beego]';
const CONTEXT =
  '[github.com/beego/beego/server/web/context|github.com/astaxie/beego/context|github.com/beego/beego/context]';

const requests = rows(
  alias('BeegoController', `${WEB}.Controller()`),
  alias('BeegoContext', `${CONTEXT}.Context()`, '#BeegoController.Ctx'),
  mark('exchange', '#BeegoContext'),
  alias('Request', '#BeegoContext.Request'),
  source('query', '#BeegoController.{GetString,GetStrings}()'),
  alias('UrlValues', '#BeegoController.Input()'),
  record('query', '#BeegoController.Input()'),
  source('query', '#BeegoContext.Input.Query()'),
  segment('#BeegoContext.Input.Param()'),
  source('url', '#BeegoContext.Input.URL()'),
  sentUrl('#BeegoContext.Input.URI()'),
  source('header', '#BeegoContext.Input.{Header,Referer,Refer,UserAgent,Host,Domain,IP}()'),
  source('cookie', '#BeegoContext.Input.Cookie()'),
  source('cookie', '#BeegoContext.GetCookie()'),
  source('body', '#BeegoContext.Input.RequestBody'),
  form('#{BeegoController,BeegoContext}.{Bind,BindForm,ParseForm}(0)'),
  record('body', '#{BeegoController,BeegoContext}.{BindJSON,BindXML,BindYAML}(0)'),
  source('file', '#BeegoController.GetFile()'),
  alias('Upload', '#BeegoController.GetFile().$1', '#BeegoController.GetFiles().*'),
  sanitizer('#BeegoController.{GetInt,GetInt32,GetInt64,GetUint32,GetUint64,GetBool,GetFloat}'),
  same('#BeegoContext.Input.SetData', '(1) -> this[0]'),
  same('#BeegoContext.Input.GetData', 'this[0] -> ()'),
);

const replies = rows(
  alias('ResponseWriter', '#BeegoContext.ResponseWriter'),
  setsHeader('#BeegoContext.Output.Header'),
  mark('content-type', '#BeegoContext.Output.ContentType(0)'),
  sink('html', '#BeegoContext.WriteString(0)', 'detected-response'),
  sink('html', '#BeegoContext.Output.Body(0)', 'detected-response'),
  alias('PageData', '#BeegoController.Data'),
  sink('redirect', '#BeegoController.Redirect(0)'),
  sink('redirect', '#BeegoContext.Redirect(1)'),
  sink('path', '#BeegoContext.Output.Download(0)', 'served'),
  sink('path', '#BeegoController.SaveToFile(1)'),
  inert('#BeegoController.{ServeJSON,ServeXML,JSONResp}'),
  guard('throws', '#BeegoController.{Abort,CustomAbort,StopRun}'),
);

export const beego = rows(requests, replies);
