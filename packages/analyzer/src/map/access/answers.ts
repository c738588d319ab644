import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import type { Machine } from '../../evaluate/machine.js';
import type { Fault } from './errors.js';
import { Way, Ways } from './ways.js';
import { speaksOfCaller } from './words.js';

/** An answer that does not serve the request, and what has led to it. */
export interface Refusal {
  kind: Fault | 'redirect';
  /** The test that went as it did for what the caller lacks. */
  test: number;
  /** A test of the caller whose outcome is not known. */
  doubt: number;
}

/** By guard, the test that it is made of. */
type Decisions = Map<Frame, Map<number, number>>;

/** What one link has answered a request, and which of its tests were about the caller. */
export class Answers {
  readonly ways: Ways;
  /** How sure it is that the request is served or handed on. */
  passed: number = Reach.Dead;
  /** Some way has ended early, and it cannot be told whether that has served the request. */
  mayHavePassed: boolean = false;
  /** The test after which the caller was turned away, and how sure that is. */
  check: number = NONE;
  checked: number = Reach.Dead;
  /** The same, where it is made before the handler's own code. */
  outerCheck: number = NONE;
  /** A refusal before the handler's own code has ended the request on some way. */
  hasEnded: boolean = false;
  /** A test with an outcome that is not known, after which the caller was turned away. */
  doubt: number = NONE;
  /** The last test of the caller before a denial that does not depend on it in so many words. */
  earlier: number = NONE;
  /** The test behind the latest refusal that a `catch` has taken. */
  swallowed: number = NONE;
  /** Some way ends in a denial, whatever has led to it. */
  hasDenied: boolean = false;
  /** A status has been set that is no error's. */
  hasStatus: boolean = false;
  /** The handler's own function has been called. */
  hasEntered: boolean = false;
  /** The test after which the link's own function has returned at once. */
  left: number = NONE;
  /** The latest test that went as it did for what the caller lacks. */
  latest: number = NONE;
  /** Grows with all that a call does for the outcome. */
  events: number = 0;

  private readonly lacking: Decisions = new Map();
  private readonly undecided: Decisions = new Map();
  /** Tests of which nothing is known, but that they may be about the caller. */
  private readonly vague: Decisions = new Map();
  /** Tests of what a function has given for what the caller lacks, such as a complaint. */
  private readonly derived: Decisions = new Map();
  /** Tests of what the request's sender chooses. */
  private readonly chosen: Decisions = new Map();
  /** The functions of which some return depends on no test of the caller. */
  private readonly free: Set<Frame> = new Set();

  constructor(
    private readonly m: Machine,
    /** The handler's own function. Only a denial makes what it is unsure about count. */
    readonly core: number,
    /** It signs callers in, so its denials are of what they have sent. */
    private readonly isDoorway: boolean,
  ) {
    this.ways = new Ways(m);
  }

  decided(guard: number, isKnown: boolean, test: number = this.m.program.operand(guard, 0)): void {
    this.note(isKnown ? this.lacking : this.undecided, guard, test);
    if (isKnown && this.m.frame) this.latest = test;
  }

  /** A test that rests on nothing known. It matters only where a denial follows at once. */
  unsure(guard: number, isAfterCaller: boolean): void {
    const test = this.m.program.operand(guard, 0);
    if (isAfterCaller || speaksOfCaller(this.m.program, test)) this.note(this.vague, guard, test);
  }

  byInput(guard: number): void {
    this.note(this.chosen, guard, this.m.program.operand(guard, 0));
  }

  byComplaint(guard: number): void {
    this.note(this.derived, guard, this.m.program.operand(guard, 0));
  }

  /** Whether a guard holds, or may hold, for something that the caller lacks. */
  isOfCaller(frame: Frame, guard: number): boolean {
    return [this.lacking, this.undecided, this.derived].some((all) => all.get(frame)?.has(guard));
  }

  hasTested(frame: Frame): boolean {
    return this.lacking.has(frame);
  }

  /** Something has been sent on the current way, be it an error. */
  get hasAnswered(): boolean {
    return this.passed > Reach.Unlikely || this.ways.current() !== Way.Open;
  }

  /** The test of what the caller lacks that leads straight to the current node. */
  get directTest(): number {
    return this.deciding(this.lacking, true);
  }

  /** The current node is under a test of what the caller lacks, with no other between. */
  get isRightAfterLack(): boolean {
    const { frame, program } = this.m;
    return frame !== undefined && this.lacking.get(frame)?.has(program.guard(frame.node)) === true;
  }

  /** What leads to an answer that is made at the current node. Only a denial may come much later. */
  refusal(kind: Refusal['kind']): Refusal {
    const isDirect = kind !== 'denial';
    const mayDoubt = kind !== 'failure' && !this.isInCore();
    let doubt = mayDoubt ? this.deciding(this.undecided, isDirect) : NONE;
    const test = this.deciding(this.lacking, isDirect);
    if (test === NONE && doubt === NONE && kind === 'denial' && !this.isDoorway)
      doubt = this.deciding(this.vague, true);
    return { kind, test, doubt };
  }

  /** The request is turned away. `way` is what that makes of the code that follows, if any does. */
  refuse({ kind, test, doubt }: Refusal, way: number = Way.Failed): void {
    const { reach } = this.m;
    if (test !== NONE || doubt !== NONE || kind === 'denial' || way !== Way.Open) this.events++;
    if (test !== NONE && reach > this.checked) [this.check, this.checked] = [test, reach];
    if (way !== Way.Open) this.ways.mark(way);
    if (reach <= Reach.Unlikely) return;
    this.hasDenied ||= kind === 'denial';
    if (this.earlier === NONE && (kind === 'denial' || this.core === NONE))
      this.earlier = this.latest;
    if (this.doubt === NONE) this.doubt = doubt;
    if ((test === NONE && doubt === NONE) || this.isInCore()) return;
    this.hasEnded ||= way === Way.Open;
    // A check of a form's token is no check of the caller, though a key may be spared it.
    if (test !== NONE && this.deciding(this.chosen, true) === NONE) this.outerCheck = test;
  }

  pass(): void {
    this.events++;
    this.passed = Math.max(this.passed, this.m.reach);
  }

  /** A body is sent, which is the error's own after a status that says so. */
  send(): void {
    this.events++;
    if (this.ways.current() === Way.Failing) this.ways.mark(Way.Failed);
    else this.pass();
  }

  /** Whether a guard holds for what the caller lacks. */
  isByLack(frame: Frame, guard: number): boolean {
    const decisions = this.lacking.get(frame);
    return decisions !== undefined && this.testAt(frame, guard, decisions) !== undefined;
  }

  /** The link's own function returns. */
  end(): void {
    if (this.m.reach > Reach.Unlikely && this.left === NONE) this.left = this.directTest;
  }

  /** A function returns. */
  leave(frame: Frame): void {
    this.ways.leave(frame);
    if (this.deciding(this.lacking, false, frame.caller) === NONE) this.free.add(frame);
  }

  /** Whether all that a function has returned follows from what the caller lacks. */
  isDecided(frame: Frame): boolean {
    return this.lacking.has(frame) && frame.results.length > 0 && !this.free.has(frame);
  }

  /** A dependency runs for the handler's parameters, before its code does. */
  isInCore(): boolean {
    let { frame } = this.m;
    while (frame && frame.fn !== this.core) frame = frame.caller;
    return frame !== undefined && this.m.program.op(frame.node) !== Op.Annotate;
  }

  private note(among: Decisions, guard: number, test: number): void {
    const { frame } = this.m;
    if (frame) among.set(frame, (among.get(frame) ?? new Map<number, number>()).set(guard, test));
  }

  /** The test that the current node depends on, through all the calls that lead to it. */
  private deciding(among: Decisions, isDirect: boolean, until?: Frame): number {
    const { program } = this.m;
    if (among.size === 0) return NONE;
    for (let frame = this.m.frame; frame && frame !== until; frame = frame.caller) {
      const decisions = among.get(frame);
      if (!decisions && !isDirect) continue;
      for (let guard = program.guard(frame.node); frame.owns(guard); guard = program.guard(guard)) {
        const test = decisions && this.testAt(frame, guard, decisions);
        if (test !== undefined) return test;
        const isOpen = program.op(guard) === Op.Either || program.flag(guard) !== Branch.Completed;
        if (isDirect && isOpen) return NONE;
      }
    }
    return NONE;
  }

  private testAt(frame: Frame, guard: number, decisions: Map<number, number>): number | undefined {
    const { program } = this.m;
    if (program.op(guard) !== Op.Either) return decisions.get(guard);
    const live = program.operands(guard).filter((at) => frame.reachUnder(at) > Reach.Dead);
    return live.every((at) => decisions.has(at)) ? decisions.get(live[0] ?? NONE) : undefined;
  }
}
