import type { Machine } from '../../../evaluate/machine.js';
import type { Thing } from '../../../evaluate/values.js';
import type { Entry, Link } from '../../router.js';
import type { Answers } from './answers.js';
import type { Budget } from './budget.js';
import type { TypedRequest } from './request.js';

/** One link of one chain, as it is tried on one request. */
export interface Scene {
  readonly m: Machine;
  readonly entry: Entry;
  readonly link: Link;
  /** The link's function, with those that it wraps. */
  readonly layers: readonly Thing[];
  readonly request: TypedRequest;
  readonly answers: Answers;
  readonly budget: Budget;
  /** The function that lets the request go on. */
  readonly next: Thing;
}
