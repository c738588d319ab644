import { NONE, Op } from '@bug-hunter/code-index/internal';
import { refusesHosts, type Check } from '../../checks/knowledge.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Wording } from '../flow-rule.js';
import { clientsOf } from './filtering-dialers.js';
import { imports } from './library-facts.js';

const REACHES = 'chooses the host of a request';
/** The clients that follow no redirect unless they are told to. */
const STAYS = /undici|needle|\[ws\]|\[https?[|\]]/;

/** Whether the function of a request, or the making of its client, has a name or a text that fits. */
function mentions(
  { program, bodies, constants }: Resolution,
  { site }: Sink,
  words: RegExp,
): boolean {
  const given = program
    .operands(site, 1)
    .filter((at) => at !== NONE)
    .map((at) => constants.definition(at));
  const options = given.flatMap((at) => (program.isCall(at) ? program.operands(at, 2) : [at]));
  const fields = options.flatMap((at) =>
    program.op(at) === Op.Object ? program.operands(at) : [],
  );
  return [...bodies.of(program.owner(site)), ...fields].some((node) =>
    words.test(program.text(node)),
  );
}

/** Whether the request may go to an address and not to a name: it names its host apart, or has an adapter. */
export function mayPinAddress(r: Resolution, sink: Sink): boolean {
  // `isIP(host) ? host : await lookup(host)`
  if (sink.row.variety === 'host' && mentions(r, sink, /^isIP/)) return true;
  return mentions(
    r,
    sink,
    /^(?:Host|servername|server_hostname|sni_hostname|mount|dispatcher|https?Agent|agent)$/,
  );
}

/** How a request gets past a check that refuses private hosts. */
export function pastBlockList(
  r: Resolution,
  sink: Sink,
  checks: readonly Check[],
  payload: string,
): Wording | undefined {
  const url = payload.replace('localhost', 'evil.example');
  const named = url.includes(', where ')
    ? url
    : `${url}, where the host's name resolves to 127.0.0.1`;
  if (!checks.some(refusesHosts))
    return /^\w+:\/\/[^/]*evil/.test(payload) ? { payload: named } : undefined;
  if (!checks.some((check) => check.is === 'screened' && check.isResolved))
    return {
      reaches: `${REACHES}, past a block-list that does not look up its address`,
      payload: named,
    };
  const follows =
    r.constants.text(r.program.keyword(sink.site, 'follow_redirects')) === 'true' ||
    !(
      (r.language.isTyped && sink.row.variety === 'host') ||
      STAYS.test(sink.row.route) ||
      imports(r, /^httpx$/) ||
      clientsOf(r, sink).some((client) => r.constants.field(client, 'CheckRedirect').length > 0) ||
      mentions(r, sink, /^(?:\w*redirects?|follow)$/i)
    );
  return follows
    ? {
        reaches: `${REACHES}, whose redirects are followed without the check of the first address`,
        payload: `${url}, where that server redirects to http://127.0.0.1:8080/admin`,
      }
    : {
        reaches: `${REACHES}, which looks the name up again after the check of its address`,
        payload: `${url}, where the name resolves to a public address first and then to 127.0.0.1`,
        severity: 'Medium',
      };
}
