import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Input } from '../resolve/call-graph.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

const MAX_PARTS = 12;
const STARTS_SQL = /^\s*(?:select|insert|replace|update)\s/i;
const RUNS_PREPARED = /^(?:run|get|all|iterate|bind)$/;
const ONLY_SHOWS = /^(?:print|text|debug|info|log)$/;

/** The SQL that a call runs. */
export interface Statement {
  text: string;
  /** The value behind the how-manieth `HOLE` of the text. */
  hole(at: number): number;
  /** What is bound to a parameter, by its position or its name. */
  bound(parameter: string): Input;
}

/** The values that the holes of a text stand for, in order. */
function holesOf(r: Resolution, node: number, depth: number = 0): number[] {
  const at = r.constants.definition(node);
  if (r.program.op(at) === Op.Concat && depth < MAX_PARTS)
    return r.program.operands(at).flatMap((part) => holesOf(r, part, depth + 1));
  return r.constants
    .template(node)
    .split(HOLE)
    .slice(1)
    .map(() => node);
}

/** A call's first argument, also inside SQLAlchemy's `text()`, or the statement that was prepared for it. */
export function statementAt(r: Resolution, call: number): Statement | undefined {
  const { program, constants, language } = r;
  const name = program.spelling(call);
  const maker = RUNS_PREPARED.test(name) ? constants.definition(program.operand(call, 1)) : NONE;
  const isPrepared = program.isCall(maker) && /^(?:prepare|query)$/.test(program.spelling(maker));
  const first = program.argument(isPrepared ? maker : call, 0);
  if (first === NONE || ONLY_SHOWS.test(name)) return undefined;
  const made = program.origin(first);
  const isWrapped = program.isCall(made) && program.spelling(made) === 'text';
  const node = isWrapped ? program.argument(made, 0) : first;
  // A tagged template has the list of its texts first. In Python, a list holds the statement's lines.
  const isTag = program.op(node) === Op.Array && !language.hasPythonObjects;
  const parts = program.op(node) === Op.Array ? program.operands(node) : [node];
  if (!STARTS_SQL.test(constants.template(parts[0] ?? NONE))) return undefined;
  const text = parts.map((part) => constants.template(part)).join(isTag ? '?' : ' ');
  const given = program.arguments(call).slice(isPrepared ? 0 : 1);
  const isList = program.op(constants.definition(given[0] ?? NONE)) === Op.Array;
  // asyncpg takes each parameter as an argument of its own, and so does a prepared statement.
  const isSpread =
    isTag ||
    (language.hasPythonObjects ? given.length > 1 || text.includes('$1') : isPrepared && !isList);
  return {
    text,
    hole: (at) => (isTag ? [node] : parts).flatMap((part) => holesOf(r, part))[at] ?? NONE,
    bound: (parameter) =>
      isSpread && /^\d/.test(parameter)
        ? { node: given[Number(parameter)] ?? NONE, steps: [] }
        : {
            node: given[0] ?? program.keywords(call),
            steps: [...(name === 'executemany' ? [Step.Element] : []), program.intern(parameter)],
          },
  };
}
