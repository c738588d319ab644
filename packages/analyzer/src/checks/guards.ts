import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { comparison } from './comparisons.js';
import { all, any, rewrite, size, type Knowledge } from './knowledge.js';
import { libraryTest, membership } from './library-tests.js';
import { about } from './subjects.js';
import { vetting } from './vetting.js';

const MAX_DEPTH = 24;
const MAX_CHECKS = 200;

/** The checks along a chain of guards, innermost first, each with the places that it is about. */
export interface Known {
  knowledge: Knowledge;
  places: ReadonlySet<number>;
  outer: Known | undefined;
}

/** Reads conditions, and the functions that they call, as checks on places. */
export class Guards {
  private readonly chains: Map<number, Known | undefined> = new Map();
  private readonly truths: Map<number, Knowledge | undefined> = new Map();
  private depth: number = 0;

  constructor(private readonly r: Resolution) {}

  /** Everything that holds at a node whose innermost guard is `guard`. */
  at(guard: number): Known | undefined {
    const unread: number[] = [];
    for (; guard !== NONE && !this.chains.has(guard); guard = this.r.program.guard(guard)) {
      unread.push(guard);
    }
    let known = this.chains.get(guard);
    for (const next of unread.reverse()) {
      const knowledge = this.own(next);
      const places = new Set<number>();
      rewrite(knowledge, (place) => void places.add(place));
      if (knowledge) known = { knowledge, places, outer: known };
      this.chains.set(next, known);
    }
    return known;
  }

  private between(inner: number, outer: number): Knowledge | undefined {
    const parts: (Knowledge | undefined)[] = [];
    for (let at = inner; at > outer && parts.length < MAX_CHECKS; at = this.r.program.guard(at)) {
      parts.push(this.own(at));
    }
    return all(parts);
  }

  private own(guard: number): Knowledge | undefined {
    const { program } = this.r;
    return this.remember(guard, true, () => {
      if (program.op(guard) === Op.Either) {
        return any(program.operands(guard).map((at) => this.between(at, program.guard(guard))));
      }
      const condition = program.operand(guard, 0);
      const branch = program.flag(guard);
      return branch === Branch.Completed
        ? this.call(program.origin(condition), undefined)
        : this.truth(condition, branch === Branch.True);
    });
  }

  private remember(
    node: number,
    outcome: boolean,
    read: () => Knowledge | undefined,
  ): Knowledge | undefined {
    const key = node * 2 + Number(outcome);
    if (this.truths.has(key) || this.depth > MAX_DEPTH) return this.truths.get(key);
    this.truths.set(key, undefined);
    this.depth++;
    const knowledge = read();
    this.depth--;
    this.truths.set(key, size(knowledge) > MAX_CHECKS ? undefined : knowledge);
    return this.truths.get(key);
  }

  private truth(node: number, outcome: boolean): Knowledge | undefined {
    const { program, places, constants } = this.r;
    const made = constants.definition(node);
    const origin = program.owner(made) === program.owner(node) ? made : program.origin(node);
    // A false value carries no text.
    const empty: Knowledge | undefined = outcome
      ? undefined
      : { place: places.of(node), check: { is: 'safe', via: [] } };
    const shown = this.remember(origin, outcome, () => {
      switch (program.op(origin)) {
        case Op.Operator:
          return this.operator(origin, outcome);
        case Op.Call:
          return this.call(origin, outcome);
        case Op.Member: {
          if (!outcome && /^(?:netloc|scheme)$/.test(program.text(origin))) {
            return about(this.r, origin, { is: 'equal', text: '' });
          }
          // `const { ok } = check(value)`
          const verdict = program.origin(program.operand(origin, 0));
          return outcome && this.r.calls.targets.has(verdict)
            ? vetting(this.r, verdict, undefined)
            : undefined;
        }
        case Op.Index:
          return membership(
            this.r,
            program.operand(origin, 0),
            program.operand(origin, 1),
            outcome,
          );
        case Op.Read:
          return this.oneOf(program.operands(origin), program.guard(origin), outcome);
        default:
          return undefined;
      }
    });
    return all([empty, shown]);
  }

  /** One of `values` had the outcome, each under its own guards up to `outer`. */
  private oneOf(
    values: readonly number[],
    outer: number,
    outcome: boolean | undefined,
  ): Knowledge | undefined {
    const { program, constants } = this.r;
    const possible = values.filter((value) => {
      const text =
        program.op(program.origin(value)) === Op.Read ? undefined : constants.text(value);
      if (text === undefined || outcome === undefined) return true;
      return ['', '0', 'false', 'null'].includes(text) !== outcome;
    });
    return any(
      possible.map((value) =>
        all([
          this.between(program.guard(value), outer),
          outcome === undefined ? undefined : this.truth(value, outcome),
        ]),
      ),
    );
  }

  private operator(node: number, outcome: boolean): Knowledge | undefined {
    const { program, library } = this.r;
    const [left = NONE, right = NONE] = program.operands(node);
    const operator = program.text(node);
    switch (operator) {
      case 'not':
        return this.truth(left, !outcome);
      case 'and':
      case 'or': {
        const both = (operator === 'and') === outcome;
        const first = this.truth(left, outcome);
        const second = this.truth(right, outcome);
        return both
          ? all([first, second])
          : any([first, all([this.truth(left, !outcome), second])]);
      }
      case 'in':
        return membership(this.r, right, left, outcome);
      case 'complement': {
        const guard = library.guards.get(program.origin(left));
        return guard && libraryTest(this.r, program.origin(left), guard, outcome);
      }
      default:
        return comparison(this.r, node, outcome, (inner, result) => this.truth(inner, result));
    }
  }

  /** Without an outcome, the call is only known not to have thrown. */
  private call(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, calls, library } = this.r;
    if (program.op(site) !== Op.Call) return undefined;
    const first = program.argument(site, 0);
    const hasBody = calls.targets.get(site).some((call) => !this.r.ownRows.describes(call));
    const guard = hasBody ? undefined : library.guards.get(site);
    if (guard?.test === 'asserts') return first === NONE ? undefined : this.truth(first, true);
    if (guard?.test === 'some' || guard?.test === 'every') {
      return outcome === undefined ? undefined : this.quantified(site, outcome, guard.test);
    }
    if (guard?.test === 'position') return undefined;
    if (guard) {
      // Such a test that is a statement of its own fails by throwing.
      const result = outcome ?? (guard.test === 'safe' || guard.test === 'within' || undefined);
      return result === undefined ? undefined : libraryTest(this.r, site, guard, result);
    }
    const targets = calls.targets.get(site);
    const read = any(
      targets.map(({ fn }) =>
        this.summary(fn, outcome, (parameter) => calls.argumentFor(site, parameter)),
      ),
    );
    // A predicate of one expression has been read in full.
    const isRead =
      read && targets.every(({ fn }) => program.returns(fn).length === 1) && outcome !== undefined;
    return isRead ? read : all([read, vetting(this.r, site, outcome)]);
  }

  /** `parts.some(isBad)` being false, or `roots.some((root) => x.startsWith(root))` being true. */
  private quantified(
    site: number,
    outcome: boolean,
    test: 'some' | 'every',
  ): Knowledge | undefined {
    const { program, pointsTo, heap } = this.r;
    const forAll = (test === 'every') === outcome;
    const [fn] = pointsTo.tokens(program.argument(site, 0)).filter((at) => heap.isFunction(at));
    if (fn === undefined) return undefined;
    return this.summary(fn, outcome, (parameter) =>
      forAll && parameter === program.argument(fn, 0) ? program.operand(site, 1) : NONE,
    );
  }

  /** What a function's outcome shows, with its parameters replaced by what was passed. */
  private summary(
    fn: number,
    outcome: boolean | undefined,
    passed: (parameter: number) => number,
  ): Knowledge | undefined {
    const { program, places } = this.r;
    const shown = this.oneOf(program.returns(fn), program.guard(fn), outcome);
    return rewrite(shown, (place, check) => {
      const root = places.root(place);
      if (root === NONE || !program.isInside(root, fn)) return { place, check };
      const isParameter = program.op(root) === Op.Parameter && program.owner(root) === fn;
      const value = isParameter ? passed(root) : NONE;
      if (value === NONE) return undefined;
      if (place === root) return about(this.r, value, check, check.via, 2);
      return { place: places.rebase(place, places.of(value)), check };
    });
  }
}
