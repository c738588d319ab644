import { alias, derived, rows, sanitizer } from '../rows.js';

const escapers = rows(
  sanitizer('[escape-html|sanitize-html|xss|striptags|insane]', 'html'),
  sanitizer('[he|html-escaper].{escape,encode}', 'html'),
  sanitizer('[html-entities].encode', 'html'),
  sanitizer('[entities].{encode,encodeHTML,encodeXML,escape,escapeUTF8}', 'html'),
  sanitizer('[escape-goat].htmlEscape', 'html'),
  sanitizer('[xss].{filterXSS,escapeHtml}', 'html'),
  sanitizer('[xss].FilterXSS().process', 'html'),
  sanitizer('[xss-filters].*', 'html'),
  sanitizer('[ejs].escapeXML', 'html'),
  sanitizer('#Handlebars.escapeExpression', 'html'),
  sanitizer('#Handlebars.Utils.escapeExpression', 'html'),
  sanitizer('[serialize-javascript]', 'html', 'code'),
  alias('DomPurify', '[dompurify|isomorphic-dompurify]', 'DOMPurify', '#DomPurify()'),
  sanitizer('#DomPurify.sanitize', 'html'),
  derived('[he|html-escaper|html-entities].{decode,unescape}', '(0) -> ()', 'decode'),
  derived('[entities].{decode,decodeHTML,decodeXML}', '(0) -> ()', 'decode'),
);

// Markdown allows HTML, and most renderers pass it on.
const markdown = rows(
  alias('Marked', '[marked]', '[marked].marked', '#Marked.{Marked,use,setOptions}()'),
  derived('#Marked?(!1.sanitize)', '(0) -> ()'),
  derived('#Marked.{parse,parseInline}?(!1.sanitize)', '(0) -> ()'),
  derived('[showdown].Converter().makeHtml', '(0) -> ()'),
  derived('[snarkdown]', '(0) -> ()'),
  alias(
    'RawMarkdownIt',
    '[markdown-it|remarkable]?(*.html)()',
    '[remarkable].Remarkable?(*.html)()',
    '#RawMarkdownIt.{use,enable,disable}()',
  ),
  derived('#RawMarkdownIt.{render,renderInline}', '(0) -> ()'),
  alias(
    'PlainMarkdownIt',
    '[markdown-it]?(!*.html)?(!0=commonmark)()',
    '#PlainMarkdownIt.{use,enable,disable}()',
  ),
  sanitizer('#PlainMarkdownIt.{render,renderInline}', 'html'),
);

export const markup = rows(escapers, markdown);
