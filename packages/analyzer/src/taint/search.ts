import { NONE } from '@bug-hunter/code-index/internal';
import type { Guards } from '../checks/guards.js';
import type { Knowledge } from '../checks/knowledge.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Parses } from '../validation/parses.js';
import type { Fact, Walk } from './facts.js';
import { Filters } from './filters.js';
import type { ExchangeWrites } from './moved-input.js';
import { Path } from './paths.js';
import { Bit } from './bits.js';
import { compile, type CompiledPolicy } from './compile.js';
import type { Policy } from './policy.js';
import { Stepper } from './stepper.js';
import { Tracer, type Flow, type Outcome } from './tracer.js';

/** Steps for each sink. Counting steps, not time, keeps results the same on every machine. */
export const STEP_BUDGET = 20_000;
const DOUBTFUL_BUDGET = 1_500;
/** A search that runs out leaves many paths behind, so all is forgotten after this many. */
const MAX_EXHAUSTED = 32;

/** The tracers of one policy, with the paths that their summaries are about. */
interface Tracers {
  strict: Tracer;
  lenient: Tracer;
  thorough: Tracer;
  empty: Path;
}

const stay = (): void => undefined;
/** Takes a step only to see what it passes. */
const STANDING: Walk = {
  fn: NONE,
  keys: undefined,
  lenient: true,
  allow: () => true,
  go: stay,
  enter: stay,
  found: stay,
};

/** Finds the source of a value under one policy. Summaries are shared between its searches. */
export class Search {
  private readonly policy: CompiledPolicy;
  private readonly filters: Filters;
  private readonly stepper: Stepper;
  private tracers: Tracers;
  private exhausted: number = 0;

  constructor(
    private readonly r: Resolution,
    guards: Guards,
    policy: Policy,
    parses: Parses,
    writes: ExchangeWrites,
    private readonly onExhausted: (node: number) => void,
  ) {
    this.policy = compile(policy);
    this.filters = new Filters(r, guards, this.policy, parses.reader);
    this.stepper = new Stepper(r, this.filters, this.policy, parses, writes);
    this.tracers = this.newTracers();
  }

  /** A flow into the fields `steps` of `node`, with no step in doubt. Running out of steps is reported. */
  certain(node: number, steps: readonly number[] = []): Outcome {
    const outcome = this.within(STEP_BUDGET, node, steps);
    if (outcome.exhausted) this.onExhausted(node);
    return outcome;
  }

  /** As `certain`, but the caller answers for a search that runs out of `budget`. */
  within(budget: number, node: number, steps: readonly number[] = [], variety?: string): Outcome {
    const start = (): Fact => this.start(node, steps, variety);
    const { flow, exhausted } = this.traceStrictly(start(), budget);
    const siblings = (): Flow[] | undefined =>
      this.tracers.thorough.traceAll(start(), budget)?.filter(({ origin }) => !origin.saved);
    return { flow: flow && { ...flow, siblings }, exhausted };
  }

  /** As `certain`, for a value that has come a part of the way and is in this state. */
  resumed(node: number, steps: readonly number[], state: number): Flow | undefined {
    const { flow, exhausted } = this.traceStrictly(
      { ...this.start(node, steps), state },
      STEP_BUDGET,
    );
    if (exhausted) this.onExhausted(node);
    return flow;
  }

  /** A certain flow if there is one, and else a doubtful one. */
  any(
    node: number,
    steps: readonly number[] = [],
    variety?: string,
    budget: number = STEP_BUDGET,
  ): Outcome {
    const outcome = this.within(budget, node, steps, variety);
    if (outcome.flow || outcome.exhausted) return outcome;
    const start = this.start(node, steps, variety);
    return { ...outcome, flow: this.tracers.lenient.trace(start, DOUBTFUL_BUDGET).flow };
  }

  private traceStrictly(start: Fact, budget: number): Outcome {
    const outcome = this.tracers.strict.trace(start, budget);
    if (outcome.exhausted && ++this.exhausted % MAX_EXHAUSTED === 0)
      this.tracers = this.newTracers();
    return outcome;
  }

  private newTracers(): Tracers {
    const { r, stepper, policy } = this;
    return {
      strict: new Tracer(r.program, stepper, policy, false),
      lenient: new Tracer(r.program, stepper, policy, true),
      thorough: new Tracer(r.program, stepper, policy, false, true),
      empty: Path.empty(),
    };
  }

  /** The checks that the value of a fact has passed there, in their order. */
  checksAt({ node, path, state }: Fact): Knowledge[] {
    return this.filters.during(() => this.stepper.step({ node, path, state }, STANDING));
  }

  private start(node: number, steps: readonly number[], variety?: string): Fact {
    const state = this.policy.initial(variety) | Bit.Unvetted;
    return { node, path: this.tracers.empty.prependAll(steps), state };
  }
}
