import {
  alias,
  form,
  formField,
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
import { setsHeader } from './net-http.js';

const GIN = '[github.com/gin-gonic/gin]';
const FORMATS = ['JSON', 'XML', 'YAML', 'TOML'];
const OF_BODY = FORMATS.flatMap((name) => [
  `Bind${name}`,
  `ShouldBind${name}`,
  `ShouldBindBodyWith${name}`,
]);

const requests = rows(
  alias('GinContext', `${GIN}.Context()`, '#GinContext.Copy()'),
  mark('exchange', '#GinContext'),
  alias('Request', '#GinContext.Request'),
  source(
    'query',
    '#GinContext.{Query,DefaultQuery,GetQuery,QueryArray,GetQueryArray,QueryMap,GetQueryMap}()',
  ),
  formField(
    '#GinContext.{PostForm,DefaultPostForm,GetPostForm,PostFormArray,GetPostFormArray,PostFormMap,GetPostFormMap}()',
  ),
  segment('#GinContext.Param()'),
  segment('#GinContext.Params.{ByName,Get}()'),
  source('header', '#GinContext.{GetHeader,ContentType}()'),
  source('cookie', '#GinContext.Cookie()'),
  source('body', '#GinContext.GetRawData()'),
  alias('Upload', '#GinContext.FormFile()'),
  alias('MultipartForm', '#GinContext.MultipartForm()'),
  record('body', `#GinContext.{${OF_BODY.join()},ShouldBindBodyWith}(0)`),
  form('#GinContext.{Bind,ShouldBind,BindWith,MustBindWith,ShouldBindWith}(0)'),
  record('query', '#GinContext.{BindQuery,ShouldBindQuery}(0)'),
  record('header', '#GinContext.{BindHeader,ShouldBindHeader}(0)'),
  { ...segment('#GinContext.{BindUri,ShouldBindUri}(0)'), record: true },
  same('#GinContext.Set', '(1) -> this[0]'),
  same(
    '#GinContext.{Get,MustGet,Value,GetString,GetStringSlice,GetStringMap,GetStringMapString}',
    'this[0] -> ()',
  ),
  same('#GinContext.Copy', 'this -> ()'),
  sanitizer(
    '#GinContext.{ClientIP,RemoteIP,FullPath,GetBool,GetInt,GetInt64,GetUint,GetUint64,GetTime}',
  ),
);

const replies = rows(
  alias('ResponseWriter', '#GinContext.Writer', `${GIN}.ResponseWriter()`),
  setsHeader('#GinContext.Header'),
  mark('content-type', '#GinContext.Data(1)'),
  sink('html', '#GinContext.Data(2)', 'typed-response'),
  sink('html', '#GinContext.String(1..)', 'typed-response'),
  sink('view', '#GinContext.HTML(2)'),
  sink('redirect', '#GinContext.Redirect(1)'),
  sink('path', '#GinContext.{File,FileAttachment}(0)', 'served'),
  sink('path', '#GinContext.SaveUploadedFile(1)'),
  inert(
    '#GinContext.{JSON,IndentedJSON,PureJSON,SecureJSON,AsciiJSON,XML,YAML,ProtoBuf,SSEvent,Render,Status,Error,AbortWithStatus,AbortWithStatusJSON,AbortWithError,SetCookie,Header,DataFromReader,FileFromFS}',
  ),
);

export const gin = rows(requests, replies);
