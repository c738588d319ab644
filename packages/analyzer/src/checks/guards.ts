import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { comparison } from './comparisons.js';
import {
  NEVER,
  all,
  any,
  checksIn,
  rewrite,
  size,
  type Applied,
  type Knowledge,
} from './knowledge.js';
import { libraryTest, membership } from './library-tests.js';
import { about } from './subjects.js';
import { TestedTexts } from './tested-texts.js';
import { vetting } from './vetting.js';

const MAX_DEPTH = 24;
const MAX_CHECKS = 200;
/** The fields in which a schema gives its verdict, each with its truth for a value that passed. */
const PASSED: ReadonlyMap<string, boolean> = new Map([
  ['success', true],
  ['error', false],
  ['issues', false],
]);

/** The checks along a chain of guards, innermost first, each with the places that it is about. */
export interface Known {
  knowledge: Knowledge;
  places: ReadonlySet<number>;
  hasSchema: boolean;
  outer: Known | undefined;
}

/** Reads conditions, and the functions that they call, as checks on places. */
export class Guards {
  private readonly chains: Map<number, Known | undefined> = new Map();
  private readonly truths: Map<number, Knowledge | undefined> = new Map();
  private readonly summaries: Map<string, Knowledge | undefined> = new Map();
  private readonly texts: TestedTexts;
  private depth: number = 0;

  constructor(
    private readonly r: Resolution,
    /** The calls that apply a schema. */
    private readonly parses: ReadonlyMap<number, Applied & { input: number }>,
  ) {
    this.texts = new TestedTexts(r);
  }

  /** Everything that holds at a node whose innermost guard is `guard`. */
  at(guard: number): Known | undefined {
    const unread: number[] = [];
    for (; guard !== NONE && !this.chains.has(guard); guard = this.r.program.guard(guard)) {
      unread.push(guard);
    }
    let known = this.chains.get(guard);
    for (const next of unread.reverse()) {
      const knowledge = this.own(next);
      const checks = checksIn(knowledge);
      const places = new Set(checks.map(({ place }) => place));
      const hasSchema = checks.some(({ check }) => check.is === 'vetted' && check.by !== undefined);
      if (knowledge) known = { knowledge, places, hasSchema, outer: known };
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
          if (this.parses.has(verdict))
            return PASSED.get(program.text(origin)) === outcome ? this.parsed(verdict) : undefined;
          return (
            this.verdict(verdict, program.name(origin), outcome) ??
            this.compared(program.text(origin) === 'length' ? origin : NONE)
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

  /** One of `values` had the outcome, each under its own guards up to `outer`. */
  private oneOf(
    values: readonly number[],
    outer: number,
    outcome: boolean | undefined,
  ): Knowledge | undefined {
    const { program } = this.r;
    const possible = values.filter((value) => this.mayGive(value, outcome));
    return any(
      possible.map((value) =>
        all([
          this.between(program.guard(value), outer),
          outcome === undefined ? undefined : this.truth(value, outcome),
        ]),
      ),
    );
  }

  private mayGive(value: number, outcome: boolean | undefined): boolean {
    const { program, constants } = this.r;
    const op = program.op(program.origin(value));
    if (outcome === undefined || op === Op.Read) return true;
    if (op === Op.New || (op === Op.Object && !this.r.language.hasPythonObjects)) return outcome;
    const text = constants.text(value);
    if (text !== undefined) return ['', '0', 'false', 'null'].includes(text) !== outcome;
    return outcome || op !== Op.Concat || constants.template(value).replaceAll(HOLE, '') === '';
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
        return all([
          comparison(this.r, node, outcome, (inner, result) => this.truth(inner, result)),
          this.compared(left, right),
          this.compared(right, left),
        ]);
    }
  }

  /** Without an outcome, the call is only known not to have thrown. */
  private call(site: number, outcome: boolean | undefined): Knowledge | undefined {
    const { program, calls, library } = this.r;
    if (program.op(site) !== Op.Call) return undefined;
    const parse = this.parses.get(site);
    if (parse) return parse.throws ? this.parsed(site) : undefined;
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
    if (!calls.targets.has(site)) return vetting(this.r, site, outcome);
    return this.ofCallees(site, (fn) => this.shownBy(fn, outcome));
  }

  private parsed(site: number): Knowledge | undefined {
    const by = this.parses.get(site);
    return by && { place: this.r.places.of(by.input), check: { is: 'vetted', by, via: [] } };
  }

  /** What a field of a call's result shows, as in `const { ok } = check(value)`. */
  private verdict(site: number, field: number, outcome: boolean): Knowledge | undefined {
    const { program, edges } = this.r;
    const written = (result: number): number | undefined => {
      const made = program.origin(result);
      const index =
        program.op(made) === Op.Array ? Number.parseInt(program.string(field), 10) : Number.NaN;
      if (index >= 0) return program.operand(made, index);
      const writes =
        program.op(made) === Op.Object ? edges.atPlace(made)?.visibleTo(field) : undefined;
      if (!writes?.every(({ site }) => program.op(site) === Op.Define)) return undefined;
      return writes.at(-1)?.from ?? NONE;
    };
    return this.ofCallees(site, (fn) => {
      const results = program.returns(fn);
      const values = results.map(written);
      if (values.includes(undefined))
        return this.isVerdict(fn, field) ? this.vetted(this.texts.inFunction(fn)) : undefined;
      // A field that is left out is false.
      const exits = results.map((result, at) => ({ result, value: values[at] ?? NONE }));
      return this.atExits(fn, exits, outcome);
    });
  }

  /** Whether the function, or one whose result it hands on, writes `false` in this field. */
  private isVerdict(fn: number, field: number): boolean {
    const { program, constants } = this.r;
    const values = program.returns(fn).flatMap((result) => constants.fieldValues(result, field));
    return values.some((value) => constants.text(value) === 'false');
  }

  /** A verdict that is compared with a code, or a list of complaints with its length. */
  private compared(side: number, other: number = NONE): Knowledge | undefined {
    const { program, constants } = this.r;
    const value = program.origin(side);
    const isLength = program.op(value) === Op.Member && program.text(value) === 'length';
    const site = isLength ? program.origin(program.operand(value, 0)) : value;
    return this.ofCallees(site, (fn) => {
      // One that sorts texts into several named kinds refuses none.
      const kinds = new Set(program.returns(fn).map((result) => constants.text(result)));
      if (kinds.size > 2 && /[a-z]/i.test(constants.text(other) ?? '')) return undefined;
      const isVerdict = program
        .returns(fn)
        .every((result) =>
          isLength
            ? program.op(program.origin(result)) === Op.Array &&
              program.arity(program.origin(result)) === 0
            : program.op(program.origin(result)) !== Op.Literal &&
              constants.text(result) !== undefined,
        );
      return isVerdict ? this.vetted(this.texts.inFunction(fn)) : undefined;
    });
  }

  private ofCallees(
    site: number,
    shown: (fn: number) => Knowledge | undefined,
  ): Knowledge | undefined {
    const { calls } = this.r;
    const parts: Knowledge[] = [];
    for (const { fn } of calls.targets.get(site)) {
      const part = this.atCall(fn, shown(fn), (parameter) => calls.argumentFor(site, parameter));
      if (!part) return undefined;
      parts.push(part);
    }
    return any(parts);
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
    return this.atCall(fn, this.shownBy(fn, outcome), (parameter) =>
      forAll && parameter === program.argument(fn, 0) ? program.operand(site, 1) : NONE,
    );
  }

  /** What a function's outcome shows about its own values. */
  private shownBy(fn: number, outcome: boolean | undefined): Knowledge | undefined {
    const key = `${fn} ${outcome}`;
    if (this.summaries.has(key) || this.depth > MAX_DEPTH) return this.summaries.get(key);
    this.summaries.set(key, undefined);
    const exits = this.r.program.returns(fn).map((result) => ({ result, value: result }));
    this.summaries.set(key, this.atExits(fn, exits, outcome));
    return this.summaries.get(key);
  }

  /**
   * What holds at the exits whose `value` may have the outcome. A test on the way to a refusal that
   * this leaves out, such as one in a loop, has vetted its text in a way that could not be read.
   */
  private atExits(
    fn: number,
    exits: readonly { result: number; value: number }[],
    outcome: boolean | undefined,
  ): Knowledge | undefined {
    const { program, bodies, places } = this.r;
    const passes = ({ value }: { value: number }): boolean =>
      value === NONE ? !outcome : this.mayGive(value, outcome);
    const passing = exits.filter(passes);
    const throws = [...bodies.of(fn)].filter((node) => program.op(node) === Op.Throw);
    if (exits.length === 0 && throws.length > 0) return this.isAbstract(fn) ? undefined : NEVER;
    const known = passing.map(({ result, value }) =>
      all([
        this.between(program.guard(result), program.guard(fn)),
        outcome === undefined || value === NONE ? undefined : this.truth(value, outcome),
      ]),
    );
    const shown = any(known);
    const refusals = [
      ...throws,
      ...exits.filter((exit) => !passes(exit)).map(({ result }) => result),
    ];
    const branches = refusals.flatMap((node) => this.texts.branchesOf(node));
    const verdicts = outcome === undefined ? [] : passing.map(({ value }) => value);
    const read = new Set(checksIn(shown).map(({ check }) => check));
    const unread = [...branches, ...verdicts].flatMap((condition) => {
      const texts = this.texts.in(condition, fn);
      if (texts.length === 0) return [];
      const [held = [], failed = []] = [true, false].map((way) =>
        checksIn(this.truth(condition, way)),
      );
      // A test that is read in full when it holds has nothing more to say when it fails.
      for (const { check } of outcome === false && verdicts.includes(condition) ? held : [])
        if (check.is !== 'vetted' || check.by) read.add(check);
      const earlier = known
        .filter((_, at) => (passing[at]?.result ?? NONE) < condition)
        .map(checksIn);
      return texts.filter((text) => {
        const isAbout = ({ place }: { place: number }): boolean => place === places.of(text);
        const isRead = [...held, ...failed].some((one) => isAbout(one) && read.has(one.check));
        // An exit that lets the text pass unseen makes the test optional.
        return !isRead && earlier.every((checks) => checks.some(isAbout));
      });
    });
    return all([shown, this.vetted(unread)]);
  }

  /** A method that only throws is there to be replaced. */
  private isAbstract(fn: number): boolean {
    const { program, pointsTo } = this.r;
    return (
      pointsTo.tokens(program.operand(fn, 0)).some((token) => program.op(token) === Op.This) &&
      !program
        .arguments(fn)
        .some((parameter) => this.r.uses.of(parameter).some((use) => program.op(use) === Op.Read))
    );
  }

  private vetted(texts: readonly number[]): Knowledge | undefined {
    const places = new Set(texts.map((text) => this.r.places.of(text)));
    return all([...places].map((place) => ({ place, check: { is: 'vetted', via: [] } })));
  }

  /** The same, with the parameters of `fn` replaced by what was passed. */
  private atCall(
    fn: number,
    shown: Knowledge | undefined,
    passed: (parameter: number) => number,
  ): Knowledge | undefined {
    const { program, places, constants } = this.r;
    return rewrite(shown, (place, check) => {
      if (check.is === 'vetted' && check.by) {
        // Each caller of a helper has its own schema.
        const schema = constants.definition(check.by.schema);
        if (program.op(schema) === Op.Parameter && program.owner(schema) === fn)
          check = { ...check, by: { ...check.by, schema: passed(schema) } };
      }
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
