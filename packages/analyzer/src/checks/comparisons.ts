import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { all, type Knowledge, type Test } from './knowledge.js';
import { libraryTest, prefix } from './library-tests.js';
import { comparedText } from './prefixes.js';
import { about } from './subjects.js';
import { vetting } from './vetting.js';

type Relation = (a: number, b: number) => boolean;

const RELATIONS: Readonly<Record<string, Relation>> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
const SCALAR_TYPES = new Set(['number', 'boolean', 'bigint', 'undefined', 'function', 'symbol']);
const LONG = 1e7;

type Truth = (node: number, outcome: boolean) => Knowledge | undefined;

/** What the outcome of a comparison shows about either side. */
export function comparison(
  r: Resolution,
  node: number,
  outcome: boolean,
  truth: Truth,
): Knowledge | undefined {
  const { program } = r;
  const operator = program.text(node);
  const relation = Object.hasOwn(RELATIONS, operator) ? RELATIONS[operator] : undefined;
  const [left = NONE, right = NONE] = program.operands(node);
  if (!relation) return undefined;
  const isEquality = operator === '==' || operator === '!=';
  const equal = (operator === '==') === outcome;
  const side = (subject: number, other: number, holds: Relation): Knowledge | undefined =>
    measure(r, subject, other, (a, b) => holds(a, b) === outcome) ??
    (isEquality ? equality(r, subject, other, equal, truth) : undefined);
  return all([side(left, right, relation), side(right, left, (a, b) => relation(b, a))]);
}

/** Comparisons of a position or a length. */
function measure(
  r: Resolution,
  subject: number,
  other: number,
  possible: Relation,
): Knowledge | undefined {
  const { program, constants, library } = r;
  const origin = program.origin(subject);
  const bound = Number(constants.text(other) ?? Number.NaN);
  if (program.op(origin) === Op.Member && program.text(origin) === 'length') {
    const limit = Number.isNaN(bound) && /max|limit/i.test(program.spelling(other)) ? 1 : bound;
    if (Number.isNaN(limit) || possible(LONG, limit)) return undefined;
    return about(r, program.operand(origin, 0), { is: 'short' });
  }
  const guard = library.guards.get(origin);
  if (guard?.test !== 'position' || Number.isNaN(bound)) return undefined;
  const [absent, atStart, later] = [-1, 0, LONG].map((position) => possible(position, bound));
  if (!atStart && !later) return libraryTest(r, origin, guard, false);
  const [receiver, needle] = [program.operand(origin, 1), program.argument(origin, 0)];
  if (!absent && !later) return prefix(r, receiver, needle, true);
  if (!absent) return libraryTest(r, origin, guard, true);
  return atStart ? undefined : prefix(r, receiver, needle, false);
}

function equality(
  r: Resolution,
  subject: number,
  other: number,
  equal: boolean,
  truth: Truth,
): Knowledge | undefined {
  const { program, constants } = r;
  const origin = program.origin(subject);
  const text = constants.template(other);
  if (program.op(origin) === Op.Operator && program.text(origin) === 'typeof') {
    const operand = program.operand(origin, 0);
    if (text === 'undefined') return equal ? truth(operand, false) : truth(operand, true);
    if (equal && SCALAR_TYPES.has(text)) return about(r, operand, { is: 'safe' });
    const isText = equal ? text === 'string' : text === 'object';
    return isText ? about(r, operand, { is: 'string' }) : undefined;
  }
  if (program.op(program.origin(other)) === Op.Literal) {
    if (text === 'true') return truth(subject, equal);
    return equal || program.op(origin) !== Op.Parameter ? truth(subject, !equal) : undefined;
  }
  const verdict = program.op(origin) === Op.Call ? vetting(r, origin, undefined) : undefined;
  // A part of a text that is compared with another text is how code without `startsWith` asks.
  const test: Test = equal
    ? { is: 'equal', text: program.isCall(origin) ? comparedText(r, other) : text }
    : { is: 'different', text };
  return all([verdict, about(r, subject, test)]);
}
