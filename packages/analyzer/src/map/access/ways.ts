import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import type { Machine } from '../../evaluate/machine.js';

/** `Failing`: an error's status is set. `Failed`: the error is sent. */
export const Way = { Open: 0, Failing: 1, Failed: 2 } as const;

/** What is known of the answer along each way through the functions that run. */
export class Ways {
  /** By guard. `NONE` stands for the whole function. */
  private readonly marked: Map<Frame, Map<number, number>> = new Map();
  private readonly ends: Map<Frame, number> = new Map();

  constructor(private readonly m: Machine) {}

  current(): number {
    let way: number = Way.Open;
    if (this.marked.size === 0) return way;
    for (let { frame } = this.m; frame && way === Way.Open; frame = frame.caller)
      way = this.under(frame, this.m.program.guard(frame.node));
    return way;
  }

  /** Marks the way to the current node, or that under `start`. */
  mark(way: number, start?: number): void {
    const { frame, program } = this.m;
    if (!frame) return;
    const ways = this.marked.get(frame) ?? new Map<number, number>();
    this.marked.set(frame, ways);
    for (let guard = start ?? program.guard(frame.node); ; guard = program.guard(guard)) {
      ways.set(frame.owns(guard) ? guard : NONE, way);
      if (!frame.owns(guard) || guard === start) return;
      // Both sides of one test.
      const isSibling = (other: number): boolean =>
        other !== guard &&
        other !== NONE &&
        program.operand(other, 0) === program.operand(guard, 0);
      if (!frame.isCertain(guard) && !frame.isTrying(guard) && ![...ways.keys()].some(isSibling))
        return;
    }
  }

  /** A function returns. Its caller's way has failed when all of its own have. */
  leave(frame: Frame): void {
    const way = this.under(frame, this.m.program.guard(frame.node));
    if (way !== Way.Open || frame.reachOf(frame.node) > Reach.Unlikely)
      this.ends.set(frame, Math.min(way, this.ends.get(frame) ?? Way.Failed));
  }

  resume(from: Frame): void {
    const way = this.ends.get(from) ?? Way.Open;
    this.ends.delete(from);
    if (way !== Way.Open) this.mark(way);
  }

  private under(frame: Frame, guard: number): number {
    const { program } = this.m;
    const ways = this.marked.get(frame);
    if (!ways) return Way.Open;
    for (; frame.owns(guard); guard = program.guard(guard)) {
      const own = ways.get(guard);
      if (own) return own;
      if (program.op(guard) !== Op.Either) continue;
      const live = program.operands(guard).filter((at) => frame.reachUnder(at) > Reach.Dead);
      this.m.spend(live.length);
      if (live.length > 0 && live.every((at) => this.under(frame, at) !== Way.Open))
        return Way.Failed;
    }
    return ways.get(NONE) ?? Way.Open;
  }
}
