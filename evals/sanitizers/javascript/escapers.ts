import { FOLDER, type Probe } from '../probe.js';
import { lodash } from './lodash.js';

const inPaths = (call: string): string[] =>
  ['path', 'path/win32', 'upath', 'pathe'].map((name) => `(await load('${name}'))${call}`);
const sequelize = (dialect: string): string =>
  `kept('${dialect} ORM', () => new (require('sequelize'))({ dialect: '${dialect}' })).escape(x)`;
const SHESCAPE = "new (await load('shescape')).Shescape({ shell: '/bin/sh' })";

const html: Probe[] = [
  {
    routes: [
      '[escape-html]',
      '[sanitize-html|xss|striptags|insane]',
      '[he|html-escaper].{escape,encode}',
      '[html-entities].encode',
      '[entities].{encode,encodeHTML,encodeXML,escape,escapeUTF8}',
      '[escape-goat].htmlEscape',
      '[xss].{filterXSS,escapeHtml}',
      '[ejs].escapeXML',
      '[serialize-javascript]',
      '[validator].escape',
      lodash('escape'),
    ],
  },
  ...['host', 'hostname'].map((part) => ({
    routes: `#URL().${part}`,
    call: `new URL('http://' + x).${part}`,
  })),
  { routes: '[xss].FilterXSS().process', call: 'new lib.FilterXSS().process(x)' },
  { routes: '[xss-filters].in{HTMLData,SingleQuotedAttr,DoubleQuotedAttr,UnQuotedAttr}' },
  {
    routes:
      '[xss-filters].{uri,uriPath,uriQuery,uriComponent,uriFragment}In{HTMLData,HTMLComment,SingleQuotedAttr,DoubleQuotedAttr,UnQuotedAttr}',
  },
  { routes: '#Handlebars.escapeExpression', call: "require('handlebars').escapeExpression(x)" },
  {
    routes: '#Handlebars.Utils.escapeExpression',
    call: "require('handlebars').Utils.escapeExpression(x)",
  },
  {
    routes: '#DomPurify.sanitize',
    call: "kept('purify', () => require('dompurify')(new (require('jsdom').JSDOM)().window)).sanitize(x)",
  },
  {
    routes: '#PlainMarkdownIt.{render,renderInline}',
    call: "(await load('markdown-it'))()[name](x)",
  },
  { routes: '[hono/html].html', call: 'f`${x}`' },
  { routes: '#Bun.escapeHTML', call: "inBun('Bun.escapeHTML(x)', x)" },
];

const sql: Probe[] = [
  {
    routes: '#Pg.{escapeLiteral,escapeIdentifier}',
    call: "require('pg')[name](x)",
    dialect: 'postgres',
  },
  {
    routes: '#PgClient.{escapeLiteral,escapeIdentifier}',
    call: "new (require('pg').Client)()[name](x)",
    dialect: 'postgres',
  },
  { routes: '[pg-format|pg-escape].{ident,literal}', dialect: 'postgres' },
  {
    routes: '[pg-promise]().as.{name,text,csv,json,bool}',
    call: 'lib.as[name](x)',
    dialect: 'postgres',
  },
  { routes: '[pg-promise]().as.array', call: 'lib.as.array([x])', dialect: 'postgres' },
  {
    routes: '[pg-promise]().as.number',
    call: "lib.as.number(x === 'abc' ? 1 : x)",
    dialect: 'postgres',
  },
  {
    routes: '[pg-promise]().as.date',
    call: "lib.as.date(x === 'abc' ? new Date() : x)",
    dialect: 'postgres',
  },
  {
    routes: '#{Mysql,MysqlClient}.{escape,escapeId}',
    call: [
      ...['mysql', 'mysql2', 'sqlstring'].map((name) => `require('${name}')[name](x)`),
      ...['mysql', 'mysql2'].map((name) => `require('${name}').createPool({})[name](x)`),
    ],
    dialect: 'mysql',
  },
  { routes: '#Sequelize.escape', call: sequelize('postgres'), dialect: 'postgres' },
  { routes: '#Sequelize.escape', call: sequelize('mysql'), dialect: 'mysql' },
  { routes: '[mongo-sanitize]', call: 'f(structuredClone(x))' },
  {
    routes: '#Mongoose.sanitizeFilter',
    call: "require('mongoose').sanitizeFilter(structuredClone(x.a ? x : { a: x }))",
  },
];

const shell: Probe[] = [
  { routes: ['[shlex].quote', '[any-shell-escape]'] },
  { routes: ['[shell-quote].quote', '[shell-escape|any-shell-escape]'], call: 'f([x])' },
  { routes: '#Shescape.{quote,escape}', call: `${SHESCAPE}[name](x)` },
  { routes: '#Shescape.{quoteAll,escapeAll}', call: `${SHESCAPE}[name]([x])` },
  { routes: '#Bun.$.escape', call: "inBun('Bun.$.escape(x)', x)" },
];

const paths: Probe[] = [
  { routes: '[sanitize-filename|filenamify]' },
  { routes: '[resolve-path]', call: `f('${FOLDER}', x)` },
  { routes: '#Path.{basename,extname}', call: inPaths('[name](x)') },
  { routes: '#Path.parse().{base,name,ext}', call: inPaths('.parse(x)[name]') },
];

/** Functions that rewrite text for one kind of sink. */
export const ESCAPERS: Probe[] = [
  ...html,
  ...sql,
  ...shell,
  ...paths,
  { routes: '{encodeURIComponent,encodeURI,escape}' },
  { routes: lodash('escapeRegExp') },
  { routes: '[escape-string-regexp|escape-regexp|regexp.escape|regex-escape]' },
  // Node 24 has it; the package is the standard's algorithm.
  { routes: 'RegExp.escape', call: "(RegExp.escape ?? require('regexp.escape'))(x)" },
];
