import { alias, derived, rows, sanitizer, sink } from '../rows.js';

const VERBS = 'get,post,put,patch,delete,head,options';
const URL_ENCODED = ['html', 'request', 'redirect', 'command', 'sql', 'template'] as const;

const clients = rows(
  alias(
    'HttpClient',
    '[requests|httpx]',
    '[requests].{Session,session}()',
    // A transport or a connector of the program's own is where addresses are filtered.
    '[httpx].{Client,AsyncClient}?(!base_url)?(!transport)()',
    '[aiohttp].ClientSession?(!0|base_url)?(!connector)()',
  ),
  sink('request', `#HttpClient.{${VERBS},ws_connect}(0|url)`),
  sink('request', '#HttpClient.{request,stream}(1|url)'),
  sanitizer(`#HttpClient.{${VERBS},request,stream}`),
  sink('request', '[urllib3].PoolManager().{request,urlopen}(1|url)'),
  sink('request', '[urllib3|aiohttp].request(1|url)'),
  alias('Urllib', '[urllib].request', '[urllib|urllib2]', '[six].moves.urllib.request'),
  sink('request', '#Urllib.{urlopen,urlretrieve}(0|url)'),
  sink('request', '#Urllib.build_opener().open(0)'),
  sanitizer('#Urllib.{urlopen,urlretrieve}'),
  derived('#Urllib.Request', '(0|url) -> ()'),
  sink('request', '[http].client.{HTTPConnection,HTTPSConnection}(0|host)'),
  sink('request', '[tornado].httpclient.{HTTPClient,AsyncHTTPClient}().fetch(0)'),
);

const urls = rows(
  alias('UrlParse', '[urllib].parse', '[urllib|urlparse]', '[werkzeug].urls'),
  ['path', 'netloc', 'hostname', 'query', 'fragment'].map((part) =>
    derived('#UrlParse.{urlparse,urlsplit,url_parse}', `(0) -> ().${part}`, 'url-part'),
  ),
  derived('#UrlParse.{urlparse,urlsplit,url_parse}', '(0) -> ()', 'whole-url'),
  derived('*.geturl', 'this -> ()'),
  derived('#UrlParse.urljoin', '(*) -> ()'),
  derived('#UrlParse.{parse_qs,parse_qsl}', '(0) -> ()', 'query'),
  derived('#UrlParse.{unquote,unquote_plus}', '(0) -> ()', 'decode'),
  sanitizer('#UrlParse.{quote,quote_plus}', ...URL_ENCODED),
  sanitizer('#UrlParse.urlencode'),
);

export const httpClients = rows(clients, urls);
