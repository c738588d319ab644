import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const MAX_DEPTH = 4;
const MAX_GUARDS = 50;
/** What a library that no model knows makes its errors with. */
const MAKES_ERROR = /^New|^(?:Error|Wrap)f?$|.Error$/;

/** Whether a value that a function returns is surely there, as the error of one that has failed is. */
export function isSurelySet(r: Resolution, value: number, depth: number = 0): boolean {
  const { program, constants, calls, library, described } = r;
  if (depth > MAX_DEPTH || value === NONE) return false;
  if (isTestedSet(r, value)) return true;
  const made = constants.definition(value);
  const isSet = (one: number): boolean => isSurelySet(r, one, depth + 1);
  if (program.op(made) === Op.Object) return program.flag(made) !== Flag.Zero;
  if (program.op(made) !== Op.Call) return false;
  if (library.entries.has(made) && r.isA(made, 'Error')) return true;
  // Whatever is handed an error wraps it.
  if (program.arguments(made).some((given) => isTestedSet(r, given))) return true;
  if (calls.targets.has(made)) return calls.resultsOf(made).every(isSet);
  return (
    !described.has(made) &&
    program.arguments(made).length > 0 &&
    MAKES_ERROR.test(program.spelling(made))
  );
}

/** Whether the value is used where `value != nil` holds. */
function isTestedSet({ program, places }: Resolution, value: number): boolean {
  const place = places.of(value);
  const shows = (condition: number, outcome: boolean): boolean => {
    const test = program.origin(condition);
    if (program.op(test) !== Op.Operator) return false;
    const [left = NONE, right = NONE] = program.operands(test);
    const operator = program.text(test);
    if (operator === (outcome ? 'and' : 'or')) return shows(left, outcome) || shows(right, outcome);
    const isNull = program.is(right, Op.Literal, 'null');
    return isNull && operator === (outcome ? '!=' : '==') && places.of(left) === place;
  };
  let guard = program.guard(value);
  for (let count = 0; guard !== NONE && count < MAX_GUARDS; count++) {
    const outcome = program.flag(guard) === Branch.True;
    if (program.isBranch(guard) && shows(program.operand(guard, 0), outcome)) return true;
    guard = program.guard(guard);
  }
  return false;
}
