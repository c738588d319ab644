import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Test } from './knowledge.js';

const MAX_NODES = 3000;
const PRIVATE_RANGE =
  /169\\?\.254|192\\?\.168|^(?:169|192|172)\.?$|^\^?\(?(?:10|127)\\?\.|^unicast$/;
const ALLOWS = /allow(?:ed|_?list)|white_?list|trusted/i;
const ASKS_IF_PRIVATE = /^is_?(?:private|global|loopback)/i;

/** The calls that find the address of a name. */
export const RESOLVES =
  /^(?:gethostbyname(?:_ex)?|getaddrinfo|lookup|lookupAsync|dnsLookup|resolve[46]|Lookup(?:Host|IP|IPAddr|NetIP)|ResolveIPAddr)$/;

/** The test of a function that knows the private addresses, itself or by its lists and helpers, and asks no allow-list. */
export function screenOf(r: Resolution, fn: number): Test | undefined {
  const { program, bodies, constants, calls } = r;
  const nodes = new Set(bodies.within(fn));
  if ([...nodes].some((at) => calls.targets.has(at) && ALLOWS.test(program.spelling(at))))
    return undefined;
  const add = (node: number): void => void (nodes.size < MAX_NODES && nodes.add(node));
  let [knowsRanges, isResolved] = [false, false];
  for (const node of nodes) {
    const op = program.op(node);
    const text = program.text(node);
    if (op === Op.String || op === Op.Regex || op === Op.Number) {
      knowsRanges ||= PRIVATE_RANGE.test(text);
    } else if (op === Op.Read || op === Op.Member) {
      knowsRanges ||= ASKS_IF_PRIVATE.test(text);
      isResolved ||= RESOLVES.test(text);
      add(constants.definition(node));
    } else if (op === Op.Array || program.isCall(node)) {
      for (const at of program.operands(node)) if (at !== NONE) add(at);
      for (const call of calls.targets.get(node).slice(0, 2)) bodies.within(call.fn).forEach(add);
    }
  }
  return knowsRanges ? { is: 'screened', isResolved } : undefined;
}
