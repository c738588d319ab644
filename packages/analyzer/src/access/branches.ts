import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { isSurelySet } from '../checks/errors.js';
import { Words } from '../map/access/words.js';
import type { Resolution } from '../resolve/resolution.js';

/** A `denial` says 401 or 403. */
type Refusal = 'denial' | 'error';

/** What the branches of a function show by themselves. */
export class Branches {
  constructor(private readonly r: Resolution) {}

  /** The guards of a function that test `request.method`, and do not hold for this method. */
  closedFor(fn: number, method: string = 'ALL'): readonly number[] {
    const { program } = this.r;
    if (method === 'ALL') return [];
    return this.methodTests(fn).filter((guard) => {
      const test = program.operand(guard, 0);
      const isEqual = program.text(program.operand(test, 1)).toUpperCase() === method;
      return (isEqual === (program.text(test) === '==')) !== (program.flag(guard) === Branch.True);
    });
  }

  /** How one side of a condition turns a request away, if it does. */
  refusalAt(condition: number, fn: number): Refusal | undefined {
    return this.refusalsIn(fn).get(condition);
  }

  mayRefuse(fn: number): boolean {
    return this.refusalsIn(fn).size > 0;
  }

  /** The whole condition that a test is a part of, if its function fails where that holds; or `NONE`. */
  refusalWith(test: number): number {
    const { program, uses } = this.r;
    let whole = test;
    for (let at = test; at !== NONE;) {
      whole = at;
      at = uses.of(whole).find((user) => program.is(user, Op.Operator, /^(?:and|or)$/)) ?? NONE;
    }
    return this.refusedWhere(program.owner(whole)).has(whole) ? whole : NONE;
  }

  /** The conditions of a function that make it fail where they hold. */
  private readonly refusedWhere = memoized((fn: number): ReadonlySet<number> => {
    const { program, bodies } = this.r;
    const guards = [...bodies.of(fn)]
      .filter((node) => this.fails(node) || this.isDenial(node))
      .map((node) => program.guard(node))
      .filter((guard) => program.isBranch(guard) && program.flag(guard) === Branch.True);
    return new Set(guards.map((guard) => program.operand(guard, 0)));
  });

  /** `if (!note.owner)`. */
  testsOwner(condition: number): boolean {
    const { program } = this.r;
    const tested = program.text(condition) === 'not' ? program.operand(condition, 0) : condition;
    return (
      program.op(tested) === Op.Member &&
      /^(?:owner|author|creator)(?:_?id)?$/i.test(program.text(tested))
    );
  }

  /** The conditions of the branches around a node in its function, innermost first. */
  conditionsOver(node: number): number[] {
    const { program } = this.r;
    const conditions: number[] = [];
    const fn = program.owner(node);
    for (let at = program.guard(node); program.owner(at) === fn; at = program.guard(at)) {
      if (program.isBranch(at)) conditions.push(program.operand(at, 0));
    }
    return conditions;
  }

  /** The condition that has one of two nodes of a function on each of its sides, or `NONE`. */
  splitOf(one: number, other: number): number {
    const { program } = this.r;
    let [a, b] = [program.guard(one), program.guard(other)];
    let [belowA, belowB] = [NONE, NONE];
    while (a !== b) {
      if (a > b) [belowA, a] = [a, program.guard(a)];
      else [belowB, b] = [b, program.guard(b)];
    }
    const condition = program.operand(belowA, 0);
    const isSplit =
      program.isBranch(belowA) &&
      program.isBranch(belowB) &&
      program.flag(belowA) !== program.flag(belowB);
    return isSplit && condition === program.operand(belowB, 0) ? condition : NONE;
  }

  private readonly methodTests = memoized((fn: number): readonly number[] => {
    const { program, bodies } = this.r;
    return [...bodies.of(fn)].filter((guard) => {
      if (!program.isBranch(guard)) return false;
      const test = program.operand(guard, 0);
      const [read = NONE, text = NONE] = program.operands(test);
      const member = program.origin(read);
      const isOfRequest =
        program.text(member) === 'method' &&
        Words.exchange.test(program.text(program.operand(member, 0)));
      return /^[!=]=$/.test(program.text(test)) && isOfRequest && program.op(text) === Op.String;
    });
  });

  private isDenial(node: number): boolean {
    const { program } = this.r;
    const op = program.op(node);
    const isNamed = op === Op.Number || op === Op.String || op === Op.Member || op === Op.Read;
    return (isNamed || op === Op.Global) && Words.denial.test(program.text(node).slice(0, 200));
  }

  /** It throws, or where errors are values it returns one or names a status that is one. */
  private fails(node: number): boolean {
    const { program, language } = this.r;
    const op = program.op(node);
    if (!language.returnsErrors || op === Op.Throw) return op === Op.Throw;
    if (op === Op.Member || op === Op.Number) return Words.failure.test(program.text(node));
    const last = program.operand(node, Math.max(program.arity(node) - 1, 0));
    return (
      op === Op.Return &&
      (/^[eE]rr/.test(program.spelling(last)) || program.isCall(last)) &&
      (/^Err[A-Z]/.test(program.text(last)) || isSurelySet(this.r, last))
    );
  }

  private readonly refusalsIn = memoized((fn: number): ReadonlyMap<number, Refusal> => {
    const { program, bodies } = this.r;
    const found = new Map<number, Refusal>();
    for (const node of bodies.of(fn)) {
      const ends = program.isCall(node) && Words.ends.test(program.spelling(node));
      const isDenial = this.isDenial(node);
      if (!ends && !isDenial && !this.fails(node)) continue;
      const [nearest = NONE, ...others] = this.conditionsOver(node);
      if (isDenial || !found.has(nearest)) found.set(nearest, isDenial ? 'denial' : 'error');
      // `if (isAdmin) return next()` may come before the test that leads to the denial.
      for (const one of isDenial ? others : []) if (!found.has(one)) found.set(one, 'error');
    }
    return found;
  });
}
