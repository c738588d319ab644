import type { Check, Knowledge } from '../checks/knowledge.js';
import type { Effect, RowOf, SinkKind } from '../models/schema.js';
import type { Fact } from './facts.js';

/**
 * A state says what an attack still needs, at one point on the way back from a sink. A set bit is
 * always the more dangerous reading, so the state after "this or that" is a bitwise or.
 */
export const Bit = {
  /** One bit for each of a policy's vectors that still works. With none, the flow is harmless. */
  Vectors: 0xff,
  /** The text is decoded further on, which undoes earlier escapes and checks. */
  Decoded: 1 << 8,
  /** Other text is put around it. */
  Built: 1 << 9,
  /** It is turned into text. */
  Text: 1 << 10,
  /** No step that could not be read stands in the way. */
  Unvetted: 1 << 11,
  /** The first bit that a policy may give a meaning of its own. */
  Own: 1 << 12,
} as const;

/** One way to attack a sink. */
export interface Vector {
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
}

/** What one kind of sink makes of the steps between it and a source. */
export interface Policy {
  kind: SinkKind;
  vectors: readonly Vector[];
  /** A parameter that is declared a number has probably been checked, so a flow past it is in doubt. */
  trustsTypes?: boolean;
  /** All parameters of a framework count as its set-up, and not only the fields of its options. */
  trustsSetUp?: boolean;
  /** Whether the sink makes something for later use, for which the options of any library are set-up. */
  isKept?(state: number): boolean;
  initial(variety: string | undefined): number;
  /** The value is put between two texts, in which a `HOLE` stands for what is unknown. */
  concat(state: number, before: string, after: string): number;
  /** The value follows a text in a list, which may be joined further on. */
  listed?(state: number, first: string): number;
  /** What is left after a call that puts its own quotes around the value; by default nothing. */
  quoted?(state: number): number;
  /** `before` is the text of the earlier arguments, each followed by `/`; of a `join`, its separator. */
  effect?(state: number, effect: Effect, before: string): number;
  /** `shared` is the reading that all kinds share, which also applies when this gives nothing. */
  check?(state: number, check: Check, shared: (state: number) => number): number | undefined;
  /** Whether a list is harmless in this state, as in a reply that sends it as JSON. */
  takesOnlyText?(state: number): boolean;
  /** A source that no model names, such as a read of what the program has stored. */
  sourceAt?(fact: Fact): Origin | undefined;
  /** The state that is left when the flow starts at `origin`; by default all of it. */
  fromRemote?(state: number, origin: Origin): number;
  /**
   * Whether a package must expect hostile text in an exported parameter, whose last field or own
   * name is `name`. Without this, only remote input counts.
   */
  fromLibrary?(state: number, name: string, origin: Origin): boolean;
}

export function withVectors(state: number, vectors: number): number {
  return (state & ~Bit.Vectors) | vectors;
}

/** What is left of `state` once the characters in `removes` are harmless; with none, nothing. */
export function without({ vectors }: Policy, state: number, removes: string | undefined): number {
  if (removes === undefined) return 0;
  // A vector that names no character is closed by any row that names its kind.
  const isClosed = ({ needs }: Vector): boolean =>
    needs === '' || [...needs].some((one) => removes.includes(one));
  return vectors.reduce((left, vector, at) => (isClosed(vector) ? left & ~(1 << at) : left), state);
}

/** False for a whole record of inputs that nothing has turned into text. */
export function isText(state: number, { row, fields }: Origin): boolean {
  return !row.record || fields.length > 0 || (state & Bit.Text) !== 0;
}

/** The `fromRemote` of a sink that takes only text. */
export function onlyText(state: number, origin: Origin): number {
  return isText(state, origin) ? state : 0;
}

/** Another site cannot make a browser send a header or a cookie of its choice. */
export function isCrossSite({ row }: Origin): boolean {
  return row.channel !== 'header' && row.channel !== 'cookie';
}

export function isAlive(state: number): boolean {
  return (state & Bit.Vectors) !== 0;
}
