import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { ofCharacters } from './characters.js';
import { elementsOf } from './cleaned-texts.js';
import type { Guards } from './guards.js';
import { all, any, rewrite, type Knowledge } from './knowledge.js';
import { needlesOf } from './needles.js';
import { ofSegments } from './segments.js';
import { about } from './subjects.js';

/** A longer loop does more than check its elements. */
const MAX_LOOP = 400;

/** Reads the tests that run on each element of a list. */
export class Quantifiers {
  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
  ) {}

  /** `parts.some(isBad)` being false, or `roots.some((root) => x.startsWith(root))` being true. */
  callback(site: number, outcome: boolean, test: 'some' | 'every'): Knowledge | undefined {
    const { program, heap } = this.r;
    const [fn] = heap.functionsAt(program.argument(site, 0));
    if (fn === undefined) return undefined;
    const shown = this.guards.helpers.shownBy(fn, outcome);
    if ((test === 'every') !== outcome) return this.guards.helpers.atCall(fn, shown, () => NONE);
    const [list, element] = [program.operand(site, 1), program.argument(fn, 0)];
    const spelled = ofCharacters(this.r, list, element, shown);
    if (spelled) return spelled;
    const [result = NONE, ...others] = program.returns(fn);
    const sought = others.length === 0 ? this.sought(list, element, result, outcome) : undefined;
    return all([
      this.guards.helpers.atCall(fn, all([shown, sought]), (at) => (at === element ? list : NONE)),
      ofSegments(this.r, list, element, shown),
    ]);
  }

  /** What a function shows about its argument by giving true, as the place `subject`. */
  accepted(predicate: number, subject: number): Knowledge | undefined {
    const { program, pointsTo, heap, places } = this.r;
    const [fn = NONE, other] = predicate === NONE ? [] : pointsTo.tokens(predicate);
    if (other !== undefined || fn === NONE || !heap.isFunction(fn)) return undefined;
    const element = program.argument(fn, 0);
    if (element === NONE) return undefined;
    return rewrite(this.guards.helpers.shownBy(fn, true), (place, check) =>
      place === places.of(element) && check.is !== 'no-string'
        ? { place: subject, check }
        : undefined,
    );
  }

  /** Python's `any(… for … in …)` and `all(…)`. */
  comprehension(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, places } = this.r;
    const name = program.spelling(site);
    if (outcome === undefined || (name !== 'any' && name !== 'all')) return undefined;
    const made = program.origin(program.argument(site, 0));
    const spread = program.operand(made, 0);
    const isOne = program.op(made) === Op.Array && program.arity(made) === 1;
    if (!isOne || program.op(spread) !== Op.Spread || spread < made) return undefined;
    const test = program.operand(program.operand(spread, 0), 0);
    const element = this.elementIn(made, spread);
    const shown = this.guards.truth(test, outcome);
    if ((name === 'all') !== outcome)
      return rewrite(shown, (place, check) =>
        places.root(place) < made && !check.via.includes('element') ? { place, check } : undefined,
      );
    // An `if` leaves elements out.
    if (element === NONE || program.guard(spread) !== program.guard(made)) return undefined;
    const sought = this.sought(program.operand(element, 0), element, test, outcome);
    return all([this.ofEach(element, shown), sought]);
  }

  /** What holds after a loop that leaves its function at the first bad element. */
  loop(closing: number): Knowledge | undefined {
    const { program } = this.r;
    const [opening = NONE, ...repeats] = program.operands(closing);
    const outer = program.guard(closing);
    if (opening === NONE || closing - opening > MAX_LOOP || repeats.includes(outer))
      return undefined;
    const element = this.elementIn(opening, closing);
    if (element === NONE || !this.seesAll(opening, closing, repeats)) return undefined;
    return this.ofEach(element, any(repeats.map((at) => this.guards.between(at, outer))));
  }

  /** Whether each test on the way round refuses by leaving the function, and none by a `break`. */
  private seesAll(opening: number, closing: number, repeats: readonly number[]): boolean {
    const { program, uses } = this.r;
    const exits: number[] = [];
    for (let at = opening; at < closing; at++) {
      const isExit = program.op(at) === Op.Throw || program.op(at) === Op.Return;
      if (isExit && program.owner(at) === program.owner(closing)) exits.push(at);
    }
    const round = new Set(repeats);
    for (const guard of round) {
      if (guard < opening) continue;
      round.add(program.guard(guard));
      if (program.op(guard) === Op.Either) for (const at of program.operands(guard)) round.add(at);
    }
    const isTest = (at: number): boolean => at > opening && program.isBranch(at);
    const leaves = (side: number): boolean => exits.some((exit) => program.isUnder(exit, side));
    return [...round]
      .filter(isTest)
      .flatMap((guard) => uses.of(program.operand(guard, 0)).filter(isTest))
      .every((side) => round.has(side) || leaves(side));
  }

  /** The node that stands for each element, in the first loop between two nodes. */
  private elementIn(from: number, to: number): number {
    const { program } = this.r;
    for (let at = from; at < to; at++) {
      if (program.isElement(at) && program.op(at - 1) === Op.Region) return at;
    }
    return NONE;
  }

  private ofEach(element: number, shown: Knowledge | undefined): Knowledge | undefined {
    const { program, places } = this.r;
    const list = program.operand(element, 0);
    const spelled = ofCharacters(this.r, list, element, shown);
    if (spelled) return spelled;
    const isBlockList = !needlesOf(this.r, element).includes(element);
    return all([
      rewrite(shown, (place, check) =>
        place === places.of(element) && check.of === undefined
          ? about(this.r, list, check, check.via, 2)
          : // A text has been tested for each element of a block-list.
            isBlockList && /^(?:without|unmatched)$/.test(check.is) && places.root(place) < element
            ? { place, check }
            : undefined,
      ),
      ofSegments(this.r, list, element, shown),
    ]);
  }

  /** `FORBIDDEN.some((bad) => name.includes(bad))` being false. */
  private sought(
    list: number,
    element: number,
    condition: number,
    outcome: boolean,
  ): Knowledge | undefined {
    const { program, library } = this.r;
    const test = program.origin(condition);
    const operator = program.op(test) === Op.Operator ? program.text(test) : undefined;
    if (operator === 'not') return this.sought(list, element, program.operand(test, 0), !outcome);
    const kind = operator === 'in' ? 'includes' : library.guards.get(test)?.test;
    const needle = operator === 'in' ? program.operand(test, 0) : program.argument(test, 0);
    if (outcome || program.origin(needle) !== element) return undefined;
    if (kind !== 'includes' && kind !== 'starts-with') return undefined;
    const is = kind === 'includes' ? 'without' : 'unprefixed';
    const subject = program.operand(test, 1);
    return all(elementsOf(this.r, list).map((text) => about(this.r, subject, { is, text })));
  }
}
