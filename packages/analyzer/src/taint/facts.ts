import type { Invocation } from '../resolve/call-graph.js';
import type { Demand } from './demands.js';
import type { Keys } from './keys.js';
import type { Path } from './paths.js';
import type { Origin } from './policy.js';

/** How a value came to be where the previous fact found it. */
type Move = 'argument' | 'return' | 'throw' | 'store' | 'concat' | 'library';

/** Why a step cannot be relied on. */
export type Doubt =
  'unknown-call' | 'guessed-call' | 'unread-check' | 'set-up' | 'shared-state' | 'trusted-source';

/** "Input in the part `path` of `node` would reach the sink", and how. */
export interface Fact {
  node: number;
  path: Path;
  state: number;
  move?: Move | undefined;
  /** The call or store of the move. */
  site?: number | undefined;
  doubt?: { reason: Doubt; site: number } | undefined;
  /** The move is likely but not certain: a callee matched by name, or a computed key. */
  inferred?: boolean | undefined;
  /** The way goes on only through the calls that meet these. */
  given?: readonly Demand[] | undefined;
}

/** A fact with its witness: the way from it to the start of its summary. */
export interface Witnessed extends Fact {
  previous: Witnessed | undefined;
  /** The way through a callee that lies between this fact and `previous`. */
  through: Witnessed | undefined;
}

/** What a step back may ask of the tracer. */
export interface Walk {
  /** The function whose summary is being made, or `NONE` on the way from the sink. */
  readonly fn: number;
  /** The names that the callers of this summary give to the keys of `fn`. */
  readonly keys: Keys | undefined;
  /** Whether to go on despite a doubt about the current fact, which is then recorded. */
  allow(reason: Doubt, site: number): boolean;
  /** Whether it takes steps that are in doubt. */
  readonly lenient: boolean;
  go(fact: Fact): void;
  /** Continues in a summary of the callee, from `starts`, and comes back at each of `calls`. */
  enter(
    starts: readonly Fact[],
    calls: readonly Invocation[],
    given?: readonly Demand[],
    keys?: Keys,
  ): void;
  /** `state` is what is left after checks at the source; by default that of the current fact. */
  found(origin: Origin, state?: number): void;
}
