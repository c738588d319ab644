import type { Machine } from '../../evaluate/machine.js';
import type { Thing } from '../../evaluate/values.js';
import type { Entry, Link } from '../router.js';
import type { Answers, Refusal } from './answers.js';
import type { Request } from './request.js';

/** One link of one chain, as it is tried on one request. */
export interface Scene {
  readonly m: Machine;
  readonly entry: Entry;
  readonly link: Link;
  /** The link's function, with those that it wraps. */
  readonly layers: readonly Thing[];
  readonly request: Request;
  readonly answers: Answers;
  /** The function that lets the request go on. */
  readonly next: Thing;
  /** The responses and errors that have been made, and are yet to be returned or thrown. */
  readonly made: Map<Thing, Refusal | 'success'>;
  /** A library's check that has refused the caller. */
  declared: { level: 'user' | 'role'; site: number } | undefined;
  /** Something that may be a check, and could not be read. */
  unread: number;
}
