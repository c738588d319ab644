import { NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import { expressionOf, type Expression } from './expressions.js';
import type { Guards } from './guards.js';
import { all, any, rewrite, type Knowledge } from './knowledge.js';

const MAX_CALLERS = 8;
const MAX_DEPTH = 2;
const MAX_PASSED = 200;

/** Finds the checks of an expression that is written once in a test and again where it is used. */
export class Repeats {
  private readonly known: Map<number, Knowledge | undefined> = new Map();

  /** What it finds is said of the place `subject`. */
  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
    private readonly subject: number,
  ) {}

  at(node: number, { base, steps }: Expression): Knowledge | undefined {
    return remember(this.known, node, () => this.before(node, this.r.places.of(base), steps, 0));
  }

  private before(node: number, place: number, steps: string, depth: number): Knowledge | undefined {
    const parts: (Knowledge | undefined)[] = [];
    let known = this.guards.at(node);
    for (let passed = 0; known && passed < MAX_PASSED; known = known.outer, passed++) {
      if (!known.shown.places.has(place)) continue;
      parts.push(
        rewrite(known.shown.knowledge(), (at, check) =>
          at === place && check.of === steps
            ? { place: this.subject, check: { ...check, of: undefined } }
            : undefined,
        ),
      );
    }
    return all([...parts, depth < MAX_DEPTH ? this.atCallers(place, steps, depth) : undefined]);
  }

  /** What every caller has checked, where the expression is one of a parameter. */
  private atCallers(place: number, steps: string, depth: number): Knowledge | undefined {
    const { program, places, calls, exported, entrances } = this.r;
    const root = places.root(place);
    const fn = program.owner(root);
    if (program.op(root) !== Op.Parameter || exported.has(fn) || entrances.runs(fn))
      return undefined;
    const callers = calls.callers.get(fn);
    if (callers.length > MAX_CALLERS) return undefined;
    const parts: Knowledge[] = [];
    for (const { site, kind } of callers) {
      const value = kind === 'callback' ? NONE : calls.argumentFor(site, root);
      if (value === NONE) return undefined;
      if (this.r.constants.text(value) !== undefined) continue;
      const made = place === root ? expressionOf(this.r, value) : undefined;
      const given = made ? places.of(made.base) : places.rebase(place, places.of(value));
      const part = this.before(site, given, (made?.steps ?? '') + steps, depth + 1);
      if (!part) return undefined;
      parts.push(part);
    }
    return any(parts);
  }
}
