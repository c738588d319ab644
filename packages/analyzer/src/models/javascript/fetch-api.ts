import { alias, copy, handler, mark, ownUrl, record, rows, sink, source } from '../rows.js';

// Clients make requests too, so only one that a server hands to a handler is a `#FetchRequest`.
export const fetchApi = rows(
  alias('FetchHandler', 'Bun.serve(0).fetch', 'Deno.serve(last)', 'Deno.serve(0).handler'),
  handler('http', '#FetchHandler'),
  alias('FetchRequest', '#FetchHandler<0>', '#FetchRequest.clone()'),
  ownUrl('#FetchRequest.url'),
  record('header', '#FetchRequest.headers'),
  record('body', '#FetchRequest.{json,formData}()'),
  source('body', '#FetchRequest.text()'),
  record('body', '#FetchRequest.body'),

  copy('Headers', '(0) -> ()'),
  alias('FetchResponseClass', 'Response'),
  alias('FetchResponseInit', '#FetchResponseClass(1)'),
  sink('html', '#FetchResponseClass(0)', 'typed-response'),
  mark('content-type', '#FetchResponseInit.headers.{Content-Type,content-type,Content-type}'),
  sink('redirect', '#FetchResponseInit.headers.{Location,location}'),
  sink('redirect', '#FetchResponseClass.redirect(0)'),
);
