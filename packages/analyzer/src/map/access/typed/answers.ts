import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Reach, type Frame } from '../../../evaluate/frame.js';
import { markOf, type Mark, type Value } from '../../../evaluate/values.js';
import { PASSES, type Outcome } from '../attempt.js';
import type { Fault } from '../errors.js';
import { Ways } from '../ways.js';
import { Words } from '../words.js';
import type { Scene } from './scene.js';
import { Names, namesIn } from './words.js';

const OF_CALLER = /user(?!.?agent)|auth|session|log(?:ged)?.?in|logged|signed|doer|claims/i;

const SIGNS_IN = /(?:log|sign)[_-]?in(?![a-z])|callback/i;

/** A test that went as it did for what the caller lacks, or one whose outcome is not known. */
interface Test {
  node: number;
  isLack: boolean;
  mark: Mark | undefined;
  /** The code under it handles an error. */
  isOfError: boolean;
}

interface Check {
  node: number;
  reach: number;
}

/** What one link has answered a request, and which of its tests were about the caller. */
export class Answers {
  readonly ways: Ways;
  /** How sure it is that the request is served or handed on. */
  passed: number = Reach.Dead;
  /** The latest test that went as it did for what the caller lacks, and how many there have been. */
  lack: number = NONE;
  lacks: number = 0;
  /** Something that may turn the caller away, and could not be read. */
  doubt: number = NONE;
  /** What a library's check that has refused asks for. */
  level: Outcome['level'];

  /** How sure it is that the handler's own function is called. */
  entered: number = Reach.Dead;

  /** The tests after which the caller was turned away, before that function and in it. */
  private readonly outer: Check = { node: NONE, reach: Reach.Dead };
  private readonly inner: Check = { node: NONE, reach: Reach.Dead };
  /** A question about a right whose answer is not known, after which a member was denied. */
  private question: number = NONE;
  /** The link's own code has made a test, and the request has been turned away for sure after that. */
  private hasTested: boolean = false;
  private isShut: boolean = false;
  /** The last test of the caller before a denial, which may rest on it by way of a variable. */
  private earlier: number = NONE;
  private readonly tests: Map<Frame, Map<number, Test>> = new Map();

  constructor(
    private readonly scene: Scene,
    /** The handler's own function, or `NONE`. */
    readonly core: number,
  ) {
    this.ways = new Ways(scene.m);
  }

  branched(guard: number, value: Value, reach: number): void {
    const { m, request } = this.scene;
    const { program, frame } = m;
    const mark = markOf(value);
    if (!frame || reach === Reach.Dead) return;
    this.hasTested ||= this.scene.layers.some(({ node }) => node === frame.fn);
    const node = program.operand(guard, 0);
    const isLack =
      (reach === Reach.Sure && this.isLacked(node, mark)) || this.isSpared(guard, frame);
    const tests = remember(this.tests, frame, () => new Map<number, Test>());
    if (reach === Reach.Sure && !isLack && mark !== 'setting') return void tests.delete(guard);
    const isOfError =
      Names.error.test(program.text(program.operand(node, 0))) &&
      (program.text(node) === '!=') === (program.flag(guard) === Branch.True);
    tests.set(guard, { node, isLack, mark, isOfError });
    if (!isLack) return;
    request.look();
    this.lacked(node);
  }

  lacked(node: number): void {
    this.lack = node;
    this.lacks++;
  }

  /** The innermost test on the way to the current node that is of the caller, or is not decided. */
  get nearest(): Test | undefined {
    // A helper's own tests choose only how it answers.
    return this.find((test, frame) => test.isLack || !this.isReplying(frame));
  }

  /** Nothing that follows can change the outcome. */
  get isSettled(): boolean {
    const { request, budget } = this.scene;
    if (this.passed !== Reach.Maybe) return this.passed === Reach.Sure;
    if (request.who === 'member') return !request.readsRoute || request.target !== undefined;
    return this.entered === Reach.Sure && !budget.deniers.has(this.core);
  }

  pass(): void {
    this.passed = Math.max(this.passed, this.scene.m.reach);
  }

  /** The request is turned away at the current node, or by the check at `site`. */
  refuse(fault: Fault, site: number = NONE): void {
    const { m, link } = this.scene;
    const { reach } = m;
    const isInCore = this.isInCore();
    const { nearest } = this;
    const lack = site === NONE ? this.lackBehind(nearest, isInCore) : site;
    const check = isInCore ? this.inner : this.outer;
    if (fault === 'denial' && reach > Reach.Unlikely) this.earlier = this.lack;
    this.isShut ||= reach === Reach.Sure && this.hasTested;
    if (lack !== NONE) {
      if (reach > check.reach) [check.node, check.reach] = [lack, reach];
    } else if (
      fault === 'denial' &&
      !isInCore &&
      reach > Reach.Unlikely &&
      this.asksRight(nearest)
    ) {
      this.question = nearest?.node ?? NONE;
    } else if (
      reach > Reach.Unlikely &&
      this.doubt === NONE &&
      this.mayBeOfCaller(fault, nearest)
    ) {
      this.doubt = nearest?.node ?? link.site;
    }
  }

  isInCore(): boolean {
    let { frame } = this.scene.m;
    while (frame && frame.fn !== this.core) frame = frame.caller;
    return frame !== undefined;
  }

  /** What the answers come to. A link that has not ended may still have refused. */
  outcome(hasEnded: boolean): Outcome {
    const { passed, entered, outer, lack, doubt, level } = this;
    const { link, entry, request, budget, layers } = this.scene;
    const isHandler = link === entry.handler;
    // What signs a caller in turns away those who bring nothing.
    const signsIn = SIGNS_IN.test(entry.path.text);
    const inner = signsIn ? { node: NONE, reach: Reach.Dead } : this.inner;
    const through = Math.max(passed, entered);
    const refusal = (node: number, past: number): Outcome =>
      hasEnded
        ? { is: 'refuses', node, level, bySetting: past === Reach.Unlikely }
        : { is: 'unread', node };
    if (through < Reach.Maybe && outer.reach > through) return refusal(outer.node, through);
    if (passed < Reach.Maybe && inner.reach > passed) return refusal(inner.node, passed);
    if (passed === Reach.Dead && !isHandler && lack !== NONE) return refusal(lack, passed);
    if (passed === Reach.Dead && this.earlier !== NONE && !signsIn)
      return refusal(this.earlier, passed);
    if (this.question !== NONE && through < Reach.Sure)
      return { is: 'refuses', node: this.question };
    const isMixed = through < Reach.Sure && outer.reach > Reach.Unlikely;
    // The code that was not reached may hold a check.
    const mayHide =
      passed === Reach.Dead &&
      ((!isHandler && (request.readsCaller || this.isShut)) ||
        layers.some(({ node }) => budget.deniers.has(node)));

    if (isMixed || doubt !== NONE) return { is: 'unread', node: isMixed ? outer.node : doubt };
    if (mayHide && !this.isDoorway()) return { is: 'unread', node: link.site };
    const unlikely = [outer, inner].find(({ reach }) => reach === Reach.Unlikely);
    return unlikely ? { is: 'passes', node: unlikely.node, bySetting: true } : PASSES;
  }

  isDoorway(): boolean {
    const { link, entry } = this.scene;
    const { text } = entry.path;
    return link === entry.handler && (Words.doorway.test(text) || Words.firstSteps.test(text));
  }

  /** What follows `if signedIn || isOpen(path) { return }` is for those who lack the first. */
  private isSpared(guard: number, frame: Frame): boolean {
    const { program } = this.scene.m;
    const test = program.operand(guard, 0);
    if (!program.is(test, Op.Operator, 'or') || program.flag(guard) === Branch.True) return false;
    const first = program.operand(test, 0);
    const value = frame.get(first);
    return value?.is === 'scalar' && !value.value && this.isLacked(first, markOf(value));
  }

  /** A field that nothing has set for this caller bears no mark, and is known by its name. */
  private isLacked(node: number, mark: Mark | undefined): boolean {
    const { m, request } = this.scene;
    if (mark === 'privilege') return true;
    if (mark) return request.who === 'anonymous' && (mark === 'caller' || mark === 'credential');
    const [name = '', holder = ''] = namesIn(m.program, node);
    if (/requir|need|enable|skip/i.test(name)) return false;
    if (request.who === 'anonymous') return OF_CALLER.test(name);
    const isFlag = m.program.op(node) === Op.Member || m.program.is(node, Op.Operator, 'not');
    return isFlag && [name, holder].some((one) => Names.right.test(one));
  }

  /** The test of the caller that has led to a refusal, or `NONE`. */
  private lackBehind(nearest: Test | undefined, isInCore: boolean): number {
    const { program } = this.scene.m;
    if (!nearest || nearest.isLack) return nearest?.node ?? this.lack;
    if (nearest.isOfError || this.isAside(nearest)) return NONE;
    // All that follows `if user != nil { return }` in a handler is for visitors.
    const isEarly = (frame: Frame, guard: number): boolean =>
      !program.isUnder(frame.nodes.at(-1) ?? NONE, guard);
    const isBefore = !isInCore && nearest.mark !== 'input';
    const test = this.find(({ isLack }, frame, at) => isLack && (isBefore || isEarly(frame, at)));
    return test?.node ?? NONE;
  }

  private find(isWanted: (test: Test, frame: Frame, guard: number) => boolean): Test | undefined {
    const { program } = this.scene.m;
    for (let { frame } = this.scene.m; frame; frame = frame.caller) {
      const tests = this.tests.get(frame);
      for (let at = program.guard(frame.node); tests && frame.owns(at); at = program.guard(at)) {
        const test = this.testAt(frame, at, tests);
        if (test && isWanted(test, frame, at)) return test;
      }
    }
    return undefined;
  }

  private testAt(frame: Frame, guard: number, tests: Map<number, Test>): Test | undefined {
    const { program } = this.scene.m;
    if (program.op(guard) !== Op.Either) return tests.get(guard);
    const [only = NONE, other] = program
      .operands(guard)
      .filter((at) => frame.reachUnder(at) > Reach.Unlikely);
    return other === undefined ? tests.get(only) : undefined;
  }

  private isReplying({ fn }: Frame): boolean {
    const name = this.scene.m.program.text(fn).replace(/.*\./, '');
    return /^(?:write|send|respond|render|reply)|redirect|err(?:or)?$|^unauthori|^forbid/i.test(
      name,
    );
  }

  private isAside(test: Test | undefined): boolean {
    const { m, link, layers } = this.scene;
    const { program, frame } = m;
    const names = [link.name ?? '', layers[0]?.label ?? '', program.text(frame?.fn ?? NONE)];
    if (test) names.push(...namesIn(program, test.node));
    const isNamed = names.some((name) => Names.aside.test(name) && !/auth/i.test(name));
    return (
      isNamed || (test !== undefined && /[cx]srf|cors/i.test(program.moduleOf(test.node).path))
    );
  }

  /** Whether middleware that is named for a right asks whether a member has it. */
  private asksRight(test: Test | undefined): boolean {
    const { m, link, layers, request } = this.scene;
    if (request.who !== 'member' || !test) return false;
    const own = `${link.name ?? ''} ${layers[0]?.label ?? ''}`;
    const isQuestion = (name: string): boolean =>
      /^(?:has|can|may|is)?(?:allow|permi|authori[sz]|grant|access)|^can/i.test(name);
    return (
      Names.guardsRight.test(own) &&
      !Words.owner.test(own) &&
      namesIn(m.program, test.node).some(isQuestion)
    );
  }

  /** Whether a refusal that no lack has led to may be one of the caller all the same. */
  private mayBeOfCaller(fault: Fault, test: Test | undefined): boolean {
    const { m, request } = this.scene;
    const isUndecided = test?.mark === 'verdict';
    if ((fault !== 'denial' && !isUndecided) || this.isAside(test)) return false;
    if (request.who === 'member') return false;
    if (!this.isInCore()) return fault === 'denial' || !test?.isOfError;
    if (fault !== 'denial' || !test || test.mark === 'input' || this.isDoorway()) return false;
    const speaks = namesIn(m.program, test.node).some((name) => OF_CALLER.test(name));
    return isUndecided || request.readsCaller || speaks;
  }
}
