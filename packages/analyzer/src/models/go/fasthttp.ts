import { alias, formField, mark, rows, segment, sink, source } from '../rows.js';
import { sentUrl, setsHeader } from './net-http.js';

const FASTHTTP = '[github.com/valyala/fasthttp]';

const requests = rows(
  alias('FastContext', `${FASTHTTP}.RequestCtx()`),
  mark('exchange', '#FastContext'),
  alias('FastRequest', '#FastContext.Request'),
  alias('FastUri', '#{FastContext,FastRequest}.URI()'),
  source('query', '#{FastContext,FastUri}.QueryArgs().{Peek,PeekMulti}()'),
  source('query', '#FastContext.FormValue()'),
  formField('#{FastContext,FastRequest}.PostArgs().{Peek,PeekMulti}()'),
  // The path is decoded, and then rid of its dot segments and double slashes.
  source('url', '#{FastContext,FastUri}.Path()', 'path', 'redirect'),
  sentUrl('#{FastContext,FastRequest,FastUri}.{RequestURI,QueryString,PathOriginal}()'),
  // Its routers leave the parameters of a path here.
  segment('#FastContext.UserValue()'),
  source('header', '#FastRequest.Header.Peek()'),
  source('header', '#FastContext.{Host,Referer,UserAgent}()'),
  source('cookie', '#FastRequest.Header.Cookie()'),
  source('body', '#{FastContext,FastRequest}.{PostBody,Body}()'),
  alias('Upload', '#FastContext.FormFile()'),
  alias('MultipartForm', '#FastContext.MultipartForm()'),
);

const replies = rows(
  setsHeader('#FastContext.Response.Header.{Set,Add}'),
  mark('content-type', '#FastContext.{SetContentType,Success,SuccessString}(0)'),
  sink(
    'html',
    '#FastContext.{Write,WriteString,SetBody,SetBodyString,Success,SuccessString}(last)',
    'typed-response',
  ),
  sink('redirect', '#FastContext.{Redirect,RedirectBytes}(0)'),
  sink('path', '#FastContext.{SendFile,SendFileLiteral,SendFileBytes}(0)'),
  sink('path', `${FASTHTTP}.{ServeFile,SaveMultipartFile}(1)`),
);

export const fasthttp = rows(requests, replies);
