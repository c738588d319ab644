import { NONE, Op } from '@bug-hunter/code-index/internal';
import { checksIn } from '../../checks/knowledge.js';
import type { RuleContext } from '../../rule-context.js';
import type { Policy } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import { keyPolicy } from './keys.js';

/** The list `['__proto__']` differs from every text, and as a key it becomes the text `__proto__`. */
export const listKeyPolicy: Policy = {
  ...keyPolicy,
  check: (state, check) =>
    check.is === 'string'
      ? SAFE
      : check.is === 'different'
        ? state
        : keyPolicy.check?.(state, check, () => state),
  fromRemote: (state, { row, fields }) =>
    row.channel === 'body' && !row.flat && fields.length > 0 && !state.has('text') ? state : SAFE,
  fromLibrary: (state) => !state.has('text'),
};

/** Whether the key of a read is only compared with `__proto__` as it is, by identity. */
export function isComparedByIdentity({ r, guards, locator }: RuleContext, read: number): boolean {
  const { program, places, constants, bodies } = r;
  const key = places.of(program.operand(read, 1));
  let isCompared = false;
  for (let known = guards.at(read); known; known = known.outer) {
    if (!known.shown.places.has(key)) continue;
    for (const { place, check } of checksIn(known.shown.knowledge())) {
      if (place !== key || check.is === 'safe') continue;
      if (check.is !== 'different' || check.via.length > 0) return false;
      isCompared ||= check.text === '__proto__';
    }
  }
  if (!isCompared) return false;
  const own = bodies.within(program.owner(read));
  const helpers = own.flatMap((node) => r.calls.targets.get(node).slice(0, 1));
  // `==` makes a text of a list, as `String` does.
  const converts = (node: number): boolean =>
    program.isCall(node)
      ? /^(?:String|toString|toLowerCase)$/.test(program.spelling(node))
      : program.op(node) === Op.Operator &&
        program.operands(node).some((at) => at !== NONE && constants.text(at) === '__proto__') &&
        /[^!=][!=]=[^=]/.test(locator.quote(node));
  return ![...own, ...helpers.flatMap(({ fn }) => bodies.within(fn))].some(converts);
}
