import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Helpers } from './helpers.js';
import { all, withoutUnread, type Knowledge } from './knowledge.js';

const MAX_STAGES = 12;

/** What the earlier stages of a promise chain show by not failing, for a callback of its `then`. */
export function ofEarlierStages(
  r: Resolution,
  helpers: Helpers,
  fn: number,
): Knowledge | undefined {
  const { program, uses } = r;
  const isThen = (at: number): boolean =>
    program.op(at) === Op.Call && program.spelling(at) === 'then';
  const [own = NONE, other] = uses.of(fn);
  if (other !== undefined || !isThen(own) || program.argument(own, 0) !== fn) return undefined;
  const parts: (Knowledge | undefined)[] = [];
  let stage = program.origin(program.operand(own, 1));
  // A second callback catches the failure, as `catch` does.
  while (isThen(stage) && program.arguments(stage).length === 1 && parts.length < MAX_STAGES) {
    const callback = program.origin(program.argument(stage, 0));
    if (program.op(callback) === Op.Function)
      parts.push(helpers.atCall(callback, helpers.shownBy(callback, undefined), () => NONE));
    stage = program.origin(program.operand(stage, 1));
  }
  return withoutUnread(all([...parts, helpers.handedOn(stage)]));
}
