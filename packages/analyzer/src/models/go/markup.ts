import { alias, derived, escaper, guard, rows, sanitizer, sink } from '../rows.js';

const HTML = '[html|golang.org/x/net/html]';
const TEMPLATE = '[html/template|text/template]';
const BLUEMONDAY = '[github.com/microcosm-cc/bluemonday]';
const GOLDMARK = '[github.com/yuin/goldmark]';
const TEMPL = '[github.com/a-h/templ]';

const escapers = rows(
  // A text that names a file which is there holds markup only if someone has made such a file.
  guard('vets', '[os].{Open,Stat,Lstat}', 'html'),
  escaper(`${HTML}.EscapeString`, `<>"'`, 'html'),
  derived(`${HTML}.UnescapeString`, '(0) -> ()', 'decode'),
  escaper(`${TEMPLATE}.{HTMLEscapeString,HTMLEscaper,JSEscapeString,JSEscaper}`, `<>"'`, 'html'),
  {
    ...derived(`${TEMPLATE}.{HTMLEscape,JSEscape}`, '(1) -> (0)', 'append', ['html']),
    removes: `<>"'`,
  },
  alias(
    'HtmlPolicy',
    `${BLUEMONDAY}.{Policy,NewPolicy,UGCPolicy,StrictPolicy,StripTagsPolicy}()`,
    '#HtmlPolicy.*()',
  ),
  sanitizer('#HtmlPolicy.{Sanitize,SanitizeBytes,SanitizeReader}', 'html'),
);

// These types tell a template that their text needs no escaping.
const trusted = rows(
  derived('[html/template].{HTML,HTMLAttr,JS,JSStr,URL,CSS,Srcset}', '(0) -> ()'),
  sink('html', '[html/template].HTML(0)', 'raw'),
  sink('html', '[html/template].HTMLAttr(0)', 'attributes'),
  sink('html', '[html/template].JS(0)', 'script'),
  sink('html', '[html/template].URL(0)', 'url'),
  sink('html', `${TEMPL}.Raw(0)`, 'raw'),
  sink('html', `${TEMPL}.SafeURL(0)`, 'url'),
  escaper(`${TEMPL}.EscapeString`, `<>"'`, 'html'),
  derived(`${TEMPL}.JoinStringErrs`, '(0) -> ()'),
  sink('html', '[maragu.dev/gomponents|github.com/maragudk/gomponents].{Raw,Rawf}(*)', 'raw'),
);

// Blackfriday and its fork let HTML through. Goldmark does once the program has asked for that.
const markdown = rows(
  derived(
    '[github.com/russross/blackfriday|gopkg.in/russross/blackfriday].{Run,Markdown,MarkdownBasic,MarkdownCommon}',
    '(0) -> ()',
  ),
  derived('[github.com/gomarkdown/markdown].{ToHTML,Render,Parse,NormalizeNewlines}', '(0) -> ()'),
  derived('[github.com/gomarkdown/markdown/parser].{New,NewWithExtensions}().Parse', '(0) -> ()'),
  derived(`${GOLDMARK}.Convert`, '(0) -> (1)', undefined, ['html']),
  derived(`${GOLDMARK}.{New,Markdown}().Convert`, '(0) -> (1)', 'markdown'),
  alias('UnsafeMarkdown', '[github.com/yuin/goldmark/renderer/html].WithUnsafe'),
);

export const markup = rows(escapers, trusted, markdown);
