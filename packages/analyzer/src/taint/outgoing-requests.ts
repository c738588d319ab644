import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const MAX_DEPTH = 3;
const MAX_CALLERS = 20;

function isOutgoing(r: Resolution, value: number, depth: number): boolean {
  const { program, constants, calls, library, api } = r;
  const made = constants.definition(value);
  const type = api.type('OutgoingRequest');
  if (library.entries.get(made).some(({ aliases }) => aliases.includes(type))) return true;
  if (program.op(made) !== Op.Parameter || depth > MAX_DEPTH) return false;
  const fn = program.owner(made);
  if (/\bRoundTrip$/.test(program.text(fn))) return true;
  // A handler that the program also calls itself still has its route.
  if (!r.isA(made, 'OutgoingRequest') || r.entrances.runs(fn)) return false;
  const callers = calls.callers.get(fn);
  return (
    callers.length > 0 &&
    callers.length <= MAX_CALLERS &&
    callers.every(({ site }) => isOutgoing(r, calls.argumentFor(site, made), depth + 1))
  );
}

/** Whether a value is read from a request that the program sends, whose type is that of one it gets. */
export function isOfOutgoingRequest(r: Resolution, node: number): boolean {
  const { program, language } = r;
  if (!language.isTyped) return false;
  for (let at = program.origin(node), last = Infinity; at !== NONE && at < last;) {
    if (isOutgoing(r, (last = at), 0)) return true;
    if (program.op(at) !== Op.Member && !program.isCall(at)) break;
    at = program.origin(program.operand(at, Number(program.isCall(at))));
  }
  return false;
}
