import type { Guards } from '../checks/guards.js';
import type { Patterns } from '../regex/patterns.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Schemas } from '../validation/parses.js';
import type { Fact } from './facts.js';
import { Filters } from './filters.js';
import type { ExchangeWrites } from './moved-input.js';
import { Path } from './paths.js';
import { Bit, type Policy } from './policy.js';
import { Stepper } from './stepper.js';
import { Tracer, type Flow, type Outcome } from './tracer.js';

/** Steps for each sink. Counting steps, not time, keeps results the same on every machine. */
export const STEP_BUDGET = 20_000;
const DOUBTFUL_BUDGET = 1_500;

/** Finds the source of a value under one policy. Summaries are shared between its searches. */
export class Search {
  private readonly strict: Tracer;
  private readonly lenient: Tracer;
  private readonly thorough: Tracer;
  private readonly empty: Path = Path.empty();

  constructor(
    r: Resolution,
    guards: Guards,
    patterns: Patterns,
    private readonly policy: Policy,
    schemas: Schemas,
    writes: ExchangeWrites,
    private readonly onExhausted: (node: number) => void,
  ) {
    const stepper = new Stepper(
      r,
      new Filters(r, guards, patterns, policy, schemas.reader),
      policy,
      schemas,
      writes,
    );
    this.strict = new Tracer(r.program, stepper, policy, false);
    this.lenient = new Tracer(r.program, stepper, policy, true);
    this.thorough = new Tracer(r.program, stepper, policy, false, true);
  }

  /** A flow into the fields `steps` of `node`, with no step in doubt. Running out of steps is reported. */
  certain(node: number, steps: readonly number[] = []): Outcome {
    const outcome = this.within(STEP_BUDGET, node, steps);
    if (outcome.exhausted) this.onExhausted(node);
    return outcome;
  }

  /** As `certain`, but the caller answers for a search that runs out of `budget`. */
  within(budget: number, node: number, steps: readonly number[] = [], variety?: string): Outcome {
    const start = this.start(node, steps, variety);
    const { flow, exhausted } = this.strict.trace(start, budget);
    const siblings = (): Flow[] | undefined =>
      this.thorough.traceAll(start, budget)?.filter(({ origin }) => !origin.saved);
    return { flow: flow && { ...flow, siblings }, exhausted };
  }

  /** As `certain`, for a value that has come a part of the way and is in this state. */
  resumed(node: number, steps: readonly number[], state: number): Flow | undefined {
    const start = { node, path: this.empty.prependAll(steps), state };
    const { flow, exhausted } = this.strict.trace(start, STEP_BUDGET);
    if (exhausted) this.onExhausted(node);
    return flow;
  }

  /** A certain flow if there is one, and else a doubtful one. */
  any(node: number, steps: readonly number[] = [], variety?: string): Outcome {
    const outcome = this.within(STEP_BUDGET, node, steps, variety);
    if (outcome.flow || outcome.exhausted) return outcome;
    const start = this.start(node, steps, variety);
    return { ...outcome, flow: this.lenient.trace(start, DOUBTFUL_BUDGET).flow };
  }

  private start(node: number, steps: readonly number[], variety: string | undefined): Fact {
    const state = this.policy.initial(variety) | Bit.Unvetted;
    return { node, path: this.empty.prependAll(steps), state };
  }
}
