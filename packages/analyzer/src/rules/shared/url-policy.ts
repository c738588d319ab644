import { USER_NAME, isOfHost, refusesHosts, type Check } from '../../checks/knowledge.js';
import type { Need } from '../../evidence/needs.js';
import { isRegistrable } from '../../regex/examples.js';
import { asksForPath } from '../../regex/leading.js';
import { HOLE } from '../../resolve/constants.js';
import { isCrossSite, isText, type Policy, type Vector } from '../../taint/policy.js';
import { SAFE, type State } from '../../taint/state.js';

type UrlVector =
  | 'absolute'
  | 'schemeRelative'
  | 'host'
  | 'endsHost'
  | 'userInfo'
  | 'suffix'
  | 'cutsHost'
  | 'disguised';

const FACTS = {
  rooted: 'Input that starts with `/` still picks the host. It does not once it follows a host.',
  cutOut: 'The value is cut out of a longer text, so it may start with anything.',
  encoded: "The sink encodes a backslash, as Python's frameworks do.",
  stripped: 'A replacement may take the start off the value.',
  atStart: 'The next cut leaves the start of its text in place.',
  joined: 'The text is made by joining a list with slashes.',
  noApi: 'The code adds no path of an API to the value.',
  whole: 'It adds no computed text either, or only puts a URL together again from its parts.',
  unresolved: "The sink is given the target as Python's checks saw it, and not through `urljoin`.",
  strict: 'The parser that checks the target takes a backslash for a part of the path.',
  pathOnly: 'Only the path of the parsed value is used, which `/.//host` starts with two slashes.',
};

export type UrlName = UrlVector | keyof typeof FACTS;
type UrlState = State<UrlName>;

const API_PATH = /^\/[\w-]+(?:$|[/?\0])/;

/** Whether the input is the address of a service, below which the code chooses what to ask for. */
export function namesService(state: UrlState): boolean {
  return state.hasAny('absolute', 'host') && !(state.has('noApi') && state.has('whole'));
}

/** The ways to choose a host, with payloads that lead to `url`. */
function vectorsTo(url: string, kind: 'request' | 'redirect'): Record<UrlVector, Vector> {
  const rest = url.replace(/^\w+:\/\//, '');
  const [host = ''] = rest.split(/[:/]/);
  const by = (payload: string, needs: string, live: RegExp, ...samples: string[]): Vector => ({
    payload,
    needs,
    live,
    samples,
  });
  // A browser reads `http:a.example` as a host, from a page of another scheme.
  const scheme = kind === 'redirect' ? ':' : ':/';
  return {
    absolute: by(url, scheme, /^\w+:\/\//, 'https://a.example/', 'https://b.example'),
    schemeRelative: by(`//${rest}`, './', /^\/\//, '//a.example/', '///b.example'),
    // The value is the host.
    host: by(host, '.', /^a\.example/, 'a.example'),
    // It ends the host early, before the domain that the code adds.
    endsHost: by(`${rest}#`, './', /^\w\.example\//, 'a.example/', 'b.example/c/'),
    // It follows a host, and turns that into a user's name.
    userInfo: by(`@${rest}#`, '@', /@a\.example/, '@a.example/', 'b@c@a.example'),
    // It follows a host, and makes that the subdomain of another.
    suffix: by('.evil.example', '.', /\.a\.example/, '.a.example'),
    // As `endsHost`, with no slash.
    cutsHost: by(`${host}#`, '.#', /^\w\.example#/, 'a.example#', 'b.example#c#'),
    // It looks like a path to a check, and like a host to a browser: `/\host`, or `https:host`.
    disguised: by(`/\\${rest}`, '.\\', /^\/\\/, '/\\a.example/'),
  };
}

/** Whether text that starts this way has already named its host. */
function fixesHost(start: string): boolean {
  return /[?#]/.test(start) || /[^/]\/|^\/[^/]/.test(start.replace(/^[^/]*\/\//, ''));
}

/** Whether a target that starts this way is a relative path, or has a scheme such as `mailto:`. */
function leadsToNoSite(start: string): boolean {
  return /^(?!https?\b|javascript:|data:)\w[\w.-]*(?::|$)/i.test(start);
}

function afterSlash(state: UrlState): UrlState {
  return state.keepOnly('schemeRelative', !state.has('encoded') && 'disguised');
}

function following(state: UrlState, before: string): UrlState {
  if (before === '') return state;
  if (before === '/') return afterSlash(state);
  if (fixesHost(before)) return SAFE;
  state = state.without('rooted');
  // After a base that is not written out, it is unknown whether the host has ended.
  if (before.endsWith(HOLE)) return state.openTo('userInfo').inDoubt();
  if (/(?:\/\/|@)$/.test(before)) return state.openTo('host');
  if (/^https?:?$/.test(before)) return state.openTo('schemeRelative');
  return state.openTo('userInfo', !before.endsWith(':') && 'suffix');
}

function afterHostCheck(state: UrlState, check: Check): UrlState {
  if (refusesHosts(check)) return state;
  switch (check.is) {
    case 'equal':
    case 'listed': {
      if (state.has('strict') && check.is === 'equal' && check.text === '')
        return state.keepOnly('disguised');
      // Python's parser finds no host in `https:host` and `////host`, and a browser does.
      const mayLackHost =
        check.via.includes('join-url') || (check.is === 'equal' && check.text === '');
      if (!mayLackHost || !state.has('unresolved') || !state.has('rooted')) return SAFE;
      const isBare = state.has('absolute') && !check.via.includes('join-url');
      return state.keepOnly('schemeRelative').with(isBare && 'disguised');
    }
    case 'short':
    case 'string':
      return state;
    // Any domain may have a subdomain that starts so.
    case 'prefixed':
      return /^[a-z]/i.test(check.text) ? state : state.inDoubt();
    default:
      return check.is === 'matched' && check.foreign ? state : state.inDoubt();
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

/** Input is dangerous for as long as it can choose the host of a URL. Its payloads lead to `url`. */
export function urlPolicy(
  kind: 'request' | 'redirect',
  url: string,
): Policy<UrlVector, keyof typeof FACTS> {
  return {
    kind,
    vectors: vectorsTo(url, kind),
    facts: FACTS,
    trustsTypes: true,
    initial(variety) {
      if (variety === 'host') return ['host', 'noApi'];
      if (kind === 'request') return ['absolute', 'rooted', 'whole', variety !== 'base' && 'noApi'];
      return variety === 'encoded'
        ? ['absolute', 'schemeRelative', 'rooted', 'encoded', 'unresolved']
        : ['absolute', 'schemeRelative', 'rooted', 'disguised', variety === 'strict' && 'strict'];
    },
    concat(state, before, after) {
      const isStart = state.has('rooted') && !state.hasAny('cutOut', 'stripped');
      if (kind === 'redirect' && isStart && leadsToNoSite(before)) return SAFE;
      state = following(state, before);
      if (API_PATH.test(after)) state = state.without('noApi');
      if (after.startsWith(HOLE) || after.startsWith(':')) state = state.without('whole');
      const isSubdomain = state.hasAny('host', 'suffix') && /^[\w-]*\.\w/.test(after);
      return isSubdomain ? state.without('host', 'suffix').with('endsHost', 'cutsHost') : state;
    },
    inserted: following,
    listed: (state, first) =>
      state.has('joined') && !first.endsWith(':')
        ? following(state.without('joined'), `${first}/`)
        : state,
    fromStart: (state) => state.with('atStart'),
    effect(state, effect, before) {
      if (effect === 'part' && state.has('atStart')) return state.without('atStart');
      // A later part that replaces the earlier ones has no scheme.
      if (effect === 'append-path' && kind === 'request') return following(state, before);
      if (effect === 'join-path') return following(state, before.replace(/\/+/g, '/'));
      if (effect === 'whole-url' && state.has('strict')) return state.without('disguised');
      if (effect === 'join-url') return state.without('unresolved');
      if (effect === 'join') return before === '/' ? state.with('joined') : state;
      if (effect === 'url-part' && kind === 'request') return state.with('whole');
      if (effect === 'parse-url' && kind === 'redirect' && state.has('rooted'))
        return state.keepOnly('schemeRelative').without('cutOut').with('pathOnly');
      if (effect === 'parse-url' || effect === 'json') return SAFE;
      return effect === 'part' || effect === 'query' ? state.with('cutOut') : state;
    },
    replaced(state, replacement) {
      const { pattern, text = '' } = replacement ?? {};
      const keepsStart = fixesHost(text) || /^[^^|]*\$$/.test(pattern?.source ?? '');
      return keepsStart ? state : state.with('stripped');
    },
    check(state, check, shared) {
      if (check.is === 'own-url') {
        const isWhole = state.has('rooted') && check.via.every((step) => step === 'decode');
        return isWhole && kind === 'redirect' ? SAFE : state;
      }
      if (check.via.includes(USER_NAME)) return state;
      const ofHost = isOfHost(check);
      if (state.has('pathOnly') && (ofHost || /^(?:(?:un)?prefixed|different)$/.test(check.is)))
        return state;
      // The path of a URL says nothing of its host.
      if (/^\.(?:path|pathname)$/.test(check.via[0] ?? '') && check.is === 'prefixed') return state;
      if (check.is === 'suffixed') {
        // Without its dot, `example.com` lets `evil-example.com` pass.
        const isOwn = /^\.|^\w.*\./.test(check.text) && !isRegistrable(check.text);
        return ofHost && isOwn ? SAFE : state;
      }
      // A target that may be anything but a web address is meant for an app.
      const isOfScheme = check.via.some((step) => /^\.(protocol|scheme)$/.test(step));
      if (isOfScheme && check.is === 'different' && /^https:?$/.test(check.text))
        return state.inDoubt();
      if (isOfScheme && state.has('strict') && check.is === 'equal' && check.text === '')
        return state.without('absolute');
      if (ofHost) return afterHostCheck(state, check);
      if (state.has('encoded') && (check.via.includes('.scheme') || check.is === 'prefixed'))
        state = state.without('disguised');
      if (check.is === 'matched' && check.pattern.source.startsWith('^')) {
        if (check.via.length === 0 && asksForPath(check.pattern)) return SAFE;
        if (check.foreign?.startsWith('//')) return shared(afterSlash(state));
        if (check.foreign?.startsWith('/'))
          return shared(state.keepOnly(!state.has('encoded') && 'disguised'));
        const namesHost = /^\^\(?(\?:)?(\\\/|.*\\\.)/.test(check.pattern.source);
        return namesHost && !check.foreign ? state.inDoubt() : undefined;
      }
      const isStart = check.is === 'equal' && check.via[0] === 'part';
      // `target[1] !== '/'`. That the whole target is not `/` says nothing.
      const lacked = check.is === 'different' && check.via.length > 0 ? check.text : undefined;
      if (lacked === '/') return state.without('schemeRelative');
      if (lacked === '\\') return state.without('disguised');
      if (check.is !== 'prefixed' && !isStart) return shared(state);
      if (check.text === '/') return afterSlash(state);
      if (fixesHost(check.text)) return SAFE;
      if (kind === 'request' && check.text.startsWith('data:')) return SAFE;
      if (/^\w/.test(check.text)) state = state.without('schemeRelative', 'disguised');
      const isOpen = !check.text.includes(HOLE) || (check.is === 'prefixed' && check.isOrigin);
      return isOpen ? state : state.inDoubt();
    },
    fromRemote(state, origin) {
      if (kind === 'redirect' && !(isCrossSite(origin) && isText(state, origin))) return SAFE;
      const { channel, record } = origin.row;
      if (channel === 'location' && !record) return state.has('cutOut') ? state : SAFE;
      if (channel !== 'url' || state.has('cutOut')) return state;
      if (state.has('pathOnly')) return SAFE;
      const { hasFixedStart, hasNoGaps } = origin.shape ?? {};
      if ((hasFixedStart && !state.has('stripped')) || (hasNoGaps && !state.has('decoded')))
        return SAFE;
      return origin.row.absolute || !state.has('rooted')
        ? SAFE
        : state.without('absolute', 'disguised');
    },
  };
}
