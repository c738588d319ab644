import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Guards } from './guards.js';
import {
  NEVER,
  all,
  any,
  checksIn,
  isLoose,
  isUnread,
  refusesHosts,
  rewrite,
  withoutUnread,
  type Check,
  type Knowledge,
} from './knowledge.js';
import { screenOf } from './screens.js';
import { about } from './subjects.js';
import { TestedTexts } from './tested-texts.js';
import { mayGive, testedIn } from './verdicts.js';

const MAX_STAGES = 12;

/** Reads the repository's own predicates and raising helpers as checks on their arguments. */
export class Helpers {
  private readonly summaries: Map<string, Knowledge | undefined> = new Map();
  private readonly texts: TestedTexts;

  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
  ) {
    this.texts = new TestedTexts(r);
  }

  /** Without an outcome, the call is only known not to have thrown. `position` picks one of its results. */
  call(site: number, outcome: boolean | undefined, position: number = 0): Knowledge | undefined {
    return this.ofCallees(site, (fn) => this.shownBy(fn, outcome, position));
  }

  /** What a field of a call's result shows, as in `const { ok } = check(value)`. */
  verdict(site: number, field: number, outcome: boolean): Knowledge | undefined {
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
        return this.isVerdict(fn, field)
          ? this.orScreened(fn, this.vetted(this.texts.inFunction(fn)))
          : undefined;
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
  compared(side: number, other: number = NONE): Knowledge | undefined {
    const { program, constants } = this.r;
    const value = program.origin(side);
    const isLength = program.is(value, Op.Member, 'length');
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
      return isVerdict ? this.orScreened(fn, this.vetted(this.texts.inFunction(fn))) : undefined;
    });
  }

  private ofCallees(
    site: number,
    shown: (fn: number) => Knowledge | undefined,
  ): Knowledge | undefined {
    const { program, calls } = this.r;
    const parts: Knowledge[] = [];
    for (const { fn } of calls.targets.get(site)) {
      const part = this.atCall(fn, shown(fn), (parameter) =>
        program.op(parameter) === Op.This
          ? program.operand(site, 1)
          : calls.argumentFor(site, parameter),
      );
      if (!part) return undefined;
      parts.push(part);
    }
    return any(parts);
  }

  /** What a function's outcome shows about its own values. */
  shownBy(fn: number, outcome: boolean | undefined, position: number = 0): Knowledge | undefined {
    const key = `${fn} ${outcome} ${position}`;
    if (this.summaries.has(key) || this.guards.isTooDeep) return this.summaries.get(key);
    this.summaries.set(key, undefined);
    const exits = this.r.program.returns(fn, position).map((result) => ({ result, value: result }));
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
      value === NONE ? !outcome : mayGive(this.r, value, outcome);
    const passing = exits.filter(passes);
    const throws = [...bodies.of(fn)].filter((node) => program.op(node) === Op.Throw);
    if (exits.length === 0 && throws.length > 0) return this.isAbstract(fn) ? undefined : NEVER;
    const known = passing.map(({ result, value }) =>
      all([
        this.guards.between(program.guard(result), program.guard(fn)),
        ...this.guards.passedBefore(result),
        outcome === undefined
          ? this.handedOn(value)
          : value === NONE
            ? undefined
            : this.guards.truth(value, outcome),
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
        checksIn(this.guards.truth(condition, way)),
      );
      // A test that is read in full when it holds has nothing more to say when it fails.
      for (const { check } of outcome === false && verdicts.includes(condition) ? held : [])
        if (check.is === 'vetted' ? check.by : !isLoose(check)) read.add(check);
      const earlier = known
        .filter((_, at) => (passing[at]?.result ?? NONE) < condition)
        .map(checksIn);
      return texts.filter((text) => {
        const isAbout = ({ place }: { place: number }): boolean => place === places.of(text);
        const own = [...held, ...failed].filter((one) => isAbout(one) && read.has(one.check));
        const isRead =
          own.some(({ check }) => !isLoose(check)) ||
          (own.length > 0 && this.isReadInFull(condition, fn, read));
        // An exit that lets the text pass unseen makes the test optional.
        return !isRead && earlier.every((checks) => checks.some(isAbout));
      });
    });
    return this.orScreened(fn, all([shown, this.vetted(unread)]));
  }

  /** What a value shows by being there: the result of a helper that may throw, or of a promise's stages. */
  handedOn(value: number, stages: number = 0): Knowledge | undefined {
    const { program, calls } = this.r;
    const site = program.origin(value);
    if (calls.targets.has(site)) return withoutUnread(this.call(site, undefined));
    // A second callback catches the failure, as `catch` does.
    const isStage = program.is(site, Op.Call, 'then') && program.arguments(site).length <= 1;
    if (!isStage || stages > MAX_STAGES) return undefined;
    const fn = program.origin(program.argument(site, 0));
    const shown = program.op(fn) === Op.Function ? this.shownBy(fn, undefined) : undefined;
    return all([
      withoutUnread(this.atCall(fn, shown, () => NONE)),
      this.handedOn(program.operand(site, 1), stages + 1),
    ]);
  }

  /** What holds in the callback of a `then`, since no earlier stage has failed. */
  beforeStage(fn: number): Knowledge | undefined {
    const { program, uses } = this.r;
    const [site = NONE, other] = uses.of(fn);
    const isStage =
      other === undefined && program.is(site, Op.Call, 'then') && program.argument(site, 0) === fn;
    return isStage ? this.handedOn(program.operand(site, 1)) : undefined;
  }

  /** In a block-list of hosts, the tests that could not be read only refuse more of them. */
  private orScreened(fn: number, shown: Knowledge | undefined): Knowledge | undefined {
    const { program, places } = this.r;
    const isOpen = (check: Check): boolean => isUnread(check) || refusesHosts(check);
    const unread = checksIn(shown).filter(({ check }) => isOpen(check));
    const given = new Set(
      unread
        .map(({ place }) => place)
        .filter((place) => program.op(places.root(place)) === Op.Parameter),
    );
    const screen = given.size === 1 ? screenOf(this.r, fn) : undefined;
    if (!screen) return shown;
    return rewrite(shown, (place, check) => ({
      place,
      check: isOpen(check) ? { ...screen, via: check.via, of: check.of } : check,
    }));
  }

  /** Whether each part of a condition that looks at a text has shown one of the checks in `read`. */
  private isReadInFull(condition: number, fn: number, read: ReadonlySet<Check>): boolean {
    const isRead = (part: number): boolean =>
      [true, false].some((way) =>
        checksIn(this.guards.truth(part, way)).some(
          ({ check }) => check.is !== 'safe' && read.has(check),
        ),
      );
    return testedIn(this.r.program, condition).every(
      (part) => isRead(part) || this.texts.in(part, fn).length === 0,
    );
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
  atCall(
    fn: number,
    shown: Knowledge | undefined,
    passed: (parameter: number) => number,
  ): Knowledge | undefined {
    const { program, places, constants } = this.r;
    return rewrite(shown, (place, check) => {
      if (check.is === 'vetted' && check.by) {
        // Each caller of a helper has its own schema.
        const schema = constants.definition(check.by.schema);
        if (program.isParameterOf(schema, fn))
          check = { ...check, by: { ...check.by, schema: passed(schema) } };
      }
      const root = places.root(place);
      if (root === NONE || !program.isInside(root, fn)) return { place, check };
      const isReceiver = this.r.language.isTyped && root === program.operand(fn, 0);
      const value = isReceiver || program.isParameterOf(root, fn) ? passed(root) : NONE;
      if (value === NONE) return undefined;
      if (place === root) return about(this.r, value, check, check.via, 2);
      return { place: places.rebase(place, places.of(value)), check };
    });
  }
}
