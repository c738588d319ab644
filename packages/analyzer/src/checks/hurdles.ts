import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Guards } from './guards.js';
import { indexed, withoutUnread, type Knowledge, type Shown } from './knowledge.js';
import { libraryTest } from './library-tests.js';
import { RESOLVES, screenOf } from './screens.js';
import { about } from './subjects.js';

/** Leaving one out can add a flow, but never hide one. */
const MAX_HURDLES = 32;

interface Hurdle {
  node: number;
  /** What it shows holds for the later nodes under this guard. */
  guard: number;
  shown: Shown;
}

/** Finds the steps that only a good value gets past, and that leave no guard behind. */
export class Hurdles {
  private readonly known: Map<number, readonly Hurdle[]> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly guards: Guards,
  ) {}

  before(node: number): readonly Hurdle[] {
    const { program } = this.r;
    const hurdles = this.in(program.owner(node));
    if (hurdles.length === 0) return hurdles;
    return hurdles.filter((at) => at.node < node && program.isUnder(node, at.guard));
  }

  private in(fn: number): readonly Hurdle[] {
    const known = this.known.get(fn);
    if (known || fn === NONE || this.guards.isTooDeep) return known ?? [];
    this.known.set(fn, []);
    const found: Hurdle[] = [];
    for (const node of this.r.bodies.of(fn)) {
      const hurdle = this.at(node);
      if (hurdle && found.push(hurdle) === MAX_HURDLES) break;
    }
    this.known.set(fn, found);
    return found;
  }

  private at(node: number): Hurdle | undefined {
    const { program, calls } = this.r;
    const op = program.op(node);
    if (op !== Op.Region && op !== Op.Index && op !== Op.Call) return undefined;
    if (this.ends(node, 0)) return this.refusal(node);
    if (calls.targets.has(node)) return this.raisingCall(node);
    if (op === Op.Call && RESOLVES.test(program.spelling(node))) return this.resolution(node);
    const knowledge =
      op === Op.Region
        ? this.guards.remember(node, undefined, () => this.guards.quantifiers.loop(node))
        : (this.guards.lookups.passed(node) ??
          this.conversion(node) ??
          this.guards.records.filled(node));
    return knowledge && { node, guard: program.guard(node), shown: indexed(knowledge) };
  }

  /** Python's `int(text)` and `path.relative_to(root)` raise, also where their result is kept. */
  private conversion(call: number): Knowledge | undefined {
    const { program, library, language } = this.r;
    const guard = language.hasPythonObjects ? library.guards.get(call) : undefined;
    const raises =
      /^(?:safe|vets)$/.test(guard?.test ?? '') || program.spelling(call) === 'relative_to';
    return guard && raises ? libraryTest(this.r, call, guard, true) : undefined;
  }

  /** Which addresses the tests refuse is not read, so it does not matter on which branch they lie. */
  private resolution(call: number): Hurdle | undefined {
    const { program, bodies } = this.r;
    const fn = program.owner(call);
    // Where a look-up gives an error, some branch always follows it.
    const isTested = this.r.language.returnsErrors
      ? screenOf(this.r, fn) !== undefined
      : bodies.of(fn).some((at) => at > call && program.isBranch(at));
    // A context and a network come first.
    const name = program.arguments(call).at(this.r.language.isTyped ? -1 : 0) ?? NONE;
    const knowledge = isTested
      ? about(this.r, name, { is: 'screened', isResolved: true })
      : undefined;
    // `isIP(host) ? host : await lookup(host)` is tested after either choice.
    const choice = program.origin(program.operand(program.guard(call), 0));
    const node = /^isIP/.test(program.spelling(choice)) ? choice : call;
    return knowledge && { node, guard: program.guard(fn), shown: indexed(knowledge) };
  }

  /** After `if (!found) notFound()`, the condition was false. */
  private refusal(call: number): Hurdle | undefined {
    const { program } = this.r;
    let branch = program.guard(call);
    const isOfCall = (at: number): boolean =>
      program.op(at) === Op.Guard && program.op(program.operand(at, 0)) === Op.Call;
    while (program.flag(branch) === Branch.Completed && isOfCall(branch))
      branch = program.guard(branch);
    if (!program.isBranch(branch) || program.owner(branch) !== program.owner(call))
      return undefined;
    const outcome = program.flag(branch) === Branch.False;
    const knowledge = this.guards.truth(program.operand(branch, 0), outcome);
    return knowledge && { node: call, guard: program.guard(branch), shown: indexed(knowledge) };
  }

  /** Whether a call never returns: a library's, or in typed code a helper that always makes one. */
  private ends(call: number, depth: number): boolean {
    const { program, library, calls, language } = this.r;
    if (library.guards.get(call)?.test === 'throws') return true;
    const [target, other] = language.isTyped && depth < 2 ? calls.targets.get(call) : [];
    if (!target || other || !program.hasFlag(call, Flag.Discarded)) return false;
    const last = this.lastCall(target.fn);
    return last !== undefined && this.ends(last, depth + 1);
  }

  /** The call with which every run of a function ends. */
  private readonly lastCall = memoized((fn: number): number | undefined => {
    const { program, bodies } = this.r;
    const body = bodies.of(fn);
    const last = body.findLast((node) => program.isCall(node)) ?? NONE;
    if (body.some((node) => node < last && program.op(node) === Op.Return)) return undefined;
    for (
      let at = program.guard(last);
      at !== program.guard(fn) && at !== NONE;
      at = program.guard(at)
    )
      if (program.isBranch(at)) return undefined;
    return last === NONE ? undefined : last;
  });

  /** `job = job_or_404(key)`. */
  private raisingCall(site: number): Hurdle | undefined {
    const { program, places, calls } = this.r;
    const values = program.arguments(site);
    if (values.length === 0 || program.flag(site) & Flag.Discarded) return undefined;
    if (!calls.targets.get(site).every(({ fn }) => this.throws(fn))) return undefined;
    const knowledge = (): Knowledge | undefined =>
      this.guards.remember(site, undefined, () =>
        withoutUnread(this.guards.helpers.call(site, undefined)),
      );
    const given = new Set(values.map((value) => places.of(value)));
    return {
      node: site,
      guard: program.guard(site),
      shown: { knowledge, places: given, hasSchema: false },
    };
  }

  private readonly throws = memoized((fn: number): boolean => {
    const { program, bodies } = this.r;
    return bodies
      .of(fn)
      .some((node) => program.op(node) === Op.Throw || this.guards.lookups.passed(node));
  });
}
