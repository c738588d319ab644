import type { Check, Knowledge } from '../checks/knowledge.js';
import type { Effect, RowOf, SinkKind } from '../models/schema.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Fact } from './facts.js';
import type { Replacement } from './replacement.js';
import { SAFE, type Names, type State } from './state.js';
import type { Flow } from './tracer.js';

/** One way to attack a sink. */
export interface Vector {
  /** The input that a finding's trigger shows; by default the first sample. */
  payload?: string | undefined;
  /** Inputs that use it. A check must stop them all to close it. */
  samples: readonly string[];
  /** Whether a rewritten sample still works. */
  live: RegExp;
  /** The characters without which it cannot work. */
  needs: string;
}

/** Where a flow starts. */
export interface Origin {
  node: number;
  row: RowOf<'source'>;
  /** The fields that are read from the source. */
  fields: readonly string[];
  /** What its route shows about it. */
  known?: Knowledge | undefined;
  /** What its route fixes of a request's path: its first segment, or that no segment is empty. */
  shape?: { hasFixedStart: boolean; hasNoGaps: boolean } | undefined;
  /** The entry point of a library's view, whose code reads the request. */
  entrance?: Entrance;
  /** For a read of a store: how the input got there. */
  saved?: Saved;
}

/** The flow that brings input into a store. */
export interface Saved {
  /** The table, key or queue. */
  record: string;
  /** The part of it that is read back. */
  name: string;
  /** The value that is written. */
  node: number;
  flow: Flow;
  /** Several values share it, and the one that is read may be another. */
  isShared: boolean;
}

/** What one kind of sink makes of the steps between it and a source. */
export interface Policy<V extends string = string, F extends string = string> extends PolicySteps<
  State<NoInfer<V | F>>
> {
  /** The ways to attack the sink, by name; at most 8. The engine closes those that a step stops. */
  vectors: Readonly<Record<V, Vector>>;
  /** What its steps remember on the way, each name with its meaning; at most 10. */
  facts?: Readonly<Record<F, string>>;
  /** The vectors and facts that hold at a sink; by default the first vector. */
  initial?(variety: string | undefined): Names<NoInfer<V | F>>;
}

/** A step is given the state on the side of the sink, and gives that on the side of the source. */
export interface PolicySteps<S> {
  kind: SinkKind;
  /** A parameter that is declared a number has probably been checked, so a flow past it is in doubt. */
  trustsTypes?: boolean;
  /** All parameters of a framework count as its set-up, and not only the fields of its options. */
  trustsSetUp?: boolean;
  /** Whether the sink makes something for later use, for which the options of any library are set-up. */
  isKept?(state: S): boolean;
  /** The value is one of the pieces of a text that is split at its slashes. */
  segment?(state: S): S;
  /** The value is put between two texts, in which a `HOLE` stands for what is unknown. */
  concat?(state: S, before: string, after: string): S;
  /** A call such as `replace` puts the value into another text, which has `before` ahead of it. */
  inserted?(state: S, before: string): S;
  /** The value follows a text in a list, which may be joined further on. */
  listed?(state: S, first: string): S;
  /** What is left after a call that puts its own quotes around the value; by default nothing. */
  quoted?(state: S): S;
  /**
   * `before` is the text of the earlier arguments, each followed by `/`; of a `join`, its separator.
   * `last` is the text of the last argument, if that comes after the value.
   */
  effect?(state: S, effect: Effect, before: string, last?: string): S;
  /** The value is the start of a text, which the next step back cuts it from. */
  fromStart?(state: S): S;
  /** A `replace` runs on the value. Its samples are tried as well. */
  replaced?(state: S, replacement: Replacement | undefined): S;
  /** `shared` is the reading that all kinds share, which also applies when this gives nothing. */
  check?(state: S, check: Check, shared: (state: S) => S): S | undefined;
  /** Whether a list is harmless in this state, as in a reply that sends it as JSON. */
  takesOnlyText?(state: S): boolean;
  /** A source that no model names, such as a read of what the program has stored. */
  sourceAt?(fact: Fact): Origin | undefined;
  /** The state of what is written to a store, given that of what is read back. */
  beforeStore?(state: S): S;
  /** The state that is left when the flow starts at `origin`; by default all of it. */
  fromRemote?(state: S, origin: Origin): S;
  /**
   * Whether a package must expect hostile text in an exported parameter, whose last field or own
   * name is `name`. Without this, only remote input counts.
   */
  fromLibrary?(state: S, name: string, origin: Origin): boolean;
}

/** Checks the names in a policy that stands outside a `flowRule`. */
export function definePolicy<V extends string, F extends string = never>(
  policy: Policy<V, F>,
): Policy<V, F> {
  return policy;
}

/** False for a whole record of inputs that nothing has turned into text. */
export function isText(state: State, { row, fields }: Origin): boolean {
  return !row.record || fields.length > 0 || state.has('text');
}

/** The `fromRemote` of a sink that takes only text. */
export function onlyText<Name extends string>(state: State<Name>, origin: Origin): State<Name> {
  return isText(state, origin) ? state : SAFE;
}

/** Another site cannot make a browser send a header or a cookie of its choice. */
export function isCrossSite({ row }: Origin): boolean {
  return row.channel !== 'header' && row.channel !== 'cookie';
}
