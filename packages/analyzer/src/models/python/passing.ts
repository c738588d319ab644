import { alias, derived, rows, same } from '../rows.js';
import type { ModelRow } from '../schema.js';

const decoded = (selector: string): ModelRow => derived(selector, '(0) -> ()', 'decode');

const urls = rows(
  derived('#UrlParse.{urlunparse,urlunsplit}', '(0) -> ()'),
  derived('#UrlParse.{urlunparse,urlunsplit}', '(0).1 -> ()', 'url-part'),
  derived('#UrlParse.{urlparse,urlsplit}()._replace?(!netloc)', 'this -> ()', 'whole-url'),
  derived('#UrlParse.{urlparse,urlsplit}()._replace', '(netloc) -> ()', 'whole-url'),
  [1, 2].map((at) => derived('#UrlParse.{urlparse,urlsplit}', `(0) -> ().${at}`, 'url-part')),
  derived('#UrlParse.urldefrag', '(0) -> ()'),
  decoded('#UrlParse.unquote_to_bytes'),
  decoded('#Urllib.url2pathname'),
  derived('[yarl|httpx].URL', '(0) -> ()', 'whole-url'),
  // Both decode the path, so `..%2f` comes out as `../`.
  derived('[yarl|httpx].URL', '(0) -> ().path', 'query'),
  derived('[furl].furl', '(0) -> ().url', 'url-part'),
);

const PATHS = '[pathlib].{Path,PurePath,PosixPath,PurePosixPath}';

const paths = rows(
  derived('#OsPath.{expandvars,normcase}', '(0) -> ()'),
  derived('#OsPath.splitdrive', '(0) -> ().1', 'part'),
  derived(PATHS, '(*) -> ().parent', 'append-path'),
  ['this', '(*)'].map((from) =>
    derived('*.{__truediv__,joinpath}', `${from} -> ().parent`, 'append-path'),
  ),
  derived('#Path.resolve', 'this -> ().parent', 'resolve-path'),
  ['name', 'stem', 'suffix'].map((part) =>
    derived(PATHS, `(last) -> ().${part}`, 'part', ['path']),
  ),
  derived('#Path.{with_name,with_stem}', 'this -> ()', 'append-path'),
  derived('[pathlib].{PureWindowsPath,WindowsPath}', '(*) -> ()', 'append-path'),
);

const parsers = rows(
  decoded('[base64].{b16decode,b32decode,a85decode,b85decode}'),
  decoded('[lzma|brotli].decompress'),
  decoded('[quopri].decodestring'),
  decoded('[tomllib|tomli|toml|plistlib|json5].{loads,load}'),
  decoded('[yaml].{load,load_all}?(1|Loader=SafeLoader|CSafeLoader|BaseLoader|FullLoader)'),
  decoded('[msgpack].{unpackb,loads}'),
  decoded('[xmltodict].parse'),
  decoded('[csv].{reader,DictReader}'),
  decoded('[cgi].parse_header'),
  decoded('[werkzeug].http.parse_options_header'),
  decoded('[email].header.decode_header'),
  decoded('[email].utils.{parseaddr,getaddresses}'),
  decoded('[email].{message_from_string,message_from_bytes}'),
  derived('*.{get_filename,get_payload}', 'this -> ()', 'decode'),
  decoded('#ElementTree.{fromstring,XML,parse}'),
  derived('#XmlElement.{getroot,find,findall,findtext,iter,iterfind,get}', 'this -> ()', 'part'),
  derived('[configparser].{ConfigParser,RawConfigParser}().read_string', '(0) -> this[]', 'decode'),
  derived('[io].{StringIO,BytesIO}().write', '(0) -> this[]'),
  derived('[io].{StringIO,BytesIO}().getvalue', 'this[] -> ()', 'join'),
  derived('[io].{StringIO,BytesIO}().getvalue', 'this -> ()'),
);

const texts = rows(
  derived('[six].{ensure_str,ensure_text,ensure_binary,text_type}', '(0) -> ()'),
  derived('[unidecode].unidecode', '(0) -> ()', 'decode'),
  derived('[flask_babel].{gettext,lazy_gettext,_}', '(0) -> ()'),
  derived('[flask_babel].{gettext,lazy_gettext,_}', '(**)[] -> ()', 'join'),
);

const schemas = rows(
  alias('LoadingSchema', '[marshmallow].Schema()'),
  alias(
    'PlainField',
    '[marshmallow].fields.{Int,Integer,Float,Decimal,Number,Bool,Boolean,UUID,Date,DateTime,Time,TimeDelta,Enum,Constant}()',
  ),
  alias('OpenField', '[marshmallow].fields.{Raw,Dict,Mapping}()'),
);

const proxies = rows(
  same('[werkzeug].local.LocalProxy', '(0)() -> ()'),
  same('[django].utils.functional.SimpleLazyObject', '(0)() -> ()'),
);

// With a flow of its own, this `add` is not taken for that of a set, from which `get` would read.
const sessions = same('#AlchemySession.{add,merge}', '(0) -> ()');

/** Parts of the standard library, and packages, that only pass their input on. */
export const passing = rows(urls, paths, parsers, texts, schemas, proxies, sessions);
