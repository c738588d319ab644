import type { ModelRow } from '../schema.js';
import {
  alias,
  derived,
  form,
  formField,
  inert,
  mark,
  record,
  rows,
  same,
  sanitizer,
  sink,
  source,
} from '../rows.js';

/** A URL as a browser sends it, with quotes and angle brackets percent-encoded. */
export function sentUrl(selector: string): ModelRow {
  return { ...source('url', selector, 'html'), removes: '"<> ' };
}

/** A function that sets the header which its first argument names. */
export function setsHeader(selector: string): ModelRow[] {
  return [
    mark(
      'content-type',
      `${selector}?(0=content-type|content-disposition|HeaderContentType|HeaderContentDisposition)(1)`,
    ),
    sink('redirect', `${selector}?(0=location|HeaderLocation)(1)`),
  ];
}

const requests = rows(
  alias('Request', '[net/http].Request()', '#Request.{WithContext,Clone}()'),
  mark('exchange', '#{Request,ResponseWriter}'),
  alias('Url', '#Request.URL'),
  alias('UrlValues', '#Request.{Form,PostForm}'),
  record('query', '#Request.URL.Query()'),
  record('query', '#Request.Form'),
  form('#Request.PostForm'),
  source('query', '#Request.FormValue()'),
  formField('#Request.PostFormValue()'),
  // The router cleans the path while it is still encoded, and decodes each parameter afterwards.
  source('params', '#Request.PathValue()'),
  source('url', '#Request.URL.Path'),
  sentUrl('#Request.URL.{RawPath,RawQuery}'),
  sentUrl('#Request.URL.{String,RequestURI,EscapedPath}()'),
  sentUrl('#Request.RequestURI'),
  record('header', '#Request.Header'),
  source('header', '#Request.Header.{Get,Values}()'),
  source('header', '#Request.Host'),
  source('header', '#Request.{Referer,UserAgent,BasicAuth}()'),
  source('header', '#Request.BasicAuth().$1'),
  alias('SentCookie', '#Request.Cookie()', '#Request.{Cookies,CookiesNamed}().*'),
  source('cookie', '#SentCookie.Value'),
  record('body', '#Request.Body'),
  derived('[net/http].MaxBytesReader', '(1) -> ()'),
  inert('#Request.Header.{Set,Add,Del}', '[net/http].Header().{Set,Add,Del}'),
  sanitizer('#Request.{ParseForm,ParseMultipartForm}'),
  same('[net/http].Header().{Get,Values}', 'this[0] -> ()'),
);

// The parser cuts the folders off a file's name.
const uploads = rows(
  alias('MultipartForm', '[mime/multipart].Form()', '#Request.MultipartForm'),
  form('#MultipartForm.Value'),
  alias(
    'Upload',
    '[mime/multipart].FileHeader()',
    '#Request.FormFile().$1',
    '#MultipartForm.File.*.*',
  ),
  source('upload', '#Upload.Filename', 'path'),
  source('file', '#Upload.Open()'),
  source('file', '#Request.FormFile()'),
  alias('Reader', '#Request.FormFile()', '#Upload.Open()'),
  alias(
    'UploadPart',
    '#Request.MultipartReader().{NextPart,NextRawPart}()',
    '[mime/multipart].Part()',
  ),
  source('upload', '#UploadPart.FileName()', 'path'),
  source('file', '#Request.MultipartReader().{NextPart,NextRawPart}()'),
);

// What is written to a `#ResponseWriter` is a sink too, by whichever flow it gets there.
const replies = rows(
  alias('ResponseWriter', '[net/http].ResponseWriter()'),
  alias('Writer', '#ResponseWriter'),
  setsHeader('#ResponseWriter.Header().{Set,Add}'),
  sink('redirect', '[net/http].Redirect(2)'),
  sink('path', '[net/http].ServeFile(2)', 'served'),
  inert(
    '[net/http].{Error,NotFound,SetCookie,StatusText,ServeContent,ServeFileFS,DetectContentType}',
    '#ResponseWriter.WriteHeader',
    '#ResponseWriter.Header().*',
  ),
);

export const netHttp = rows(requests, uploads, replies);
