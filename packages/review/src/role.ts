import type { Rejection, StoredTask } from '@bug-hunter/contracts/internal';
import type { ChunkResult, Draft, ReviewChunk } from './ledger.js';

/** What is wrong with an answer. The reason is `invalid-claim` by default. */
export interface Invalid {
  invalid: string;
  reason?: Rejection['reason'];
}

/** How an answer falls into pieces, each of which is valid or not on its own. */
export interface Pieces {
  of(answer: unknown): unknown[];
  /** An answer with these pieces, and the other fields of `rest`. */
  answer(pieces: readonly unknown[], rest?: unknown): unknown;
  /** Rewords a fault of a piece that was checked alone, for its place in the whole answer. */
  at(index: number, fault: string): string;
  /** One line for each of these valid pieces. */
  describe(pieces: readonly unknown[]): string[];
}

/**
 * One step of a chunk's review. Roles take their turns in order: each is asked once all tasks of
 * the roles before it are answered, and the chunk is committed after the last.
 */
export interface Role<D extends Draft = Draft> {
  readonly name: string;
  /** With these, the valid pieces of a rejected answer are kept. */
  readonly pieces?: Pieces;
  /** One task for each subject; `undefined` is the whole chunk. The same draft gives the same list. */
  subjects(draft: D): (string | undefined)[];
  /** The draft with this answer worked in, or what is wrong with the answer. */
  apply(draft: D, answer: unknown, task: Pick<StoredTask, 'subject' | 'basis'>): D | Invalid;
  /** What a valid answer, with the pieces that were kept, has yet to say. */
  lacks?(draft: D, answer: unknown, subject: string | undefined): string | undefined;
}

/** The roles of a review, and what their work starts from and comes to. */
export interface Procedure<D extends Draft = Draft> {
  readonly roles: readonly Role<D>[];
  start(chunk: ReviewChunk): D;
  /** `reads` are the files that the chunk's answered tasks were shown. */
  result(draft: D, reads: readonly string[]): Omit<ChunkResult, 'chunkId' | 'hunter'>;
}
