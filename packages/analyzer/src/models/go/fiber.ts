import { alias, form, inert, mark, record, rows, same, segment, sink, source } from '../rows.js';
import { sentUrl, setsHeader } from './net-http.js';

const FIBER = '[github.com/gofiber/fiber]';

const requests = rows(
  alias('FiberContext', `${FIBER}.Ctx()`, '#FiberContext.{Status,Type,Req,Res}()'),
  mark('exchange', '#FiberContext'),
  alias('FastContext', '#FiberContext.{Context,RequestCtx}()'),
  alias('FastRequest', '#FiberContext.Request()'),
  source('query', '#FiberContext.{Query,FormValue}()'),
  record('query', '#FiberContext.Queries()'),
  segment('#FiberContext.Params()'),
  { ...segment('#FiberContext.AllParams()'), record: true },
  sentUrl('#FiberContext.{OriginalURL,Path}()'),
  source('header', '#FiberContext.{Get,Host,Hostname,BaseURL}()'),
  record('header', '#FiberContext.{GetReqHeaders,GetHeaders}()'),
  source('cookie', '#FiberContext.Cookies()'),
  source('body', '#FiberContext.{Body,BodyRaw}()'),
  alias('Upload', '#FiberContext.FormFile()'),
  alias('MultipartForm', '#FiberContext.MultipartForm()'),
  // From version 3 on, `Bind` has the parsers.
  alias(
    'FiberBinder',
    '#FiberContext.Bind()',
    '#FiberContext.Bind().{WithAutoHandling,WithoutAutoHandling}()',
  ),
  form('#FiberContext.BodyParser(0)'),
  record('query', '#FiberContext.QueryParser(0)'),
  { ...segment('#FiberContext.ParamsParser(0)'), record: true },
  record('header', '#FiberContext.ReqHeaderParser(0)'),
  form('#FiberBinder.{All,Body,Form}(0)'),
  record('body', '#FiberBinder.{JSON,XML,CBOR,MsgPack}(0)'),
  record('query', '#FiberBinder.Query(0)'),
  { ...segment('#FiberBinder.URI(0)'), record: true },
  record('header', '#FiberBinder.Header(0)'),
  same('#FiberContext.Locals', '(1) -> this[0]', 'this[0] -> ()'),
);

// A reply is plain text until its type is set.
const replies = rows(
  setsHeader('#FiberContext.Set'),
  mark('content-type', '#FiberContext.Type(0)'),
  sink('html', '#FiberContext.{Send,SendString,Write,WriteString,Writef}(*)', 'typed-response'),
  sink('view', '#FiberContext.Render(1)'),
  alias('FiberRedirect', '#FiberContext.Redirect()', '#FiberRedirect.{Status,With,WithInput}()'),
  sink('redirect', '#FiberContext.{Redirect,Location}(0)'),
  sink('redirect', '#FiberRedirect.To(0)'),
  sink('path', '#FiberContext.{SendFile,Download}(0)'),
  sink('path', '#FiberContext.SaveFile(1)'),
  inert('#FiberContext.{JSON,XML,Cookie,Set,SendStream,Attachment}', `${FIBER}.NewError`),
);

export const fiber = rows(requests, replies);
