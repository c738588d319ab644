import { HOLE } from '../../resolve/constants.js';
import { Bit, isCrossSite, isText, withVectors, type Policy } from '../../taint/policy.js';

const ABSOLUTE = 0b01;
const SCHEME_RELATIVE = 0b10;
/** Input that starts with `/` still picks the host. It does not once it follows a host. */
const ROOTED = Bit.Own;
/** The value is cut out of a longer text, so it may start with anything. */
const CUT_OUT = Bit.Own << 1;

/** Whether text that starts this way has already named its host. */
function fixesHost(start: string): boolean {
  return /[?#]/.test(start) || /[^/]\/|^\/[^/]/.test(start.replace(/^[^/]*\/\//, ''));
}

/** Input is dangerous for as long as it can choose the host of a URL. */
export function urlPolicy(kind: 'request' | 'redirect'): Policy {
  return {
    kind,
    vectors: [
      { samples: ['https://a.example/', 'https://b.example'], live: /^\w+:\/\//, needs: '.' },
      { samples: ['//a.example/', '///b.example'], live: /^\/\//, needs: './' },
    ],
    cleaners: /sanit|safe|valid|allow/i,
    trustsTypes: true,
    initial: () => (kind === 'redirect' ? ABSOLUTE | SCHEME_RELATIVE : ABSOLUTE) | ROOTED,
    concat(state, before) {
      if (before === '') return state;
      if (before === '/') return withVectors(state, state & SCHEME_RELATIVE);
      if (fixesHost(before)) return 0;
      // After a base that is not written out, it is unknown whether the host has ended.
      const afterBase = before.endsWith(HOLE) ? state & ~Bit.Unvetted : state;
      return afterBase & ~ROOTED;
    },
    effect(state, effect) {
      if (effect === 'parse-url' || effect === 'json') return 0;
      return effect === 'part' || effect === 'query' ? state | CUT_OUT : state;
    },
    check(state, check) {
      const isOfHost = check.via.some((step) => /^\.(host|hostname|netloc|origin)$/.test(step));
      if (isOfHost && check.is === 'different') return state;
      if (isOfHost)
        return check.is === 'equal' || check.is === 'listed' ? 0 : state & ~Bit.Unvetted;
      if (check.is === 'matched' && check.pattern.source.startsWith('^')) {
        const namesHost = /^\^\(?(\?:)?(\\\/|.*\\\.)/.test(check.pattern.source);
        return namesHost ? state & ~Bit.Unvetted : undefined;
      }
      const isStart = check.is === 'equal' && check.via[0] === 'part';
      if (check.is === 'different' && check.text === '/') return state & ~SCHEME_RELATIVE;
      if (check.is !== 'prefixed' && !isStart) return undefined;
      if (check.text === '/') return state & ~ABSOLUTE;
      if (fixesHost(check.text)) return 0;
      if (/^\w/.test(check.text)) state &= ~SCHEME_RELATIVE;
      return check.text.includes(HOLE) ? state & ~Bit.Unvetted : state;
    },
    fromRemote(state, origin) {
      if (kind === 'redirect' && !(isCrossSite(origin) && isText(state, origin))) return 0;
      const { channel, record } = origin.row;
      if (channel === 'location' && !record) return state & CUT_OUT ? state : 0;
      if (channel !== 'url' || state & CUT_OUT) return state;
      return origin.row.absolute || !(state & ROOTED) ? 0 : state & ~ABSOLUTE;
    },
  };
}
