import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import type { Machine } from '../../evaluate/machine.js';
import { optionsOf, textOf, type Value } from '../../evaluate/values.js';
import { Words } from './words.js';

/** A `denial` says in so many words that the caller may not. A `failure` is any other error. */
export type Answer = 'denial' | 'failure' | 'redirect' | 'success';

/** What is known of the answer along one way through a function. */
export const Way = { Open: 0, Failing: 1, Failed: 2 } as const;

const STATUS = /^(?:status|status_?code|code|httpStatus|error|message|detail)$/i;

/** What a status, an error or the options of a response say. */
export function errorIn(
  values: readonly (Value | undefined)[],
  depth: number = 2,
): 'denial' | 'failure' | undefined {
  const found = values.flatMap(optionsOf).map((one) => {
    if (one.is === 'scalar') {
      const text = textOf(one);
      return Words.denial.test(text) && text.length < 80
        ? 'denial'
        : typeof one.value === 'number' && one.value >= 400 && one.value < 600
          ? 'failure'
          : undefined;
    }
    if (one.lookUp || one.is === 'function') return undefined;
    if (Words.denial.test(one.label) && one.label !== 'user') return 'denial';
    const made = one.library?.call;
    const fields = [...(one.is === 'object' ? (one.fields ?? []) : [])].filter(([name]) =>
      STATUS.test(name),
    );
    const inner = [
      ...fields.map(([, value]) => value),
      ...(one.items?.slice(1, 2) ?? []),
      ...(made ? [...made.values, made.keywords] : []),
    ];
    const isError =
      (one.library !== undefined && Words.failure.test(one.label)) ||
      fields.some(([name, value]) => name === 'error' && (value.is !== 'scalar' || value.value));
    return (depth > 0 ? errorIn(inner, depth - 1) : undefined) ?? (isError ? 'failure' : undefined);
  });
  return found.includes('denial') ? 'denial' : found.find(Boolean);
}

interface Decision {
  guard: number;
  test: number;
}

/** What one link has answered a request, and which of its tests were about the caller. */
export class Answers {
  /** The test after which the caller was turned away. */
  check: number = NONE;
  /** The same, for a test whose outcome is not known. */
  doubt: number = NONE;
  /** The last test of the caller before a denial that does not depend on it in so many words. */
  earlier: number = NONE;
  hasSucceeded: boolean = false;
  hasThrown: boolean = false;
  /** The latest test that went as it did for what the caller lacks. */
  latest: number = NONE;

  private readonly lacking: Map<Frame, Decision[]> = new Map();
  private readonly undecided: Map<Frame, Decision[]> = new Map();
  private readonly ways: Map<Frame, Map<number, number>> = new Map();
  private readonly ends: Map<Frame, number> = new Map();
  /** The functions of which some return depends on no test of the caller. */
  private readonly free: Set<Frame> = new Set();

  constructor(
    private readonly m: Machine,
    /** The handler's own function. What it is unsure about does not make its route less public. */
    private readonly core: number,
  ) {}

  /** Whether the code that runs now does so by default, and not only after an error that never came. */
  get counts(): boolean {
    for (let frame = this.m.frame; frame; frame = frame.caller)
      if (frame.catching > 0 && !this.hasThrown) return false;
    return this.m.reach > (this.check === NONE ? Reach.Dead : Reach.Unlikely);
  }

  decided(guard: number, isKnown: boolean): void {
    const { frame, program } = this.m;
    if (!frame) return;
    const all = isKnown ? this.lacking : this.undecided;
    const test = program.operand(guard, 0);
    all.set(frame, [...(all.get(frame) ?? []), { guard, test }]);
    if (isKnown) this.note(test);
  }

  note(test: number): void {
    this.latest = test;
  }

  /** The test that the current node depends on, through all the calls that lead to it. */
  deciding(
    among: 'lacking' | 'undecided' = 'lacking',
    isDirect: boolean = false,
    until?: Frame,
  ): number {
    const { program } = this.m;
    for (let frame = this.m.frame; frame && frame !== until; frame = frame.caller) {
      const decisions = this[among].get(frame) ?? [];
      for (let guard = program.guard(frame.node); frame.owns(guard); guard = program.guard(guard)) {
        const live =
          program.op(guard) === Op.Either
            ? program.operands(guard).filter((at) => frame.reachUnder(at) > Reach.Dead)
            : [guard];
        const found = live.map((one) => decisions.find((at) => at.guard === one));
        if (found[0] && found.every(Boolean)) return found[0].test;
        if (isDirect && program.flag(guard) !== Branch.Completed) return NONE;
      }
    }
    return NONE;
  }

  /** `isSent` is false for a status that is only set. */
  give(answer: Answer, isSent: boolean = true): void {
    if (!this.counts) return;
    const way = this.way(this.m.frame);
    if (answer === 'success') {
      if (way === Way.Failing) this.mark(Way.Failed);
      else if (this.m.reach > Reach.Unlikely || this.check === NONE) this.hasSucceeded = true;
      return;
    }
    const test = this.deciding('lacking', answer !== 'denial');
    if (this.check === NONE) this.check = test;
    if (this.earlier === NONE && answer === 'denial') this.earlier = this.latest;
    if (this.doubt === NONE && answer !== 'failure' && !this.isInCore())
      this.doubt = this.deciding('undecided', answer !== 'denial');
    this.mark(isSent ? Way.Failed : Way.Failing);
  }

  way(frame: Frame | undefined): number {
    let way: number = Way.Open;
    for (; frame && way === Way.Open; frame = frame.caller)
      way = this.wayUnder(frame, this.m.program.guard(frame.node));
    return way;
  }

  /** A function returns. Its caller's way has failed when all of its own have. */
  leave(frame: Frame): void {
    const way = this.wayUnder(frame, this.m.program.guard(frame.node));
    this.ends.set(frame, Math.min(way, this.ends.get(frame) ?? Way.Failed));
    if (frame.catching === 0 && this.deciding('lacking', false, frame.caller) === NONE)
      this.free.add(frame);
  }

  /** Whether all that a function has returned follows from what the caller lacks. */
  isDecided(frame: Frame): boolean {
    return this.ends.has(frame) && !this.free.has(frame) && this.latest !== NONE;
  }

  resume(from: Frame): void {
    const way = this.ends.get(from) ?? Way.Open;
    if (way !== Way.Open) this.mark(way);
  }

  private isInCore(): boolean {
    let { frame } = this.m;
    while (frame && frame.fn !== this.core) frame = frame.caller;
    return frame !== undefined;
  }

  private wayUnder(frame: Frame, guard: number): number {
    const { program } = this.m;
    const ways = this.ways.get(frame);
    if (!ways) return Way.Open;
    for (; frame.owns(guard); guard = program.guard(guard)) {
      const own = ways.get(guard);
      if (own) return own;
      if (program.op(guard) !== Op.Either) continue;
      const live = program.operands(guard).filter((at) => frame.reachUnder(at) > Reach.Dead);
      if (live.length > 0 && live.every((at) => ways.has(at))) return Way.Failed;
    }
    return ways.get(NONE) ?? Way.Open;
  }

  private mark(way: number): void {
    const { frame, program } = this.m;
    if (!frame) return;
    const ways = this.ways.get(frame) ?? new Map<number, number>();
    this.ways.set(frame, ways);
    for (let guard = program.guard(frame.node); ; guard = program.guard(guard)) {
      ways.set(frame.owns(guard) ? guard : NONE, way);
      if (!frame.owns(guard)) return;
      const isSibling = (other: number): boolean =>
        other !== guard &&
        other !== NONE &&
        program.operand(other, 0) === program.operand(guard, 0);
      if (!frame.isCertain(guard) && ![...ways.keys()].some(isSibling)) return;
    }
  }
}
