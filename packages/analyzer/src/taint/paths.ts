import { NONE } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { Step } from '../program/steps.js';

const MAX_LENGTH = 5;

/** A chain of steps into a value. Equal chains are the same object. */
export class Path {
  private readonly longer: Map<number, Path> = new Map();

  /** The empty chain. */
  readonly none: Path;
  readonly isCut: boolean;

  private readonly all: readonly number[];

  private constructor(
    readonly id: number,
    readonly head: number,
    private readonly rest: Path | undefined,
    readonly length: number,
    private readonly counter: { next: number },
  ) {
    this.none = rest?.none ?? this;
    this.isCut = head === Step.Lost || (rest?.isCut ?? false);
    this.all = rest ? [head, ...rest.all] : [];
  }

  static empty(): Path {
    return new Path(0, NONE, undefined, 0, { next: 1 });
  }

  get tail(): Path {
    return this.rest ?? this;
  }

  /** Whether the value itself is meant, and not only something inside it. */
  get isWhole(): boolean {
    return this.length === 0 || this.head === Step.Deep;
  }

  /** Whether it ends in what a file holds. */
  get isOfFile(): boolean {
    return this.all.at(-1) === Step.Content;
  }

  steps(): readonly number[] {
    return this.all;
  }

  /** The name of each step's field, and '' where it has none. */
  names(program: Program): string[] {
    return this.all.map((step) => program.string(step));
  }

  prepend(step: number): Path {
    let path = this.longer.get(step);
    if (path) return path;
    if (step === Step.Deep && this.length > 0) {
      path = this.none.prepend(step);
    } else if (this.length >= MAX_LENGTH) {
      const end = this.isOfFile ? [Step.Lost, Step.Content] : [Step.Lost];
      path = this.none.prependAll([
        step,
        ...this.all.slice(0, MAX_LENGTH - 1 - end.length),
        ...end,
      ]);
    } else {
      path = new Path(this.counter.next++, step, this, this.length + 1, this.counter);
    }
    this.longer.set(step, path);
    return path;
  }

  prependAll(steps: readonly number[]): Path {
    return steps.length === 0
      ? this
      : steps.reduceRight<Path>((path, step) => path.prepend(step), this);
  }

  /** What is left to look for inside a value that was written at `steps`, if this path leads there. */
  after(steps: readonly number[], from: number = 0): Path | undefined {
    const step = steps[from];
    if (step === undefined || this.head === Step.Deep) return this;
    const isField = (at: number): boolean => at >= 0 || at === Step.Element || at === Step.Lost;
    const isUnknown = step === Step.Element || this.head === Step.Element;
    const matches = step === this.head || (isUnknown && isField(step) && isField(this.head));
    return matches ? this.tail.after(steps, from + 1) : undefined;
  }
}
