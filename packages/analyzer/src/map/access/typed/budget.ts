import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../../../resolve/resolution.js';
import { withCallers } from '../../relevance.js';
import type { Caller } from '../request.js';
import { Names } from './words.js';

const MAX_DISTANCE = 3;

/** The steps of a call: one that is beside the point, one that may matter, and one that may refuse. */
export const Steps = { None: 0, Few: 120, Some: 700, Many: 6000 } as const;

/** The functions that hold one of these names, and those that call them. */
function naming(r: Resolution, words: RegExp): Set<number> {
  const { program } = r;
  const holds = memoized((text: string) => words.test(text));
  const owners = program
    .nodes(Op.Member, Op.Read, Op.Number)
    .filter((node) => holds(program.text(node)))
    .map((node) => program.owner(node))
    .filter((fn) => program.owner(fn) !== NONE);
  return withCallers(r, owners, MAX_DISTANCE);
}

/** Which functions are worth following, and what the requests so far have shown of their cost. */
export class Budget {
  /** For each kind of caller and each function that did not end, the most steps that it was given. */
  readonly spent: (who: Caller) => Map<number, number> = memoized(
    (_: Caller) => new Map<number, number>(),
  );
  /** Those of them that had looked at the caller by then. */
  readonly finders: Set<number> = new Set();
  /** The functions that may deny a request, and those that may do so or ask for a right. */
  readonly deniers: ReadonlySet<number>;
  readonly askers: ReadonlySet<number>;

  constructor(r: Resolution) {
    this.deniers = naming(r, Names.denial);
    this.askers = new Set([
      ...this.deniers,
      ...naming(r, new RegExp(`${Names.right.source}|^Enforce`, 'i')),
    ]);
  }
}
