import { Branch, Op } from '@bug-hunter/code-index/internal';
import { wordsOf } from '../../program/words.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_TESTS = 40;
const NAMES_BLOCK_LIST =
  /\b(?:block(?:ed|list|listed)?|blacklist(?:ed)?|banned|deny|denied|spam)\b/;
const NAMES_ALLOW_LIST = /\b(?:allow(?:ed)?|trust(?:ed|s)?|valid|safe|accept(?:ed)?)\b/;
const TAKES_ADDRESS = /^(?:redirect|fetch|open|assign|push|append|setHeader|set|header)$/;

/** What a test is for: to turn away what it matches, to let only that in, or to pick a behaviour. */
export type Purpose = 'blocks' | 'allows' | 'chooses';

/** A value that follows from the test, and the truth that it has when the test matches. */
type Outcomes = Map<number, boolean>;

/** `call` is a test of its receiver, such as `origin.includes(…)`. */
export function purposeOf(r: Resolution, call: number): Purpose {
  const { program, uses, calls, bodies, places } = r;
  const subject = places.of(program.operand(call, 1));
  const isSubject = (node: number): boolean => node >= 0 && places.of(node) === subject;
  const refuses = (node: number): boolean => {
    const [op, given] = [program.op(node), program.operand(node, 0)];
    if (op === Op.Return) return program.is(given, Op.Literal, 'false');
    return op === Op.Throw || (op === Op.Number && /^40\d$/.test(program.text(node)));
  };
  const accepts = (node: number): boolean =>
    program.op(node) === Op.Return
      ? isSubject(program.operand(node, 0))
      : program.is(node, Op.Call, TAKES_ADDRESS) && program.arguments(node).some(isSubject);
  const signs = new Set<Purpose>();
  const outcomes: Outcomes = new Map([[call, true]]);
  for (const [test, whenMatched] of outcomes) {
    for (const user of outcomes.size > MAX_TESTS ? [] : uses.of(test)) {
      const op = program.op(user);
      if (op === Op.Read || op === Op.Operator) {
        outcomes.set(user, whenMatched !== inverts(r, user));
      } else if (op === Op.Return) {
        const fn = program.owner(user);
        const words = wordsOf(program.text(fn));
        const isBlockList = (whenMatched ? NAMES_BLOCK_LIST : NAMES_ALLOW_LIST).test(words);
        if (!calls.callers.has(fn)) signs.add(isBlockList ? 'blocks' : 'allows');
        for (const { site } of calls.callers.get(fn)) outcomes.set(site, whenMatched);
      } else if (op === Op.Guard && program.flag(user) !== Branch.Completed) {
        const isMatched = (program.flag(user) === Branch.True) === whenMatched;
        const branch = [...bodies.of(program.owner(user))].filter(
          (node) => node > user && isRightUnder(r, node, user),
        );
        if (branch.some(refuses)) signs.add(isMatched ? 'blocks' : 'allows');
        else if (branch.some(accepts)) signs.add(isMatched ? 'allows' : 'blocks');
      }
    }
  }
  return signs.has('allows') ? 'allows' : signs.has('blocks') ? 'blocks' : 'chooses';
}

/** With no further condition between them. */
function isRightUnder({ program }: Resolution, node: number, guard: number): boolean {
  let at = program.guard(node);
  while (at > guard && program.flag(at) === Branch.Completed) at = program.guard(at);
  return at === guard;
}

/** `!test`, and the comparisons of a position that hold when nothing is found. */
function inverts({ program, constants }: Resolution, node: number): boolean {
  if (program.op(node) !== Op.Operator) return false;
  const written = `${program.text(node)}${constants.text(program.operand(node, 1)) ?? ''}`;
  return /^(?:not|==-1|<0|!=0|==false)$/.test(written);
}
