import { alias, derived, escaper, rows, source } from '../rows.js';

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
  escaper('[ejs].escapeXML', MARKS, 'html'),
  escaper('#Handlebars.escapeExpression', `${MARKS}=`, 'html'),
  escaper('#Handlebars.Utils.escapeExpression', `${MARKS}=`, 'html'),
  { ...derived('[serialize-javascript]', '(0)** -> ()', 'json', ['html']), removes: '<>' },
  alias('DomPurify', '[dompurify|isomorphic-dompurify]', 'DOMPurify', '#DomPurify()'),
  escaper('#DomPurify.sanitize', '<', 'html'),
  derived('[he|html-escaper|html-entities].{decode,unescape}', '(0) -> ()', 'decode'),
  derived('[entities].{decode,decodeHTML,decodeXML}', '(0) -> ()', 'decode'),
);

/** The filters of xss-filters for a URL or its parts, in one place of a page. */
const forUrls = (place: string): string =>
  `[xss-filters].{${['', 'Path', 'Query', 'Component', 'Fragment'].map((part) => `uri${part}In${place}`).join(',')}}`;

// Each filter is for one place, and leaves what is harmless there.
const filters = rows(
  escaper('[xss-filters].inHTMLData', '<', 'html'),
  escaper('[xss-filters].inSingleQuotedAttr', "'", 'html'),
  escaper('[xss-filters].inDoubleQuotedAttr', '"', 'html'),
  escaper('[xss-filters].inUnQuotedAttr', `${MARKS} `, 'html'),
  escaper(forUrls('HTMLData'), '<>" ', 'html'),
  escaper(forUrls('HTMLComment'), '<>" ', 'html'),
  escaper(forUrls('DoubleQuotedAttr'), '<>" :', 'html'),
  escaper(forUrls('SingleQuotedAttr'), `${MARKS} :`, 'html'),
  escaper(forUrls('UnQuotedAttr'), `${MARKS} :`, 'html'),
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
  [
    '#Marked?(!1.sanitize)()',
    '#Marked.{parse,parseInline}?(!1.sanitize)()',
    '[showdown].Converter().makeHtml()',
    '[snarkdown]()',
    '#RawMarkdownIt.{render,renderInline}()',
  ].map((selector) => source('authored', selector)),
  alias(
    'PlainMarkdownIt',
    '[markdown-it]?(!*.html)?(!0=commonmark)()',
    '#PlainMarkdownIt.{use,enable,disable}()',
  ),
  escaper('#PlainMarkdownIt.{render,renderInline}', '<', 'html'),
);

export const markup = rows(escapers, filters, markdown);
