import { alias, derived, inert, mark, rows, sanitizer, sink, source } from '../rows.js';

const FLAMEGO = '[github.com/flamego/flamego]';

// Flamego is Macaron's successor. Both decode a parameter after they have split the path.
const requests = rows(
  alias('MacaronContext', '[gopkg.in/macaron].Context()', `${FLAMEGO}.Context()`),
  mark('exchange', '#MacaronContext'),
  alias('MacaronRequest', '#MacaronContext.Req', '#MacaronContext.Request()'),
  alias('Request', '#MacaronRequest', '#MacaronRequest.Request'),
  source('query', '#MacaronContext.{Query,QueryTrim,QueryStrings,QueryUnescape}()'),
  { ...source('query', '#MacaronContext.QueryEscape()', 'html'), removes: `<>"'` },
  source('params', '#MacaronContext.{Param,Params}()'),
  source('cookie', '#MacaronContext.{GetCookie,Cookie}()'),
  source('header', '#MacaronContext.RemoteAddr()'),
  source('body', '#MacaronRequest.Body().{Bytes,String,ReadCloser}()'),
  source('file', '#MacaronContext.GetFile()'),
  alias('Upload', '#MacaronContext.GetFile().$1'),
  sanitizer(
    '#MacaronContext.{QueryBool,QueryInt,QueryInt64,QueryFloat64,ParamInt,ParamInt64,ParamsInt,ParamsInt64}',
  ),
  alias(
    'BoundForm',
    '[github.com/go-macaron/binding|github.com/flamego/binding].{Bind,BindIgnErr,Form,MultipartForm,Json,JSON,YAML}(0)',
  ),
);

const replies = rows(
  alias('ResponseWriter', '#MacaronContext.Resp', '#MacaronContext.ResponseWriter()'),
  sink('html', '#MacaronContext.Write(0)', 'detected-response'),
  alias('PageData', '#MacaronContext.Data', '[github.com/flamego/template].Data()'),
  sink('view', '#PageData.*='),
  sink('redirect', '#MacaronContext.Redirect(0)'),
  sink('path', '#MacaronContext.{ServeFile,ServeFileContent}(0)'),
  sink('path', '#MacaronContext.SaveToFile(1)'),
  derived('#MacaronContext.Tr', '(1..) -> ()', 'maybe'),
  inert('#MacaronContext.{JSON,XML,PlainText,RawData,HTML,Error,Status,SetCookie,ServeContent}'),
);

export const macaron = rows(requests, replies);
