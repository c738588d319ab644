import { alias, rows, sanitizer, sink } from '../rows.js';

const HTTP = '[net/http|github.com/hashicorp/go-retryablehttp]';

// A request is reported where it is made, as the client that sends it may be behind any interface.
const standard = rows(
  alias(
    'HttpClient',
    `${HTTP}.{Client,NewClient}()`,
    '[net/http].DefaultClient',
    '#HttpClient.StandardClient()',
    '[golang.org/x/oauth2].NewClient()',
    '[golang.org/x/oauth2].Config().Client()',
  ),
  sink('request', `${HTTP}.{Get,Head,Post,PostForm}(0)`),
  sink('request', '#HttpClient.{Get,Head,Post,PostForm}(0)'),
  sink('request', `${HTTP}.NewRequest(1)`),
  sink('request', `${HTTP}.NewRequestWithContext(2)`),
  sanitizer(`${HTTP}.{Get,Head,Post,PostForm,NewRequest,NewRequestWithContext}`),
  sanitizer('#HttpClient.{Get,Head,Post,PostForm,Do}'),
  alias(
    'OutgoingRequest',
    `${HTTP}.{NewRequest,NewRequestWithContext}()`,
    '#OutgoingRequest.{WithContext,Clone}()',
    '#HttpClient.CheckRedirect=<0>',
    '#Transport.Proxy=<0>',
  ),
  alias('Transport', '[net/http].Transport()'),
  sanitizer('#OutgoingRequest.{WithContext,Clone,SetBasicAuth,AddCookie}'),
  sanitizer('#OutgoingRequest.Header.{Set,Add}'),
);

const PROXY = '[net/http/httputil]';

const proxies = rows(
  alias('ReverseProxy', `${PROXY}.{ReverseProxy,NewSingleHostReverseProxy}()`),
  sink('request', `${PROXY}.NewSingleHostReverseProxy(0)`, 'base'),
  sink('request', `${PROXY}.ProxyRequest().SetURL(0)`, 'base'),
  sink('request', `${PROXY}.NewSingleHostReverseProxy(0).Host`, 'host'),
  sink('request', `${PROXY}.ProxyRequest().SetURL(0).Host`, 'host'),
  alias('Forwarded', '#ReverseProxy.Director=<0>', `${PROXY}.ProxyRequest().Out`),
  sink('request', '#{Forwarded,OutgoingRequest}.URL='),
  sink('request', '#{Forwarded,OutgoingRequest}.URL.Host=', 'host'),
);

const sockets = rows(
  alias('Dialer', '[net|crypto/tls].Dialer()'),
  sink(
    'request',
    '[net|crypto/tls|golang.org/x/crypto/ssh].{Dial,DialTimeout}?(!0=unix)(1)',
    'host',
  ),
  sink('request', '#Dialer.Dial(1)', 'host'),
  sink('request', '#Dialer.DialContext(2)', 'host'),
  sink('request', '[crypto/tls].DialWithDialer(2)', 'host'),
  sink('request', '[net/smtp].{Dial,SendMail}(0)', 'host'),
  sanitizer('[net|crypto/tls].{Dial,DialTimeout,DialWithDialer}'),
  sanitizer('#Dialer.{Dial,DialContext}'),
  alias(
    'SocketDialer',
    '[github.com/gorilla/websocket].Dialer()',
    '[github.com/gorilla/websocket].DefaultDialer',
  ),
  sink('request', '#SocketDialer.Dial(0)'),
  sink('request', '#SocketDialer.DialContext(1)'),
  sink('request', '[github.com/coder/websocket|nhooyr.io/websocket].Dial(1)'),
);

const CHAINED = '[github.com/go-resty/resty|resty.dev/v3|github.com/imroc/req]';
const VERBS = 'Get,Head,Post,Put,Patch,Delete,Options,MustGet,MustPost';
const FASTHTTP = '[github.com/valyala/fasthttp]';

// Each setter of a chain gives its receiver.
const libraries = rows(
  alias(
    'ChainedClient',
    `${CHAINED}.{Client,New,NewWithClient,NewClient,C}()`,
    '#ChainedClient.*()',
  ),
  alias(
    'ChainedRequest',
    `${CHAINED}.{Request,R}()`,
    '#ChainedClient.{R,NewRequest}()',
    '#ChainedRequest.*()',
  ),
  alias('ChainedClient', '#ChainedClient.{SetBaseURL,SetHostURL}()'),
  sink('request', '#ChainedClient.{SetBaseURL,SetHostURL}(0)', 'base'),
  sink('request', `#ChainedRequest.{${VERBS}}(0)`),
  sink('request', '#ChainedRequest.{Execute,Send}(1)'),
  sanitizer(`#ChainedRequest.{${VERBS},Execute,Send}`),
  sink('request', `[github.com/imroc/req].{${VERBS}}(0)`),
  alias('FastClient', FASTHTTP, `${FASTHTTP}.Client()`),
  sink('request', '#FastClient.{Get,GetTimeout,GetDeadline,Post}(1)'),
  sink('request', `${FASTHTTP}.AcquireRequest().{SetRequestURI,SetRequestURIBytes}(0)`),
);

const ROD = '[github.com/go-rod/rod]';
const MCP = '[github.com/mark3labs/mcp-go/client|github.com/mark3labs/mcp-go/client/transport]';

const fetchers = rows(
  sink(
    'request',
    '[github.com/gocolly/colly].{Collector,NewCollector}().{Visit,Head,Post,PostRaw}(0)',
  ),
  sink('request', '[github.com/chromedp/chromedp].Navigate(0)'),
  alias('RodBrowser', `${ROD}.{Browser,New}()`, '#RodBrowser.{ControlURL,MustConnect}()'),
  alias('RodPage', `${ROD}.Page()`, '#RodBrowser.{Page,MustPage}()'),
  sink('request', '#RodBrowser.MustPage(0)'),
  sink('request', '#RodPage.{Navigate,MustNavigate}(0)'),
  sink(
    'request',
    '[github.com/mmcdole/gofeed].{Parser,NewParser}().{ParseURL,ParseURLWithContext}(0)',
  ),
  sink('request', '[github.com/go-shiori/go-readability].FromURL(0)'),
  sink('request', '[github.com/PuerkitoBio/goquery].NewDocument(0)'),
  sink('request', '[github.com/go-git/go-git].CloneOptions().URL=', 'base'),
  sink(
    'request',
    `${MCP}.{NewSSEMCPClient,NewStreamableHttpClient,NewSSE,NewStreamableHTTP}(0)`,
    'base',
  ),
);

export const httpClients = rows(standard, proxies, sockets, libraries, fetchers);
