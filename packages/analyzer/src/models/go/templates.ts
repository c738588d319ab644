import { alias, derived, rows, sink } from '../rows.js';

const MADE = 'Template,New,Must,ParseFiles,ParseGlob,ParseFS';
const CHAINED = 'New,Funcs,Delims,Option,Clone,Lookup,Parse,ParseFiles,ParseGlob,ParseFS';
const PONGO = '[github.com/flosch/pongo2]';

export const templates = rows(
  alias('HtmlTemplate', `[html/template].{${MADE}}()`, `#HtmlTemplate.{${CHAINED}}()`),
  alias('TextTemplate', `[text/template].{${MADE}}()`, `#TextTemplate.{${CHAINED}}()`),
  sink('template', '#{HtmlTemplate,TextTemplate}.Parse(0)', 'actions'),
  sink('view', '#{HtmlTemplate,TextTemplate}.{Execute,ExecuteTemplate}(last)'),
  // Which fields a template writes, and whether it escapes them, is in its text.
  derived('#TextTemplate.{Execute,ExecuteTemplate}', '(last)** -> (0)', 'maybe'),
  derived('#HtmlTemplate.{Execute,ExecuteTemplate}', '(last)** -> (0)', 'maybe', ['html']),
  sink('template', `${PONGO}.{FromString,FromBytes,RenderTemplateString}(0)`, 'pongo'),
);
