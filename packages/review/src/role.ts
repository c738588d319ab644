import type { ChunkResult, Draft, Objection, ReviewChunk } from './ledger.js';

/** What is wrong with an answer. The reason is `invalid-claim` by default. */
export interface Invalid {
  invalid: string;
  reason?: Objection['reason'];
}

/**
 * One step of a chunk's review. Roles take their turns in order: each is asked once all tasks of
 * the roles before it are answered, and the chunk is committed after the last.
 */
export interface Role<D extends Draft = Draft> {
  readonly name: string;
  /** One task for each subject; `undefined` is the whole chunk. The same draft gives the same list. */
  subjects(draft: D): (string | undefined)[];
  /** The draft with this answer worked in, or what is wrong with the answer. */
  apply(draft: D, answer: unknown, subject: string | undefined): D | Invalid;
}

/** The roles of a review, and what their work starts from and comes to. */
export interface Procedure<D extends Draft = Draft> {
  readonly roles: readonly Role<D>[];
  start(chunk: ReviewChunk): D;
  /** `reads` are the files that the chunk's answered tasks were shown. */
  result(draft: D, reads: readonly string[]): Omit<ChunkResult, 'chunkId' | 'hunter'>;
}
