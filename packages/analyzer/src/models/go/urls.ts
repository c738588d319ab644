import type { ModelRow } from '../schema.js';
import {
  alias,
  allBut,
  derived,
  encoder,
  guard,
  kindsBut,
  rows,
  same,
  sanitizer,
} from '../rows.js';

const PARSE = '[net/url].{Parse,ParseRequestURI}';

const hostOf = (selector: string, flow: string): ModelRow => ({
  ...derived(selector, flow, 'url-part', ['path']),
  removes: '/',
});

// A parsed URL stands for the text that it was made of, and has its parts as fields.
const parsed = rows(
  alias('Url', '[net/url].URL()', `${PARSE}()`, '#Url.{Parse,JoinPath,ResolveReference}()'),
  hostOf(PARSE, '(0) -> ().Host'),
  derived(PARSE, '(0) -> ()', 'whole-url'),
  derived(PARSE, '(0) -> ().RawQuery', 'url-part'),
  ['Path', 'Fragment'].map((part) => derived(PARSE, `(0) -> ().${part}`, 'query')),
  derived('#Url.{String,Redacted}', 'this -> ()'),
  derived('#Url.{String,Redacted}', 'this.Host -> ()', 'as-host'),
  derived('#Url.{String,Redacted}', 'this.RawQuery -> ()', 'after-host'),
  {
    ...derived('#Url.{String,Redacted}', 'this.Path -> ()', 'after-host', ['html']),
    removes: '"<> ',
  },
  derived('#Url.Hostname', 'this.Host -> ()'),
  {
    ...derived('#Url.{EscapedPath,RequestURI}', 'this.Path -> ()', undefined, ['html']),
    removes: '"<> ',
  },
  derived('#Url.RequestURI', 'this.RawQuery -> ()', 'after-host'),
  sanitizer('#Url.Port'),
  guard('has-scheme', '#Url.IsAbs'),
  same('#Url.{Parse,JoinPath,ResolveReference}', 'this -> ()'),
  same('#Url.ResolveReference', '(0) -> ()'),
  derived('#Url.Parse', '(0) -> ()', 'join-url'),
  derived('#Url.JoinPath', '(*) -> ().Path'),
  derived('[net/url].JoinPath', '(0) -> ()', 'base-url'),
  { ...derived('[net/url].JoinPath', '(1..) -> ()', 'after-host', ['html']), removes: '"<> ' },
);

const queries = rows(
  alias('UrlValues', '[net/url].{Values,ParseQuery}()', '#Url.Query()'),
  derived('#Url.Query', 'this.RawQuery -> ()', 'query'),
  derived('[net/url].ParseQuery', '(0) -> ()', 'query'),
  same('#UrlValues.{Set,Add}', '(1) -> this[0][]'),
  same('#UrlValues.Get', 'this[0][] -> ()'),
  sanitizer('#UrlValues.{Has,Del}'),
  encoder('#UrlValues.Encode', 'this** -> ()', allBut('%_.-~+=&')),
  encoder('[net/url].QueryEscape', '(0) -> ()', allBut('%_.-~+')),
  encoder('[net/url].PathEscape', '(0) -> ()', allBut('%_.-~+$&=:@')),
  derived('[net/url].{QueryUnescape,PathUnescape}', '(0) -> ()', 'decode'),
);

const OF_HOSTS = kindsBut('request', 'redirect');

// An address of `netip` may end in a zone, which is any text.
const addresses = rows(
  derived('[net].JoinHostPort', '(0) -> ()'),
  derived('[net].JoinHostPort', '(1) -> ()', 'after-host'),
  derived('[net].SplitHostPort', '(0) -> ()'),
  derived('[net].SplitHostPort', '(0) -> ().$1', 'part'),
  guard('safe', '[net].{ParseIP,ParseCIDR,ParseMAC}', ...OF_HOSTS),
  derived('[net].{ParseIP,ParseCIDR}', '(0) -> ()', undefined, OF_HOSTS),
  derived('[net/netip].{ParseAddr,MustParseAddr,ParseAddrPort}', '(0) -> ()'),
  alias('Ip', '[net].{IP,ParseIP,ParseCIDR}()', '[net/netip].{Addr,ParseAddr,ParseAddrPort}()'),
  alias('Ip', '#Ip.{To4,To16,Unmap}()'),
  derived('#Ip.{String,To4,To16,Unmap}', 'this -> ()'),
  sanitizer(
    '#Ip.{IsPrivate,IsLoopback,IsUnspecified,IsMulticast,IsGlobalUnicast,IsLinkLocalUnicast,IsLinkLocalMulticast,IsValid,Is4,Is6,Equal}',
  ),
  derived('[golang.org/x/net/idna].{ToASCII,ToUnicode}', '(0) -> ()'),
);

export const urls = rows(parsed, queries, addresses);
