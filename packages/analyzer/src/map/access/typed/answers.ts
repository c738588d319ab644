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

/** A test that went as it did for what the caller lacks, or one whose outcome is not known. */
interface Test {
  node: number;
  isLack: boolean;
  mark: Mark | undefined;
  /** The code under it handles an error. */
  isOfError: boolean;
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

  /** The test after which the caller was turned away, and how sure that is. */
  private check: number = NONE;
  private checked: number = Reach.Dead;
  /** The same test, where it is made before the handler's own code. */
  private outerCheck: number = NONE;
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
    if (!frame || reach < Reach.Maybe || (mark === 'setting' && reach === Reach.Sure)) return;
    const node = program.operand(guard, 0);
    const isLack = reach === Reach.Sure && this.isLacked(node, mark);
    const tests = remember(this.tests, frame, () => new Map<number, Test>());
    if (reach === Reach.Sure && !isLack) return void tests.delete(guard);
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
    const { program } = this.scene.m;
    for (let { frame } = this.scene.m; frame; frame = frame.caller) {
      const tests = this.tests.get(frame);
      for (let at = program.guard(frame.node); tests && frame.owns(at); at = program.guard(at)) {
        const test = this.testAt(frame, at, tests);
        // A helper's own tests choose only how it answers.
        if (test && (test.isLack || !this.isReplying(frame))) return test;
      }
    }
    return undefined;
  }

  pass(): void {
    this.passed = Math.max(this.passed, this.scene.m.reach);
  }

  /** The request is turned away at the current node. */
  refuse(
    fault: Fault,
    test: Pick<Test, 'node' | 'isLack' | 'mark'> | undefined = this.nearest,
  ): void {
    const { reach } = this.scene.m;
    const isByLack = test ? test.isLack : this.lack !== NONE;
    if (isByLack && reach > this.checked)
      [this.check, this.checked] = [test?.node ?? this.lack, reach];
    if (reach <= Reach.Unlikely) return;
    if (isByLack && !this.isInCore() && !this.isAside(test)) this.outerCheck = this.check;
    if (!isByLack && fault === 'denial' && this.doubt === NONE && this.mayBeOfCaller(test))
      this.doubt = test?.node ?? this.scene.link.site;
  }

  isInCore(): boolean {
    let { frame } = this.scene.m;
    while (frame && frame.fn !== this.core) frame = frame.caller;
    return frame !== undefined;
  }

  /** What the answers come to. A link that has not ended may still have refused. */
  outcome(hasEnded: boolean): Outcome {
    const { passed, checked, check, lack, doubt, outerCheck, level } = this;
    const { link, entry, request, budget, layers } = this.scene;
    const isHandler = link === entry.handler;
    const first = (...nodes: number[]): number => nodes.find((node) => node !== NONE) ?? NONE;
    const isKept = passed < Reach.Maybe;
    const evidence = checked > passed ? check : passed === Reach.Dead && !isHandler ? lack : NONE;
    if (isKept && hasEnded && evidence !== NONE)
      return { is: 'refuses', node: evidence, level, bySetting: passed === Reach.Unlikely };
    // The code that was not reached may hold a check.
    const mayHide =
      passed === Reach.Dead &&
      ((!isHandler && request.readsCaller) || layers.some(({ node }) => budget.deniers.has(node)));
    const isMixed = passed < Reach.Sure || (!isHandler && link.style.passes === 'next');
    const node = first(
      isKept ? evidence : NONE,
      isMixed ? outerCheck : NONE,
      doubt,
      mayHide && !this.isDoorway() ? link.site : NONE,
    );
    if (node !== NONE) return { is: 'unread', node };
    return checked === Reach.Unlikely ? { is: 'passes', node: check, bySetting: true } : PASSES;
  }

  isDoorway(): boolean {
    const { link, entry } = this.scene;
    const { text } = entry.path;
    return link === entry.handler && (Words.doorway.test(text) || Words.firstSteps.test(text));
  }

  /** A field that nothing has set for this caller bears no mark, and is known by its name. */
  private isLacked(node: number, mark: Mark | undefined): boolean {
    const { m, request } = this.scene;
    if (mark === 'privilege') return true;
    if (request.who === 'member') return false;
    if (mark) return mark === 'caller' || mark === 'credential';
    const [name = ''] = namesIn(m.program, node);
    return OF_CALLER.test(name) && !/requir|need|enable|skip/i.test(name);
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

  private isAside(test: Pick<Test, 'node'> | undefined): boolean {
    const { m, link, layers } = this.scene;
    const names = [link.name ?? '', layers[0]?.label ?? '', m.program.text(m.frame?.fn ?? NONE)];
    const tested = test ? namesIn(m.program, test.node) : [];
    return [...names, ...tested].some((name) => Names.aside.test(name) && !/auth/i.test(name));
  }

  /** Whether a denial that no lack has led to may be one of the caller all the same. */
  private mayBeOfCaller(test: Pick<Test, 'node' | 'mark'> | undefined): boolean {
    const { m, request } = this.scene;
    if (this.isAside(test)) return false;
    if (!this.isInCore()) return true;
    if (!test || test.mark === 'input' || this.isDoorway()) return false;
    const speaks = namesIn(m.program, test.node).some((name) => OF_CALLER.test(name));
    return test.mark === 'verdict' || request.readsCaller || speaks;
  }
}
