import { Branch, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { Words } from '../../map/access/words.js';
import { withCallers } from '../../map/relevance.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Operations } from '../../stores/operations.js';
import type { Lapse } from '../lapses.js';
import { Names } from '../names.js';
import { callsParameter } from '../targets.js';
import { isError } from './failures.js';
import { goingOnFrom } from './reachable.js';

const MAX_DISTANCE = 3;
/** A function with more is no plain check. */
const MAX_REFUSALS = 30;
const STATUS = /^(?:40[13]|Status(?:Unauthorized|Forbidden))$/;
const REPLIES = /JSON|XML|HTML|String|Error|Status|WriteHeader|NoContent|Render|Data|Send/;
/** These end the request, as Beego's do by a panic. */
const STOPS = /^(?:StopRun|CustomAbort|Goexit|Exit|Fatal\w*|Panic\w*)$/;
/** These ask whether the request has been answered. */
const ASKS_IF_ENDED = /^(?:Written|IsAborted|Committed|Status)$/;

/** Finds the checks of handlers and middleware that turn a caller away in words only. */
export class Refusals {
  /** The calls that write to a store, and the functions that lead to one. */
  private readonly writes: ReadonlySet<number>;
  private readonly writers: ReadonlySet<number>;
  private readonly stoppers: ReadonlySet<number>;
  private readonly aborters: ReadonlySet<number>;

  constructor(
    private readonly r: Resolution,
    operations: Operations,
  ) {
    const { program } = r;
    const around = (nodes: readonly number[]): Set<number> =>
      withCallers(r, new Set(nodes.map((node) => program.owner(node))), MAX_DISTANCE);
    const writes = operations.all.filter(
      ({ verb, id, isKeyed }) => verb !== 'read' && !isKeyed && !Names.aside.test(id),
    );
    this.writes = new Set(writes.map(({ call }) => call));
    this.writers = around([...this.writes]);
    const calls = program.nodes(Op.Call);
    this.aborters = around(calls.filter((call) => this.isAbort(call)));
    const throws = program.nodes(Op.Throw).filter((at) => !this.isUnderTest(at));
    this.stoppers = around([...throws, ...calls.filter((call) => this.isStop(call))]);
  }

  /** Those of a function that a framework runs. After a Gin `isMiddleware`, the handler runs unless it aborts. */
  lapsesOf(fn: number, isMiddleware: boolean): Lapse[] {
    const calls = this.callsIn(fn);
    const dropped = calls.filter((call) => this.isDropped(call));
    const replies = dropped.filter((call) => this.refuses(call)).slice(0, MAX_REFUSALS);
    return [
      ...replies.flatMap((site) => this.afterReply(site, calls, isMiddleware)),
      ...dropped.flatMap((site) => (replies.includes(site) ? [] : this.unheeded(site))),
    ];
  }

  private afterReply(site: number, calls: readonly number[], isMiddleware: boolean): Lapse[] {
    const { program, bodies } = this.r;
    const fn = program.owner(site);
    const later = goingOnFrom(program, bodies.of(fn), site);
    const before = calls.filter((at) => at <= site && program.isUnder(site, program.guard(at)));
    const beside = before.filter((at) => this.branchOf(at) === this.branchOf(site));
    const isStopped = [
      site,
      ...later.filter((at) => this.branchOf(at) === this.branchOf(site)),
    ].some((at) => this.isStop(at) || this.leadsTo(at, this.stoppers));
    if (
      isStopped ||
      later.some((at) => program.is(at, Op.Member, ASKS_IF_ENDED) && this.isAsked(at))
    )
      return [];
    const aborts = [...beside, ...later].some(
      (at) => this.isAbort(at) || this.leadsTo(at, this.aborters),
    );
    const goesOn = (at: number): boolean =>
      this.handsOn(at, aborts) || this.writes.has(at) || this.leadsTo(at, this.writers);
    // What the refusing branch does itself is meant.
    const isOfBranch = (at: number): boolean =>
      this.isReply(site) && program.isUnder(at, this.branchOf(site));
    const other = later.find(
      (at) => program.isCall(at) && goesOn(at) && !isOfBranch(at) && !this.isChosen(at, site),
    );
    if (other !== undefined) return [{ is: 'answers', node: site, other }];
    const isAfterwards = before.some((at) => program.spelling(at) === 'Next');
    return isMiddleware && !aborts && !isAfterwards
      ? [{ is: 'unaborted', node: site, other: fn }]
      : [];
  }

  /** `canEdit(user, note)`, for a function that gives a yes, a no or an error and does nothing else. */
  private unheeded(site: number): Lapse[] {
    const { program, calls } = this.r;
    const name = this.nameOf(site);
    const [target] = calls.targets.get(site);
    if (!target || !Names.asks.test(name) || !Names.ofAccess.test(name)) return [];
    const { fn } = target;
    const acts = [this.writers, this.stoppers, this.aborters].some((all) => all.has(fn));
    const answers = program
      .returns(fn)
      .map((value) => program.origin(value))
      .some((value) => !program.is(value, Op.Literal, 'null') && program.op(value) !== Op.Object);
    return answers && !acts ? [{ is: 'unused', node: site, other: fn }] : [];
  }

  /** Whether a call answers with a denial, under a test that is its own or its callee's. */
  private refuses(site: number): boolean {
    const { program, calls } = this.r;
    if (this.isReply(site)) return this.isUnderTest(site);
    // What helps with any error may not be a check, and what is handed a function runs it or not.
    const isOfCheck = !program
      .arguments(site)
      .some((at) => isError(program, at) || program.op(program.origin(at)) === Op.Function);
    const name = this.nameOf(site);
    return (
      isOfCheck &&
      Names.check.test(name) &&
      calls.targets.get(site).some(({ fn }) => this.mayDeny(fn))
    );
  }

  /** Whether a call answers with a denial whenever it is made. */
  private isReply(site: number): boolean {
    return this.isDenial(site) || this.r.calls.targets.get(site).some(({ fn }) => this.denies(fn));
  }

  private readonly denies = memoized((fn: number): boolean =>
    this.callsIn(fn).some((call) => this.isDenial(call) && !this.isUnderTest(call)),
  );

  private readonly mayDeny = memoized((fn: number): boolean =>
    this.callsIn(fn).some((call) => this.isReply(call)),
  );

  /** A capital only says that a name is exported. */
  private nameOf(site: number): string {
    return this.r.program.spelling(site).replace(/^./, (first) => first.toLowerCase());
  }

  private callsIn(fn: number): number[] {
    const { program, bodies } = this.r;
    return [...bodies.of(fn)].filter((at) => program.isCall(at) && !program.isDead(at));
  }

  /** Whether it, or the call that it goes on from, is given the status 401 or 403 for a reply. */
  private isDenial(site: number): boolean {
    const { program, calls } = this.r;
    const receiver = program.operand(site, 1);
    return (program.isCall(receiver) ? [site, receiver] : [site]).some(
      (call) =>
        program.arguments(call).some((at) => STATUS.test(program.text(at))) &&
        (REPLIES.test(program.spelling(call)) || calls.targets.has(call)) &&
        !/log|metric|record|audit/i.test(program.spelling(call)),
    );
  }

  private handsOn(site: number, isAborted: boolean): boolean {
    const { program } = this.r;
    const name = program.spelling(site);
    if (name === 'Next')
      return !isAborted && !this.r.isA(program.operand(site, 1), 'MacaronContext');
    return name === 'ServeHTTP' || (callsParameter(this.r, site) && Words.next.test(name));
  }

  /** Whether a test after `site` decides on a node by a variable that may have been set beside `site`. */
  private isChosen(node: number, site: number): boolean {
    const { program } = this.r;
    const varies = (test: number): boolean =>
      program.op(test) === Op.Operator
        ? program.operands(test).some(varies)
        : program.candidates(test).length > 1;
    for (let guard = program.guard(node); guard > site; guard = program.guard(guard))
      if (program.isBranch(guard) && varies(program.operand(guard, 0))) return true;
    return false;
  }

  private leadsTo(site: number, functions: ReadonlySet<number>): boolean {
    return this.r.calls.targets.get(site).some(({ fn }) => functions.has(fn));
  }

  private isAbort(site: number): boolean {
    return this.r.program.is(site, Op.Call, /^Abort/);
  }

  private isStop(site: number): boolean {
    const { program } = this.r;
    const isOfBeego = program.is(site, Op.Call, 'Abort') && program.arguments(site).length > 0;
    return isOfBeego || program.is(site, Op.Call, STOPS);
  }

  private isAsked(member: number): boolean {
    const { program, uses } = this.r;
    return uses.of(member).some((at) => program.arity(at) <= 2);
  }

  private isUnderTest(node: number): boolean {
    const { program } = this.r;
    return program.owner(this.branchOf(node)) === program.owner(node);
  }

  /** The nearest guard that is more than the return of a call. */
  private branchOf(node: number): number {
    const { program } = this.r;
    let guard = program.guard(node);
    while (program.flag(guard) === Branch.Completed) guard = program.guard(guard);
    return guard;
  }

  private isDropped(call: number): boolean {
    const { program, uses } = this.r;
    return uses.of(call).every((at) => program.op(at) === Op.Guard && !program.isBranch(at));
  }
}
