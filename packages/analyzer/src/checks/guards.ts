import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { comparison } from './comparisons.js';
import { FoundRecords } from './found-records.js';
import { Helpers } from './helpers.js';
import { Hurdles } from './hurdles.js';
import { all, any, indexed, size, type Applied, type Knowledge, type Shown } from './knowledge.js';
import { libraryTest, membership, numeric, suffix } from './library-tests.js';
import { Lookups } from './lookups.js';
import { Quantifiers } from './quantifiers.js';
import { about } from './subjects.js';
import { mayGive } from './verdicts.js';
import { vetting } from './vetting.js';

const MAX_DEPTH = 24;
const MAX_CHECKS = 200;
/** The fields in which a schema gives its verdict, each with its truth for a value that passed. */
const PASSED: ReadonlyMap<string, boolean> = new Map([
  ['success', true],
  ['error', false],
  ['issues', false],
]);

/** The checks that hold at a node, innermost first. */
export interface Known {
  shown: Shown;
  outer: Known | undefined;
}

/** Reads conditions as checks on places. */
export class Guards {
  private readonly chains: Map<number, Known | undefined> = new Map();
  private readonly truths: Map<number, Knowledge | undefined> = new Map();
  private readonly surroundings: Map<number, readonly Shown[]> = new Map();
  private readonly hurdles: Hurdles;
  readonly helpers: Helpers;
  readonly quantifiers: Quantifiers;
  readonly lookups: Lookups;
  readonly records: FoundRecords;
  private depth: number = 0;

  constructor(
    private readonly r: Resolution,
    /** The calls that apply a schema. */
    private readonly parses: ReadonlyMap<number, Applied & { input: number }>,
  ) {
    this.helpers = new Helpers(r, this);
    this.quantifiers = new Quantifiers(r, this);
    this.lookups = new Lookups(r);
    this.records = new FoundRecords(r, this.lookups);
    this.hurdles = new Hurdles(r, this);
  }

  get isTooDeep(): boolean {
    return this.depth > MAX_DEPTH;
  }

  /** Everything that holds at a node. */
  at(node: number): Known | undefined {
    let known = this.chain(this.r.program.guard(node));
    for (const shown of this.around(this.r.program.owner(node))) known = { shown, outer: known };
    for (const { shown } of this.hurdles.before(node)) known = { shown, outer: known };
    return known;
  }

  /** What the code around a function has got past before it runs. */
  private around(fn: number): readonly Shown[] {
    const { program } = this.r;
    const outer = program.owner(fn);
    if (program.owner(outer) === NONE) return [];
    let shown = this.surroundings.get(fn);
    if (shown) return shown;
    const staged = this.helpers.beforeStage(fn);
    const passed = this.hurdles.before(fn).map((hurdle) => hurdle.shown);
    shown = [...this.around(outer), ...passed, ...(staged ? [indexed(staged)] : [])];
    this.surroundings.set(fn, shown);
    return shown;
  }

  /** What the loops and look-ups that its function has got past show at a node. */
  passedBefore(node: number): (Knowledge | undefined)[] {
    return this.hurdles.before(node).map(({ shown }) => shown.knowledge());
  }

  private chain(guard: number): Known | undefined {
    const unread: number[] = [];
    for (; guard !== NONE && !this.chains.has(guard); guard = this.r.program.guard(guard)) {
      unread.push(guard);
    }
    let known = this.chains.get(guard);
    for (const next of unread.reverse()) {
      const knowledge = this.own(next);
      if (knowledge) known = { shown: indexed(knowledge), outer: known };
      this.chains.set(next, known);
    }
    return known;
  }

  /** What the guards from `inner` up to `outer` show. */
  between(inner: number, outer: number): Knowledge | undefined {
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
        if (program.flag(guard) === Branch.Completed && !this.hasTellingCall(guard))
          return undefined;
        return any(program.operands(guard).map((at) => this.between(at, program.guard(guard))));
      }
      const condition = program.operand(guard, 0);
      const branch = program.flag(guard);
      return branch === Branch.Completed
        ? this.call(program.origin(condition), undefined)
        : this.truth(condition, branch === Branch.True);
    });
  }

  /** Whether a call on either side of a test shows anything by returning. */
  private hasTellingCall(either: number): boolean {
    const { program } = this.r;
    return program.operands(either).some((last) => {
      for (
        let at = last;
        at > program.guard(either) && program.flag(at) === Branch.Completed;
        at = program.guard(at)
      ) {
        if (this.own(at)) return true;
      }
      return false;
    });
  }

  /** Reads what a node shows only once, and within the limits on depth and size. */
  remember(
    node: number,
    outcome: boolean | undefined,
    read: () => Knowledge | undefined,
  ): Knowledge | undefined {
    const key = node * 3 + Number(outcome ?? 2);
    if (this.truths.has(key) || this.isTooDeep) return this.truths.get(key);
    this.truths.set(key, undefined);
    this.depth++;
    const knowledge = read();
    this.depth--;
    this.truths.set(key, size(knowledge) > MAX_CHECKS ? undefined : knowledge);
    return this.truths.get(key);
  }

  /** What it shows that a value is true, or false. */
  truth(node: number, outcome: boolean): Knowledge | undefined {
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
          if (program.resultPosition(origin) > 0) return this.laterResult(origin, outcome);
          if (!outcome && /^(?:netloc|scheme)$/.test(program.text(origin))) {
            return about(this.r, origin, { is: 'equal', text: '' });
          }
          // `const { ok } = check(value)`
          const verdict = program.origin(program.operand(origin, 0));
          if (this.parses.has(verdict))
            return PASSED.get(program.text(origin)) === outcome ? this.parsed(verdict) : undefined;
          return (
            this.lookups.rows(origin, outcome) ??
            (outcome ? undefined : this.records.errorOf(origin)) ??
            this.helpers.verdict(verdict, program.name(origin), outcome) ??
            this.helpers.compared(program.text(origin) === 'length' ? origin : NONE)
          );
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

  /** The `err` or the `ok` of `value, err := call(…)`. */
  private laterResult(member: number, outcome: boolean): Knowledge | undefined {
    const { program, calls, library } = this.r;
    const site = program.operand(member, 0);
    if (calls.targets.has(site)) {
      const shown = this.helpers.call(site, outcome, program.resultPosition(member));
      return all([shown, outcome ? undefined : this.records.after(site)]);
    }
    // A library's search says `ok`, and any other call fails with an error.
    const test = library.guards.get(site)?.test ?? '';
    if (/^(?:includes|has|starts-with|ends-with)$/.test(test)) return this.call(site, outcome);
    return outcome ? undefined : this.call(site, undefined);
  }

  /** One of `values` had the outcome, each under its own guards up to `outer`. */
  private oneOf(
    values: readonly number[],
    outer: number,
    outcome: boolean | undefined,
  ): Knowledge | undefined {
    const { program } = this.r;
    const possible = values.filter((value) => mayGive(this.r, value, outcome));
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
        const second = this.truth(right, outcome);
        // `ok = ok || test(item)` in a loop, where `ok` starts as false.
        const earlier =
          program.op(program.origin(left)) === Op.Read
            ? program.operands(program.origin(left))
            : [];
        const isGathered =
          earlier.length > 0 &&
          earlier.every((at) => program.origin(at) === node || !mayGive(this.r, at, outcome));
        if (!both && isGathered) return second;
        const first = this.truth(left, outcome);
        return both
          ? all([first, second])
          : any([first, all([this.truth(left, !outcome), second])]);
      }
      case 'in':
        return membership(this.r, right, left, outcome);
      case 'instanceof':
        // Python's may name `str` among several classes.
        return outcome && !this.r.language.hasPythonObjects
          ? about(this.r, left, { is: 'no-string' })
          : undefined;
      case 'complement': {
        const guard = library.guards.get(program.origin(left));
        return guard && libraryTest(this.r, program.origin(left), guard, outcome);
      }
      default:
        return all([
          comparison(this.r, this, node, outcome),
          this.helpers.compared(left, right),
          this.helpers.compared(right, left),
        ]);
    }
  }

  /** Without an outcome, the call is only known not to have thrown. */
  private call(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, calls, library } = this.r;
    if (program.op(site) !== Op.Call) return undefined;
    const parse = this.parses.get(site);
    if (parse) return parse.throws || (parse.isForm && outcome) ? this.parsed(site) : undefined;
    const first = program.argument(site, 0);
    const hasBody = calls.targets.get(site).some((call) => !this.r.ownRows.describes(call));
    const guard = hasBody ? undefined : library.guards.get(site);
    if (guard?.test === 'asserts') return first === NONE ? undefined : this.truth(first, true);
    if (guard?.test === 'some' || guard?.test === 'every') {
      return outcome === undefined
        ? undefined
        : this.quantifiers.callback(site, outcome, guard.test);
    }
    if (guard?.test === 'position') return undefined;
    if (guard) {
      // Such a test that is a statement of its own fails by throwing.
      const result = outcome ?? (/^(?:safe|within|vets)$/.test(guard.test) || undefined);
      return result === undefined ? undefined : libraryTest(this.r, site, guard, result);
    }
    // A promise is true whatever it will give, and its failure stops no one who does not wait.
    const isUnawaited = program.flag(site) & (Flag.Tested | Flag.Discarded);
    if (
      isUnawaited &&
      hasBody &&
      calls.targets.get(site).every(({ fn }) => program.flag(fn) & Flag.Async)
    )
      return undefined;
    if (calls.targets.has(site))
      return all([
        this.helpers.call(site, outcome) ?? this.lookups.forwarded(site, outcome),
        outcome === false && this.r.language.returnsErrors ? this.records.after(site) : undefined,
      ]);
    return (
      (outcome === false && this.r.language.returnsErrors
        ? this.records.afterRead(site)
        : undefined) ??
      this.lookups.call(site, outcome) ??
      this.quantifiers.comprehension(site, outcome) ??
      suffix(this.r, site, outcome) ??
      numeric(this.r, site, outcome) ??
      vetting(this.r, site, outcome)
    );
  }

  private parsed(site: number): Knowledge | undefined {
    const by = this.parses.get(site);
    return by && { place: this.r.places.of(by.input), check: { is: 'vetted', by, via: [] } };
  }
}
