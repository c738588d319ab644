import { alias, formField, record, rows, segment, source } from '../rows.js';

export const netHttp = rows(
  alias('Request', '[net/http].Request()'),
  formField('#Request.{FormValue,PostFormValue}()'),
  source('query', '#Request.URL.Query().Get()'),
  source('header', '#Request.Header.Get()'),
  segment('#Request.PathValue()'),
  record('body', '#Request.Body'),
);
