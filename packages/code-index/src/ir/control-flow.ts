import type { IrBuilder, Span } from './ir-builder.js';
import { Branch, NONE, Op } from './module-ir.js';
import type { Layer, Variable, Variables } from './variables.js';

/** One way of arriving at a join: what it assigned, and what is known along it. */
interface Arrival {
  values: Map<Variable, number>;
  guard: number;
}

/** A place that branches jump to. */
export interface Join {
  readonly base: Layer;
  readonly guard: number;
  readonly arrivals: Arrival[];
}

/** Turns structured control flow into merged values and guard chains, for any language. */
export class ControlFlow {
  /** False after a return, throw or jump. */
  reachable: boolean = true;

  constructor(
    private readonly ir: IrBuilder,
    private readonly variables: Variables,
  ) {}

  inFunction(fn: number, body: () => void): void {
    const { reachable } = this;
    const { guard } = this.ir;
    this.reachable = true;
    this.variables.inFunction(fn, body);
    this.reachable = reachable;
    this.ir.guard = guard;
  }

  assume(condition: number, branch: Branch): void {
    const span = this.ir.spanOf(condition);
    this.ir.guard = this.ir.add(Op.Guard, span, [condition], undefined, branch);
  }

  /** Lowers a statement that follows a jump, under a condition that never holds. */
  skipped(span: Span, statement: () => void): void {
    const { guard } = this.ir;
    this.assume(this.ir.add(Op.Literal, span, undefined, 'false'), Branch.True);
    statement();
    this.ir.guard = guard;
    this.reachable = false;
  }

  open(): Join {
    return { base: this.variables.layer, guard: this.ir.guard, arrivals: [] };
  }

  /** Starts a branch from the point where `join` was opened. */
  fork(join: Join): void {
    this.variables.layer = { parent: join.base, values: new Map() };
    this.ir.guard = join.guard;
    this.reachable = true;
  }

  /** Records the current point as one way to `join`. */
  arrive(join: Join): void {
    if (!this.reachable) return;
    const values = new Map<Variable, number>();
    let layer: Layer | undefined = this.variables.layer;
    for (; layer && layer !== join.base; layer = layer.parent) {
      this.ir.spend(layer.values.size);
      for (const [variable, value] of layer.values) {
        if (!variable.closed && !values.has(variable)) values.set(variable, value);
      }
    }
    join.arrivals.push({ values, guard: this.ir.guard });
  }

  jump(join: Join | undefined): void {
    if (join) this.arrive(join);
    this.reachable = false;
  }

  raise(value: number, span: Span): void {
    this.ir.add(Op.Throw, span, [value]);
    this.jump(undefined);
  }

  /** Continues from all the arrivals at `join`, assigning the merged values in `into`. */
  merge(join: Join, span: Span, into: Layer = join.base): void {
    const { arrivals } = join;
    const changed = new Set<Variable>();
    for (const { values } of arrivals) for (const variable of values.keys()) changed.add(variable);
    const merged = [...changed]
      .filter((variable) => !variable.closed)
      .map((variable): [Variable, number] => [variable, this.mergedValue(join, variable, span)]);
    for (const [variable, value] of merged) into.values.set(variable, value);
    this.variables.layer = into;
    this.ir.guard = this.mergedGuard(join, span);
    this.reachable = arrivals.length > 0;
  }

  branch(condition: number, span: Span, whenTrue?: () => void, whenFalse?: () => void): void {
    const close = this.openElse(condition, span, whenTrue);
    whenFalse?.();
    close();
  }

  /**
   * Lowers the true side of a branch and starts the false one, which the result ends. A chain of
   * these takes no stack.
   */
  openElse(condition: number, span: Span, whenTrue?: () => void): () => void {
    const join = this.open();
    const { reachable } = this;
    this.fork(join);
    this.assume(condition, Branch.True);
    whenTrue?.();
    this.arrive(join);
    this.fork(join);
    this.assume(condition, Branch.False);
    return () => {
      this.arrive(join);
      this.merge(join, span);
      this.reachable &&= reachable;
    };
  }

  /** `iteration` lowers one pass. It arrives at `exit` to leave, and at `repeat` to go round. */
  loop(span: Span, iteration: (exit: Join, repeat: Join) => void): void {
    const exit = this.open();
    const header: Layer = { parent: exit.base, values: new Map(), loop: span };
    const repeat: Join = { base: header, guard: exit.guard, arrivals: [] };
    this.fork(repeat);
    const opening = this.ir.add(Op.Region, span);
    iteration(exit, repeat);
    this.arrive(repeat);
    for (const { values, guard } of repeat.arrivals) {
      for (const [variable, value] of values) {
        if (variable.closed || variable.constant) continue;
        this.ir.guard = exit.guard;
        const top = this.variables.valueAt(header, variable, span);
        this.ir.append(top, this.under(guard, value, span));
        // An exit that was lowered before this assignment still follows it on a later pass.
        this.ir.spend(exit.arrivals.length);
        for (const leaving of exit.arrivals) {
          if (!leaving.values.has(variable)) leaving.values.set(variable, top);
        }
      }
    }
    this.ir.guard = exit.guard;
    this.ir.add(Op.Region, span, [opening, ...repeat.arrivals.map(({ guard }) => guard)]);
    this.merge(exit, span);
  }

  /** A block, the handlers of what it throws, and what runs after either. */
  attempt(span: Span, block: () => void, handlers: (() => void)[], cleanUp?: () => void): void {
    const done = this.open();
    const thrown = this.open();
    this.fork(done);
    this.arrive(thrown);
    // Guards that say nothing, so that the block's statements do not seem to precede a handler's.
    const outcome = handlers.length > 0 ? this.ir.add(Op.Unknown, span) : NONE;
    if (outcome !== NONE) this.assume(outcome, Branch.Completed);
    block();
    this.arrive(done);
    // Anything in the block may throw: a handler sees the values from before it and after it.
    this.reachable = true;
    this.arrive(thrown);
    for (const handler of handlers) {
      this.fork(done);
      this.merge(thrown, span, this.variables.layer);
      this.assume(outcome, Branch.Completed);
      handler();
      this.arrive(done);
    }
    this.merge(done, span);
    if (!cleanUp) return;
    const { reachable } = this;
    this.reachable = true;
    cleanUp();
    this.reachable &&= reachable;
  }

  private mergedValue(join: Join, variable: Variable, span: Span): number {
    this.ir.spend(join.arrivals.length);
    const candidates: [value: number, guard: number][] = [];
    for (const { values, guard } of join.arrivals) {
      const value = values.get(variable) ?? this.variables.valueAt(join.base, variable, span);
      if (value !== NONE) candidates.push([value, guard]);
      else this.variables.vary(variable);
    }
    const first = candidates[0]?.[0] ?? NONE;
    if (candidates.every(([value]) => value === first)) return first;
    const operands = candidates.map(([value, guard]) => this.under(guard, value, span));
    this.ir.guard = join.guard;
    return this.ir.add(Op.Read, span, operands);
  }

  /** The value as it leaves a branch, so that the branch's checks apply to it alone. */
  private under(guard: number, value: number, span: Span): number {
    this.ir.guard = guard;
    return this.ir.add(Op.Read, span, [value]);
  }

  private mergedGuard(join: Join, span: Span): number {
    const guards = join.arrivals.map(({ guard }) => guard);
    if (guards.length === 1) return guards[0] ?? NONE;
    if (guards.length === 0 || guards.includes(join.guard)) return join.guard;
    const tests = guards.map((guard) => this.beforeCalls(guard, join.guard));
    const [a, b] = tests.map((guard) => this.ir.operandsOf(guard)[0]);
    const isFirstTest = (guard: number): boolean =>
      this.ir.opOf(guard) === Op.Guard && this.ir.guardOf(guard) === join.guard;
    const isTotal = guards.length === 2 && tests.every(isFirstTest) && a === b;
    if (isTotal && tests.every((test, at) => test === guards[at])) return join.guard;
    this.ir.guard = join.guard;
    return this.ir.add(Op.Either, span, guards, undefined, isTotal ? Branch.Completed : 0);
  }

  /** The nearest guard that says more than that calls have returned. */
  private beforeCalls(guard: number, outer: number): number {
    while (guard !== outer && this.ir.flagOf(guard) === Branch.Completed) {
      this.ir.spend(1);
      guard = this.ir.guardOf(guard);
    }
    return guard;
  }
}
