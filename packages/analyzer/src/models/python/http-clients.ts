import {
  alias,
  allBut,
  derived,
  encoder,
  escaper,
  rows,
  sanitizer,
  sink,
  source,
} from '../rows.js';
import type { ModelRow } from '../schema.js';

const VERBS = 'get,post,put,patch,delete,head,options';
const HTTPX = '[httpx].{Client,AsyncClient}';
const PLAIN_TRANSPORT = 'transport=HTTPTransport|AsyncHTTPTransport';

const clients = rows(
  alias(
    'HttpClient',
    '[requests|httpx]',
    '[requests].{Session,session}()',
    '[curl_cffi].requests',
    '[curl_cffi].requests.{Session,AsyncSession}()',
    '[cloudscraper].create_scraper()',
    '[requests_cache].CachedSession()',
    // An absolute URL overrides `base_url`.
    `${HTTPX}?(!transport)()`,
    `${HTTPX}?(${PLAIN_TRANSPORT})()`,
    '[aiohttp].ClientSession?(!connector)()',
    '[aiohttp].ClientSession?(connector=TCPConnector)()',
  ),
  // A transport or a connector of the program's own is where addresses are filtered.
  alias(
    'FilteringClient',
    `${HTTPX}?(transport)?(!${PLAIN_TRANSPORT})()`,
    '[aiohttp].ClientSession?(connector)?(!connector=TCPConnector)()',
  ),
  sink('request', `#FilteringClient.{${VERBS},ws_connect}(0|url)`, 'own-transport'),
  sink('request', '#FilteringClient.{request,stream}(1|url)', 'own-transport'),
  sink('request', `${HTTPX}(base_url)`, 'base'),
  sink('request', '[aiohttp].ClientSession(0|base_url)', 'base'),
  sink('request', '#HttpClient.send(0|request)'),
  derived('#HttpClient.{Request,build_request}', '(1|url) -> ()'),
  derived('#HttpClient.Request().prepare', 'this -> ()'),
  derived('#HttpClient.prepare_request', '(0) -> ()'),
  sink('request', `#HttpClient.{${VERBS},ws_connect}(0|url)`),
  sink('request', '#HttpClient.{request,stream}(1|url)'),
  sanitizer(`#HttpClient.{${VERBS},request,stream,send}`),
  sink('request', '[urllib3].PoolManager().{request,urlopen}(1|url)'),
  sink('request', '[urllib3|aiohttp].request(1|url)'),
  alias('Urllib', '[urllib].request', '[urllib|urllib2]', '[six].moves.urllib.request'),
  sink('request', '#Urllib.{urlopen,urlretrieve}(0|url)'),
  sink('request', '#Urllib.build_opener().open(0)'),
  sanitizer('#Urllib.{urlopen,urlretrieve}'),
  derived('#Urllib.Request', '(0|url) -> ()'),
  sink('request', '[http].client.{HTTPConnection,HTTPSConnection}(0|host)', 'host'),
  sink('request', '[httplib2].Http().request(0|uri)'),
  sink('request', '[pycurl].Curl().setopt?(0=URL)(1)'),
  sink('request', '[trafilatura].fetch_url(0|url)'),
  sink('request', '[openai].{OpenAI,AsyncOpenAI}(base_url)', 'base'),
  sink(
    'request',
    '[langchain|langchain_community].document_loaders.{WebBaseLoader,RecursiveUrlLoader,SitemapLoader}(0)',
  ),
  sink('request', '[tornado].httpclient.{HTTPClient,AsyncHTTPClient}().fetch(0)'),
);

const REPLIES = ['#HttpClient.{get,post,request,stream}()', '#Urllib.urlopen()'];

// A reply counts where the program does not choose its server itself.
const downloads = rows(
  alias('Download', ...REPLIES),
  REPLIES.map((selector) => source('download', selector)),
  derived('#Download.{iter_content,iter_bytes,aiter_bytes,iter_lines,aread}', 'this -> ()'),
  derived('#Download.json', 'this.json -> ()'),
  derived('#Download.text', 'this.text -> ()'),
  source('download', '#Urllib.urlretrieve().0<file>'),
  derived('#Urllib.urlretrieve', '().0<file> -> (1|filename)<file>'),
);

/** It puts its values into the path or the query of one of the server's routes. */
export function urlBuilder(selector: string, ...flows: string[]): ModelRow[] {
  return flows.map((flow) => ({ ...derived(selector, flow, 'route', ['html']), removes: ' "<>' }));
}

function quoting(selector: string, kept: string): ModelRow {
  return encoder(selector, '(0|string) -> ()', allBut(`%_.-~${kept}`), 'key', 'match');
}

const urls = rows(
  alias('UrlParse', '[urllib].parse', '[urllib|urlparse]', '[werkzeug].urls'),
  ['path', 'query', 'fragment'].map((part) =>
    derived('#UrlParse.{urlparse,urlsplit,url_parse}', `(0) -> ().${part}`, 'url-part'),
  ),
  ['netloc', 'hostname'].map((part) => ({
    ...derived('#UrlParse.{urlparse,urlsplit}', `(0) -> ().${part}`, 'url-part', ['path']),
    removes: '/',
  })),
  derived('#UrlParse.url_parse', '(0) -> ().netloc', 'url-part'),
  derived('#UrlParse.{urlparse,urlsplit,url_parse}', '(0) -> ()', 'whole-url'),
  derived('*.geturl', 'this -> ()'),
  derived('#UrlParse.urljoin', '(*) -> ()', 'join-url'),
  derived('#UrlParse.{parse_qs,parse_qsl}', '(0) -> ()', 'query'),
  derived('#UrlParse.{unquote,unquote_plus}', '(0) -> ()', 'decode'),
  // `safe` lists what stays, which for `quote` is the slash by default.
  quoting('#UrlParse.quote?(!1|safe)', '/'),
  quoting('#UrlParse.quote_plus?(!1|safe)', '+'),
  quoting('#UrlParse.{quote,quote_plus}?(1|safe=)', '+'),
  quoting('#UrlParse.{quote,quote_plus}?(1|safe=/)', '+/'),
  escaper(
    '#UrlParse.{quote,quote_plus}?(1|safe)?(!1|safe=|/)',
    ' "<>`{',
    'html',
    'command',
    'template',
  ),
  encoder('#UrlParse.urlencode?(!2|safe)', '(0|query)** -> ()', allBut('%_.-~+='), 'key'),
  derived('#UrlParse.urlencode?(2|safe)', '(0|query)** -> ()', 'maybe'),
);

export const httpClients = rows(clients, downloads, urls);
