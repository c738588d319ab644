import type { Draft } from './ledger.js';

/**
 * One step of a chunk's review. Roles take their turns in order: each is asked once all tasks of
 * the roles before it are answered, and the chunk is committed after the last.
 */
export interface Role {
  readonly name: string;
  /** One task for each subject; `undefined` is the whole chunk. The same draft gives the same list. */
  subjects(draft: Draft): (string | undefined)[];
  /** The draft with this answer worked in, or what is wrong with the answer's shape. */
  apply(draft: Draft, answer: unknown, subject: string | undefined): Draft | { invalid: string };
}
