import { FOLDER, type Probe } from '../probe.js';

const marked = (call: string): string => `load('markupsafe').${call}`;
const quote = (options: string): string => `getattr(load('urllib.parse'), name)(x${options})`;

/** What makes text fit for a page, a URL, a path, a command, a query or a pattern. */
export const ESCAPERS: Probe[] = [
  { routes: '#MarkupSafe.escape', call: marked('escape(x)') },
  { routes: '#MarkupSafe.Markup.escape', call: marked('Markup.escape(x)') },
  { routes: '#MarkupSafe.Markup().format', call: marked("Markup('{}').format(x)") },
  { routes: '#MarkupSafe.Markup().join', call: marked("Markup('').join([x])") },
  {
    routes: ['[html].escape?(!1|quote=false|0)', '[bleach|nh3].clean', '[xml].sax.saxutils.escape'],
  },
  { routes: '[html].escape?(1|quote=false|0)', call: 'f(x, quote=False)' },
  { routes: '[django].utils.html.{escape,conditional_escape,escapejs,json_script}' },
  { routes: '[django].utils.html.format_html', call: ["f('{}', x)", "f('{a}', a=x)"] },
  { routes: '[django].utils.html.format_html_join', call: "f('', '{}', [(x,)])" },

  { routes: '#UrlParse.{quote,quote_plus}?(!1|safe)', call: quote('') },
  { routes: '#UrlParse.{quote,quote_plus}?(1|safe=)', call: quote(", safe=''") },
  { routes: '#UrlParse.{quote,quote_plus}?(1|safe=/)', call: quote(", safe='/'") },
  {
    routes: '#UrlParse.{quote,quote_plus}?(1|safe)?(!1|safe=|/)',
    call: quote(`, safe="%/:=&?~#+!$,;'@()*[]"`),
  },
  ...['urlparse', 'urlsplit'].flatMap((parse) =>
    ['netloc', 'hostname'].map((part) => ({
      routes: `#UrlParse.${parse}().${part}`,
      call: `load('urllib.parse').${parse}('http://' + x).${part}`,
    })),
  ),
  {
    routes: 'filter?(0=isalnum|isalpha|isdigit)',
    call: ['isalnum', 'isalpha', 'isdigit'].map((test) => `''.join(filter(str.${test}, x))`),
    accepts: ['abc1'],
  },
  { routes: '[django].urls.resolve', reason: 'It only puts a flow in doubt, and clears none.' },
  { routes: '#UrlParse.urlencode?(!2|safe)', call: "load('urllib.parse').urlencode({x: x})" },
  {
    routes: '[flask|quart].url_for',
    call: ["url_for(lib.__name__, '/a/<value>', value=x)", "url_for(lib.__name__, '/a', value=x)"],
  },
  {
    routes: '[django].urls.{reverse,reverse_lazy}',
    call: ["f('segment', args=[x])", "f('anything', args=[x])"],
  },
  {
    routes: '[django].utils.http.url_has_allowed_host_and_scheme',
    call: "f(x, allowed_hosts={'own.test'})",
  },

  {
    routes: [
      '[werkzeug].utils.secure_filename',
      '[django].utils.text.{slugify,get_valid_filename}',
      '[pathvalidate].sanitize_filename',
      '[slugify].slugify',
    ],
  },
  ...['Path', 'PurePath', 'PosixPath', 'PurePosixPath'].flatMap((kind) =>
    ['name', 'stem', 'suffix'].map((part) => ({
      routes: `[pathlib].${kind}().${part}`,
      call: `load('pathlib').${kind}(x).${part}`,
    })),
  ),
  { routes: '#OsPath.basename', call: "load('os.path').basename(x)" },
  { routes: '#OsPath.split().1', call: "load('os.path').split(x)[1]" },
  { routes: '#OsPath.splitext().1', call: "load('os.path').splitext('a.' + x)[1]" },
  {
    routes: ['[werkzeug].{utils,security}.safe_join', '[django].utils._os.safe_join'],
    call: `load('os.path').relpath(f('${FOLDER}', x), '${FOLDER}')`,
  },

  { routes: ['[shlex].quote', '[re].escape'] },
  { routes: '[shlex].join', call: 'f([x])' },
  {
    routes: '*.escape_string',
    call: "load('pymysql.converters').escape_string(x)",
    dialect: 'mysql',
  },
  { routes: '[psycopg].sql.{Identifier,Literal}', call: 'f(x).as_string()', dialect: 'postgres' },
];
