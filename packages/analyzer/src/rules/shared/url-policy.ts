import { USER_NAME, isOfHost, refusesHosts, type Check } from '../../checks/knowledge.js';
import type { Need } from '../../evidence/needs.js';
import { isRegistrable } from '../../regex/examples.js';
import { asksForPath } from '../../regex/leading.js';
import { HOLE } from '../../resolve/constants.js';
import { Bit, isCrossSite, isText, withVectors, type Policy } from '../../taint/policy.js';

const ABSOLUTE = 0b000001;
const SCHEME_RELATIVE = 0b000010;
/** The value is the host. */
const HOST = 0b000100;
/** It ends the host early, before the domain that the code adds. */
const ENDS_HOST = 0b001000;
/** It follows a host, and turns that into a user's name. */
const USER_INFO = 0b010000;
/** It follows a host, and makes that the subdomain of another. */
const SUFFIX = 0b100000;
/** As `ENDS_HOST`, with no slash. */
const CUTS_HOST = 0b1000000;
/** It looks like a path to a check, and like a host to a browser: `/\host`, or `https:host`. */
export const DISGUISED = 0b10000000;
/** Input that starts with `/` still picks the host. It does not once it follows a host. */
const ROOTED = Bit.Own;
/** The value is cut out of a longer text, so it may start with anything. */
const CUT_OUT = Bit.Own << 1;
/** The sink encodes a backslash, as Python's frameworks do. */
export const ENCODED: number = Bit.Own << 2;
/** A replacement may take the start off the value. */
const STRIPPED = Bit.Own << 3;
/** The next cut leaves the start of its text in place. */
const AT_START = Bit.Own << 4;
/** The text is made by joining a list with slashes. */
const JOINED = Bit.Own << 5;
/** The code adds no path of an API to the value. */
const NO_API = Bit.Own << 6;
/** It adds no computed text either, or only puts a URL together again from its parts. */
const WHOLE = Bit.Own << 7;
/** The sink is given the target as Python's checks saw it, and not what `urljoin` has made of it. */
const UNRESOLVED = Bit.Own << 8;
/** Only the path of the parsed value is used, which `/.//host` starts with two slashes. */
export const PATH_ONLY: number = Bit.Own << 9;
const API_PATH = /^\/[\w-]+(?:$|[/?\0])/;

/** Whether the input is the address of a service, below which the code chooses what to ask for. */
export function namesService(state: number): boolean {
  return (state & (ABSOLUTE | HOST)) !== 0 && !(state & NO_API && state & WHOLE);
}

/** An input for each vector that leads to `url`. */
export function urlPayloads(url: string): string[] {
  const rest = url.replace(/^\w+:\/\//, '');
  const [host = ''] = rest.split(/[:/]/);
  return [
    url,
    `//${rest}`,
    host,
    `${rest}#`,
    `@${rest}#`,
    '.evil.example',
    `${host}#`,
    `/\\${rest}`,
  ];
}

/** Whether text that starts this way has already named its host. */
function fixesHost(start: string): boolean {
  return /[?#]/.test(start) || /[^/]\/|^\/[^/]/.test(start.replace(/^[^/]*\/\//, ''));
}

/** Whether a target that starts this way is a relative path, or has a scheme such as `mailto:`. */
function leadsToNoSite(start: string): boolean {
  return /^(?!https?\b|javascript:|data:)\w[\w.-]*(?::|$)/i.test(start);
}

function afterSlash(state: number): number {
  return withVectors(
    state,
    state & (state & ENCODED ? SCHEME_RELATIVE : SCHEME_RELATIVE | DISGUISED),
  );
}

function following(state: number, before: string): number {
  if (before === '') return state;
  if (before === '/') return afterSlash(state);
  if (fixesHost(before)) return 0;
  state &= ~ROOTED;
  // After a base that is not written out, it is unknown whether the host has ended.
  if (before.endsWith(HOLE)) return withVectors(state, USER_INFO) & ~Bit.Unvetted;
  if (/(?:\/\/|@)$/.test(before)) return withVectors(state, HOST);
  if (/^https?:?$/.test(before)) return withVectors(state, SCHEME_RELATIVE);
  return withVectors(state, before.endsWith(':') ? USER_INFO : USER_INFO | SUFFIX);
}

function afterHostCheck(state: number, check: Check): number {
  if (refusesHosts(check)) return state;
  switch (check.is) {
    case 'equal':
    case 'listed': {
      // Python's parser finds no host in `https:host` and `////host`, and a browser does.
      const mayLackHost =
        check.via.includes('join-url') || (check.is === 'equal' && check.text === '');
      if (!mayLackHost || !(state & UNRESOLVED) || !(state & ROOTED)) return 0;
      const isBare = state & ABSOLUTE && !check.via.includes('join-url');
      return withVectors(state, (state & SCHEME_RELATIVE) | (isBare ? DISGUISED : 0));
    }
    case 'short':
    case 'string':
      return state;
    // Any domain may have a subdomain that starts so.
    case 'prefixed':
      return /^[a-z]/i.test(check.text) ? state : state & ~Bit.Unvetted;
    default:
      return check.is === 'matched' && check.foreign ? state : state & ~Bit.Unvetted;
  }
}

/** The URL with what a check misses, as long as it leads to a host of the sender's. */
export function fitUrl(url: string, { at, text, isOfHost }: Need): string | undefined {
  const [, scheme = '', rest = ''] = /^(\w+:\/\/)?[^/]*(.*)/.exec(url) ?? [];
  if (at === 'nowhere') return url.replace('localhost', 'evil.example');
  if (at === 'whole') return isOfHost || !text.includes('/') ? scheme + text + rest : text;
  if (isOfHost)
    return (
      scheme + (at === 'end' ? `evil${text}` : `${text.replace(/\.$/, '')}.evil.example`) + rest
    );
  if (at !== 'start') return `${url}${/[?#]/.test(url) ? '' : '?'}${text}`;
  if (/^https?(?::\/?\/?)?$/.test(text))
    return url.replace(/^\w+:\/\//, text.startsWith('https') ? 'https://' : 'http://');
  if (text.startsWith('/') || fixesHost(text)) return undefined;
  return `${text}${/:\d+$/.test(text) ? '@' : '.'}evil.example${rest}`;
}

/** Input is dangerous for as long as it can choose the host of a URL. */
export function urlPolicy(kind: 'request' | 'redirect'): Policy {
  return {
    kind,
    vectors: [
      // A browser reads `http:a.example` as a host, from a page of another scheme.
      {
        samples: ['https://a.example/', 'https://b.example'],
        live: /^\w+:\/\//,
        needs: kind === 'redirect' ? ':' : ':/',
      },
      { samples: ['//a.example/', '///b.example'], live: /^\/\//, needs: './' },
      { samples: ['a.example'], live: /^a\.example/, needs: '.' },
      { samples: ['a.example/', 'b.example/c/'], live: /^\w\.example\//, needs: './' },
      { samples: ['@a.example/', 'b@c@a.example'], live: /@a\.example/, needs: '@' },
      { samples: ['.a.example'], live: /\.a\.example/, needs: '.' },
      { samples: ['a.example#', 'b.example#c#'], live: /^\w\.example#/, needs: '.#' },
      { samples: ['/\\a.example/'], live: /^\/\\/, needs: '.\\' },
    ],
    trustsTypes: true,
    initial(variety) {
      if (variety === 'host') return HOST | NO_API;
      if (kind === 'request') return ABSOLUTE | ROOTED | WHOLE | (variety === 'base' ? 0 : NO_API);
      return (
        ABSOLUTE |
        SCHEME_RELATIVE |
        ROOTED |
        (variety === 'encoded' ? ENCODED | UNRESOLVED : DISGUISED)
      );
    },
    concat(state, before, after) {
      const isStart = (state & (ROOTED | CUT_OUT | STRIPPED)) === ROOTED;
      if (kind === 'redirect' && isStart && leadsToNoSite(before)) return 0;
      state = following(state, before);
      if (API_PATH.test(after)) state &= ~NO_API;
      if (after.startsWith(HOLE) || after.startsWith(':')) state &= ~WHOLE;
      const isSubdomain = state & (HOST | SUFFIX) && /^[\w-]*\.\w/.test(after);
      return isSubdomain ? (state & ~(HOST | SUFFIX)) | ENDS_HOST | CUTS_HOST : state;
    },
    inserted: following,
    listed: (state, first) =>
      state & JOINED && !first.endsWith(':') ? following(state & ~JOINED, `${first}/`) : state,
    fromStart: (state) => state | AT_START,
    effect(state, effect, before) {
      if (effect === 'part' && state & AT_START) return state & ~AT_START;
      // A later part that replaces the earlier ones has no scheme.
      if (effect === 'append-path' && kind === 'request') return following(state, before);
      if (effect === 'join-path') return following(state, before.replace(/\/+/g, '/'));
      if (effect === 'join-url') return state & ~UNRESOLVED;
      if (effect === 'join') return before === '/' ? state | JOINED : state;
      if (effect === 'url-part' && kind === 'request') return state | WHOLE;
      if (effect === 'parse-url' && kind === 'redirect' && state & ROOTED)
        return withVectors(state & ~CUT_OUT, state & SCHEME_RELATIVE) | PATH_ONLY;
      if (effect === 'parse-url' || effect === 'json') return 0;
      return effect === 'part' || effect === 'query' ? state | CUT_OUT : state;
    },
    replaced(state, replacement) {
      const { pattern, text = '' } = replacement ?? {};
      const keepsStart = fixesHost(text) || /^[^^|]*\$$/.test(pattern?.source ?? '');
      return keepsStart ? state : state | STRIPPED;
    },
    check(state, check, shared) {
      if (check.is === 'own-url') {
        const isWhole = state & ROOTED && check.via.every((step) => step === 'decode');
        return isWhole && kind === 'redirect' ? 0 : state;
      }
      if (check.via.includes(USER_NAME)) return state;
      const ofHost = isOfHost(check);
      if (state & PATH_ONLY && (ofHost || /^(?:(?:un)?prefixed|different)$/.test(check.is)))
        return state;
      // The path of a URL says nothing of its host.
      if (/^\.(?:path|pathname)$/.test(check.via[0] ?? '') && check.is === 'prefixed') return state;
      if (check.is === 'suffixed') {
        // Without its dot, `example.com` lets `evil-example.com` pass.
        const isOwn = /^\.|^\w.*\./.test(check.text) && !isRegistrable(check.text);
        return ofHost && isOwn ? 0 : state;
      }
      // A target that may be anything but a web address is meant for an app.
      const isOfScheme = check.via.some((step) => /^\.(protocol|scheme)$/.test(step));
      if (isOfScheme && check.is === 'different' && /^https:?$/.test(check.text))
        return state & ~Bit.Unvetted;
      if (ofHost) return afterHostCheck(state, check);
      if (state & ENCODED && (check.via.includes('.scheme') || check.is === 'prefixed'))
        state &= ~DISGUISED;
      if (check.is === 'matched' && check.pattern.source.startsWith('^')) {
        if (check.via.length === 0 && asksForPath(check.pattern)) return 0;
        if (check.foreign?.startsWith('//')) return shared(afterSlash(state));
        if (check.foreign?.startsWith('/'))
          return shared(withVectors(state, state & ENCODED ? 0 : state & DISGUISED));
        const namesHost = /^\^\(?(\?:)?(\\\/|.*\\\.)/.test(check.pattern.source);
        return namesHost && !check.foreign ? state & ~Bit.Unvetted : undefined;
      }
      const isStart = check.is === 'equal' && check.via[0] === 'part';
      // `target[1] !== '/'`. That the whole target is not `/` says nothing.
      const lacked = check.is === 'different' && check.via.length > 0 ? check.text : undefined;
      if (lacked === '/') return state & ~SCHEME_RELATIVE;
      if (lacked === '\\') return state & ~DISGUISED;
      if (check.is !== 'prefixed' && !isStart) return shared(state);
      if (check.text === '/') return afterSlash(state);
      if (fixesHost(check.text)) return 0;
      if (kind === 'request' && check.text.startsWith('data:')) return 0;
      if (/^\w/.test(check.text)) state &= ~(SCHEME_RELATIVE | DISGUISED);
      const isOpen = !check.text.includes(HOLE) || (check.is === 'prefixed' && check.isOrigin);
      return isOpen ? state : state & ~Bit.Unvetted;
    },
    fromRemote(state, origin) {
      if (kind === 'redirect' && !(isCrossSite(origin) && isText(state, origin))) return 0;
      const { channel, record } = origin.row;
      if (channel === 'location' && !record) return state & CUT_OUT ? state : 0;
      if (channel !== 'url' || state & CUT_OUT) return state;
      if (state & PATH_ONLY) return 0;
      const { hasFixedStart, hasNoGaps } = origin.shape ?? {};
      if ((hasFixedStart && !(state & STRIPPED)) || (hasNoGaps && !(state & Bit.Decoded))) return 0;
      return origin.row.absolute || !(state & ROOTED) ? 0 : state & ~(ABSOLUTE | DISGUISED);
    },
  };
}
