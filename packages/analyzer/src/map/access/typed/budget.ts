import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../../../resolve/resolution.js';
import { withCallers } from '../../relevance.js';
import { Names } from './words.js';

const MAX_DISTANCE = 3;

/** The steps of a call: one that is beside the point, one that may matter, and one that may refuse. */
export const Steps = { None: 0, Few: 120, Some: 700, Many: 6000 } as const;

/** The functions that name a denial, and those that call them. */
export function deniersOf(r: Resolution): Set<number> {
  const { program } = r;
  const denies = memoized((text: string) => Names.denial.test(text));
  const owners = program
    .nodes(Op.Member, Op.Read, Op.Number)
    .filter((node) => denies(program.text(node)))
    .map((node) => program.owner(node))
    .filter((fn) => program.owner(fn) !== NONE);
  return withCallers(r, owners, MAX_DISTANCE);
}

/** What the requests of one kind of caller have shown of each function's cost. */
export class Budget {
  /** For each function that did not end, the most steps that it was given. */
  readonly spent: Map<number, number> = new Map();
  /** Those of them that had looked at the caller by then. */
  readonly finders: Set<number> = new Set();

  constructor(readonly deniers: ReadonlySet<number>) {}
}
