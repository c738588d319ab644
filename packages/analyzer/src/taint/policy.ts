import type { Check, Knowledge } from '../checks/knowledge.js';
import type { Effect, RowOf, SinkKind } from '../models/schema.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Fact } from './facts.js';
import type { Replacement } from './replacement.js';
import type { Flow } from './tracer.js';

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
  /**
   * A test has shown that the value is no string, so the flow ends where one is made: `Text` is
   * cleared, and setting it again is fatal. Only `either` joins states that may have this bit.
   */
  NoString: 1 << 22,
  /** What `Text` was when `NoString` was set. */
  WasText: 1 << 23,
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
  /** The value is one of the pieces of a text that is split at its slashes. */
  segment?(state: number): number;
  /** The value is put between two texts, in which a `HOLE` stands for what is unknown. */
  concat(state: number, before: string, after: string): number;
  /** A call such as `replace` puts the value into another text, which has `before` ahead of it. */
  inserted?(state: number, before: string): number;
  /** The value follows a text in a list, which may be joined further on. */
  listed?(state: number, first: string): number;
  /** What is left after a call that puts its own quotes around the value; by default nothing. */
  quoted?(state: number): number;
  /**
   * `before` is the text of the earlier arguments, each followed by `/`; of a `join`, its separator.
   * `last` is the text of the last argument, if that comes after the value.
   */
  effect?(state: number, effect: Effect, before: string, last?: string): number;
  /** The value is the start of a text, which the next step back cuts it from. */
  fromStart?(state: number): number;
  /** A `replace` runs on the value. Its samples are tried as well. */
  replaced?(state: number, replacement: Replacement | undefined): number;
  /** `shared` is the reading that all kinds share, which also applies when this gives nothing. */
  check?(state: number, check: Check, shared: (state: number) => number): number | undefined;
  /** Whether a list is harmless in this state, as in a reply that sends it as JSON. */
  takesOnlyText?(state: number): boolean;
  /** A source that no model names, such as a read of what the program has stored. */
  sourceAt?(fact: Fact): Origin | undefined;
  /** The state of what is written to a store, given that of what is read back. */
  beforeStore?(state: number): number;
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
  return (state & Bit.Vectors) !== 0 && !(state & Bit.NoString && state & Bit.Text);
}

export function asNoString(state: number): number {
  return (state & ~Bit.Text) | Bit.NoString | (state & Bit.Text ? Bit.WasText : 0);
}

/** Undoes `asNoString`. */
export function ofAnyType(state: number): number {
  return (state & ~(Bit.NoString | Bit.WasText)) | (state & Bit.WasText ? Bit.Text : 0);
}

/** The state of a value that is in one of these. */
export function either(states: readonly number[]): number {
  const isNoString = states.every((state) => state === 0 || state & Bit.NoString);
  return states.reduce((sum, state) => sum | (isNoString ? state : ofAnyType(state)), 0);
}
