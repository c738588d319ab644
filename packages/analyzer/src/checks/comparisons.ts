import { NONE, Op } from '@bug-hunter/code-index/internal';
import { ORDERS } from '../program/fixed-values.js';
import type { Resolution } from '../resolve/resolution.js';
import { ofRune } from './characters.js';
import type { Guards } from './guards.js';
import { LONG_TEXT, all, type Knowledge, type Test } from './knowledge.js';
import { libraryTest, prefix } from './library-tests.js';
import { comparedText } from './prefixes.js';
import { about } from './subjects.js';
import { vetting } from './vetting.js';

type Relation = (a: number, b: number) => boolean;

const RELATIONS: Readonly<Record<string, Relation>> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  ...ORDERS,
};
const SCALAR_TYPES = new Set(['number', 'boolean', 'bigint', 'undefined', 'function', 'symbol']);
const FAR = 1e7;

/** What the outcome of a comparison shows about either side. */
export function comparison(
  r: Resolution,
  guards: Guards,
  node: number,
  outcome: boolean,
): Knowledge | undefined {
  const { program } = r;
  const operator = program.text(node);
  const relation = Object.hasOwn(RELATIONS, operator) ? RELATIONS[operator] : undefined;
  const [left = NONE, right = NONE] = program.operands(node);
  if (!relation) return undefined;
  const isEquality = operator === '==' || operator === '!=';
  const equal = (operator === '==') === outcome;
  const side = (subject: number, other: number, holds: Relation): Knowledge | undefined => {
    const possible: Relation = (a, b) => holds(a, b) === outcome;
    return (
      count(r, subject, other, possible, guards) ??
      measure(r, subject, other, possible) ??
      (isSome(r, subject, other, possible) ? guards.truth(subject, true) : undefined) ??
      all([
        isEquality ? equality(r, subject, other, equal, guards) : undefined,
        ofRune(r, subject, other, possible),
      ])
    );
  };
  return all([side(left, right, relation), side(right, left, (a, b) => relation(b, a))]);
}

/** Comparisons of how many elements a search has found, or how many pieces a text has. */
function count(
  r: Resolution,
  subject: number,
  other: number,
  possible: Relation,
  { quantifiers }: Guards,
): Knowledge | undefined {
  const { program, constants, calls } = r;
  const origin = program.origin(subject);
  const isLength = program.is(origin, Op.Member, 'length');
  const made = isLength ? program.origin(program.operand(origin, 0)) : origin;
  const name = calls.targets.has(made) ? '' : program.spelling(made);
  if (!(isLength ? /^(?:filter|split|parts)$/ : /^findIndex$/).test(name)) return undefined;
  const bound = Number(constants.text(other) ?? Number.NaN);
  if (Number.isNaN(bound) || program.isCall(made) === (name === 'parts')) return undefined;
  const least = name === 'findIndex' ? -1 : name === 'filter' ? 0 : 1;
  const mayBeMore = [least + 1, FAR, bound].some((at) => at > least && possible(at, bound));
  if (name === 'findIndex' || name === 'filter')
    return mayBeMore && possible(least, bound)
      ? undefined
      : quantifiers.callback(made, mayBeMore, 'some');
  if (mayBeMore || program.arguments(made).length > 1) return undefined;
  return name === 'parts'
    ? about(r, program.operand(made, 0), { is: 'without', text: '/' })
    : about(r, program.operand(made, 1), {
        is: 'without',
        text: constants.template(program.argument(made, 0)),
      });
}

/** Whether a comparison shows that a list of rows is not empty. */
function isSome(
  { program, constants }: Resolution,
  subject: number,
  other: number,
  possible: Relation,
): boolean {
  const origin = program.origin(subject);
  const isSize = program.is(origin, Op.Member, /^(?:length|rowCount)$/);
  const bound = Number(constants.text(other) ?? Number.NaN);
  return isSize && bound <= 1 && !possible(0, bound);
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
  const isBytes = program.is(origin, Op.Call, 'byteLength');
  if (isBytes || program.is(origin, Op.Member, 'length')) {
    const limit = Number.isNaN(bound) && /max|limit/i.test(program.spelling(other)) ? 1 : bound;
    if (Number.isNaN(limit) || possible(LONG_TEXT, limit)) return undefined;
    return about(r, program.operand(origin, isBytes ? 2 : 0), { is: 'short' });
  }
  const guard = library.guards.get(origin);
  // `Count` gives 0 for a text that has none, and `IndexAny` gives -1.
  const least = guard?.test === 'includes' ? 1 : guard?.test === 'includes-any' ? 0 : undefined;
  if (guard && least !== undefined && r.language.hasRunes && !Number.isNaN(bound)) {
    const mayHave = [least, Math.max(least, bound), FAR].some((at) => possible(at, bound));
    return mayHave ? undefined : libraryTest(r, origin, guard, false);
  }
  if (guard?.test !== 'position' || Number.isNaN(bound)) return undefined;
  const [absent, atStart, later] = [-1, 0, FAR].map((position) => possible(position, bound));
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
  guards: Guards,
): Knowledge | undefined {
  const { program, constants } = r;
  const origin = program.origin(subject);
  const text = constants.template(other);
  if (program.is(origin, Op.Operator, 'typeof')) {
    const operand = program.operand(origin, 0);
    if (text === 'undefined') return guards.truth(operand, !equal);
    if (equal && SCALAR_TYPES.has(text)) return about(r, operand, { is: 'safe' });
    const isText = equal ? text === 'string' : text === 'object';
    if (isText) return about(r, operand, { is: 'string' });
    return text === (equal ? 'object' : 'string')
      ? about(r, operand, { is: 'no-string' })
      : undefined;
  }
  if (program.op(program.origin(other)) === Op.Literal) {
    if (text === 'true') return guards.truth(subject, equal);
    return equal || program.op(origin) !== Op.Parameter ? guards.truth(subject, !equal) : undefined;
  }
  const verdict = program.op(origin) === Op.Call ? vetting(r, origin, undefined) : undefined;
  // A part of a text that is compared with another text is how code without `startsWith` asks.
  const test: Test = equal
    ? { is: 'equal', text: program.isCall(origin) ? comparedText(r, other) : text }
    : { is: 'different', text };
  return all([verdict, about(r, subject, { ...test, against: other })]);
}
