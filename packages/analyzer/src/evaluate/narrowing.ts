import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from './frame.js';
import type { Machine } from './machine.js';
import { truthOf } from './operators.js';
import { either, type Either, type Value } from './values.js';

const MAX_GUARDS = 6;
const MAX_DEPTH = 4;

/** What a test that went as `truth` says of the truth of the value at `subject`. */
export function implied(
  m: Machine,
  frame: Frame,
  subject: number,
  test: number,
  truth: boolean,
  depth: number = 0,
): boolean | undefined {
  const { program } = m;
  const node = program.origin(test);
  if (node === subject) return truth;
  if (program.op(node) !== Op.Operator || !frame.owns(node) || depth > MAX_DEPTH) return undefined;
  const operator = program.text(node);
  const [left = NONE, right = NONE] = program.operands(node);
  if (operator === 'not') return implied(m, frame, subject, left, !truth, depth + 1);
  const isOfNil = m.r.language.returnsErrors && program.is(right, Op.Literal, 'null');
  if (isOfNil && (operator === '==' || operator === '!='))
    return implied(m, frame, subject, left, truth === (operator === '!='), depth + 1);
  if (operator !== 'and' && operator !== 'or') return undefined;
  const of = (at: number): boolean | undefined => implied(m, frame, subject, at, truth, depth + 1);
  if (truth === (operator === 'and')) return of(left) ?? of(right);
  // One side has decided it, and it is not the one that is known to have gone the other way.
  const isOther = (at: number): boolean => {
    const value = frame.owns(at) ? frame.get(at) : undefined;
    return value !== undefined && truthOf(m, value) === !truth;
  };
  return isOther(left) ? of(right) : isOther(right) ? of(left) : undefined;
}

/** The options of a variable that are left after the tests of it which lead to `node`. */
export function narrowed(m: Machine, frame: Frame, node: number, value: Either): Value {
  const { program } = m;
  const subject = program.origin(node);
  let guard = program.guard(node);
  for (let count = 0; count < MAX_GUARDS && frame.owns(guard); count++) {
    if (program.op(guard) === Op.Either) {
      const [only, other] = program
        .operands(guard)
        .filter((at) => frame.reachUnder(at) > Reach.Dead);
      guard = only === undefined || other !== undefined ? program.guard(guard) : only;
      continue;
    }
    const branch = program.flag(guard);
    const truth =
      branch === Branch.Completed
        ? undefined
        : implied(m, frame, subject, program.operand(guard, 0), branch === Branch.True, 0);
    if (truth !== undefined) {
      const left = value.options.filter((one) => truthOf(m, one) !== !truth);
      return left.length > 0 ? either(left) : value;
    }
    guard = program.guard(guard);
  }
  return value;
}
