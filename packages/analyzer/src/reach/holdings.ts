import type { Channel } from '../models/schema.js';
import type { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import { CHANNELS } from '../taint/channels.js';
import type { Path } from '../taint/paths.js';
import type { NamedInput } from './inputs.js';

/** An input, with the node at which it enters. */
export interface Sent extends NamedInput {
  start: number;
}

/** "The part `path` of `node` may hold input." */
export interface Holding {
  readonly node: number;
  readonly path: Path;
  /** The holding of a parameter that this one follows from. Without one, it holds for any caller. */
  scope: Scope | undefined;
  /** The first input that was found to come here. */
  readonly input: Sent;
  /** It has left its scope through a callback, and so lost track of who passed it in. */
  isStray: boolean;
  readonly next: Holding[];
  /** The fields of a record of inputs that are read off it. */
  reads: NamedInput[] | undefined;
  /** Its place among all holdings. */
  readonly id: number;
}

/** What a function does with input in one part of one parameter, whoever calls it. */
export interface Scope {
  readonly fn: number;
  readonly entry: Holding;
  /** By node. */
  readonly holdings: MultiMap<number, Holding>;
  readonly callers: { from: Holding; site: number; constructs: boolean }[];
  /** The parts of its result, or of a `parameter`, in which the input leaves it. */
  readonly exits: { path: Path; parameter: number | undefined }[];
  /** It stands for several parts, so an exit may be another caller's. */
  isMerged: boolean;
}

const NAMES = Object.keys(CHANNELS) as Channel[];
const FIRST_RECORD = -32;

/** The last step of a path at which a whole record of inputs lies, such as a parsed query. */
export function recordStep(channel: Channel): number {
  return FIRST_RECORD - NAMES.indexOf(channel);
}

export function recordAt({ head }: Path): Channel | undefined {
  return head <= FIRST_RECORD ? NAMES[FIRST_RECORD - head] : undefined;
}

/** Whether the value is input itself, and does not only hold some. */
export function isInput(path: Path): boolean {
  return path.length === 0 || path.head <= FIRST_RECORD || path.head === Step.Lost;
}

/**
 * The same place, where it is only a guess that the input lies there. Such a path ends as one that
 * was cut. It still leads to gaps, but names no input and feeds no dangerous call.
 */
export function guessed(path: Path): Path {
  if (path.isCut) return path;
  return isInput(path) ? path.none.prepend(Step.Lost) : guessed(path.tail).prepend(path.head);
}

/** The path at which a value is input itself, when it is made from the input at `path`. */
export function whole(path: Path): Path {
  return path.isCut ? guessed(path.none) : path.none;
}

/** Where the input lies in what one step leads to, if there is any. */
export function inside(path: Path, step: number): Path | undefined {
  if (isInput(path)) return step === Step.Result ? undefined : whole(path);
  if (path.head === step) return path.tail;
  if (step === Step.Result || path.head === Step.Result) return undefined;
  if (step === Step.Deep) return whole(path);
  if (step === Step.Key || path.head === Step.Key) return undefined;
  if (step === Step.Element) return path.tail;
  return path.head === Step.Element ? guessed(path.tail) : undefined;
}

/** The path in a list of such values. A list of inputs counts as input, or lists would nest forever. */
export function listed(path: Path): Path {
  return path === whole(path) || path.head === Step.Element ? path : path.prepend(Step.Element);
}

export function follow(path: Path | undefined, steps: readonly number[]): Path | undefined {
  for (const step of steps) path &&= inside(path, step);
  return path;
}
