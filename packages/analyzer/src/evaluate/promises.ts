import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Frame } from './frame.js';
import type { Machine } from './machine.js';
import { NEVER, NULL, type Call, type Thing, type Value } from './values.js';

// A promise stands for its value, and its rejection for a throw, but for the cases here.

/** What ends a function after its last statement: a guard, and the return of nothing. */
const ENDING = 4;

/** What a `catch` is given. */
export function caughtError(m: Machine): Thing {
  const error = m.make('object').partial();
  error.mark = 'error';
  return error;
}

/** Whether the chain of `then` on a call's result has a `catch`. */
function isCaught({ program, r }: Machine, site: number): boolean {
  for (let at = site; program.op(at + 1) === Op.Member && program.operand(at + 1, 0) === at;) {
    const name = program.text(at + 1);
    if (name !== 'then') return name === 'catch';
    at = r.uses.of(at + 1).find((user) => program.op(user) === Op.Call) ?? NONE;
    if (program.argument(at, 1) !== NONE) return true;
    if (at === NONE) break;
  }
  return false;
}

function rejected(m: Machine): Thing {
  const promise = m.make('object');
  const handle = (handler: Value | undefined): Value =>
    handler ? m.apply(handler, [caughtError(m)]) : promise;
  return promise
    .define('then', ({ values }) => handle(values[1]))
    .define('catch', ({ values }) => handle(values[0]));
}

/** Makes a call for a request, with regard to whether its result is awaited or caught. */
export function callAsWritten(
  m: Machine,
  frame: Frame,
  callee: Value,
  values: readonly Value[],
  more: Partial<Call> & { site: number },
): Value {
  const { program } = m;
  const { site } = more;
  const flag = program.op(site) === Op.Call ? program.flag(site) : 0;
  const isAsync = callee.is === 'function' && (program.flag(callee.node) & Flag.Async) !== 0;
  const isDropped = isAsync && (flag & (Flag.Discarded | Flag.Tested)) !== 0;
  const isPython = m.r.language.hasPythonObjects;
  // A coroutine that nothing awaits never starts.
  if (isDropped && isPython) return m.make('function');
  const goesOn = isDropped && frame.at + ENDING < frame.nodes.length;
  if (!goesOn && (isPython || !isCaught(m, site))) return m.apply(callee, values, more);
  frame.isShielded = true;
  const result = m.apply(callee, values, more);
  frame.isShielded = false;
  if (goesOn) return flag & Flag.Tested ? m.make('object') : NULL;
  return result === NEVER ? rejected(m) : result;
}
