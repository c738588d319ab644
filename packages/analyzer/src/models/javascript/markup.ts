import { alias, derived, escaper, rows, sanitizer } from '../rows.js';

const MARKS = `<>"'`;

const escapers = rows(
  escaper('[escape-html]', MARKS, 'html'),
  escaper('[sanitize-html|xss|striptags|insane]', '<', 'html'),
  escaper('[he|html-escaper].{escape,encode}', MARKS, 'html'),
  escaper('[html-entities].encode', MARKS, 'html'),
  escaper('[entities].{encode,encodeHTML,encodeXML,escape,escapeUTF8}', MARKS, 'html'),
  escaper('[escape-goat].htmlEscape', MARKS, 'html'),
  escaper('[xss].{filterXSS,escapeHtml}', '<', 'html'),
  escaper('[xss].FilterXSS().process', '<', 'html'),
  sanitizer('[xss-filters].*', 'html'),
  escaper('[ejs].escapeXML', MARKS, 'html'),
  sanitizer('#Handlebars.escapeExpression', 'html'),
  sanitizer('#Handlebars.Utils.escapeExpression', 'html'),
  sanitizer('[serialize-javascript]', 'html', 'code'),
  alias('DomPurify', '[dompurify|isomorphic-dompurify]', 'DOMPurify', '#DomPurify()'),
  escaper('#DomPurify.sanitize', '<', 'html'),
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
