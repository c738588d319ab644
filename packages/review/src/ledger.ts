import type { Finding, Ruling, StoredTask, TaskFailure } from '@bug-hunter/contracts/internal';
import type { Rejection } from '@bug-hunter/contracts/internal';

export interface ReviewChunk {
  id: string;
  files: readonly string[];
}

/** What the answers to a chunk's tasks add up to. */
export interface Draft {
  claims: readonly unknown[];
  factCard?: unknown;
}

export interface ChunkResult extends Draft {
  chunkId: string;
  hunter: string;
  restsOn: 'snapshot' | readonly string[];
  /** The files of which its Hunters were shown some code. */
  assigned?: readonly string[];
  rulings?: readonly Ruling[];
  /** Files of the chunk that nobody was asked to read whole. */
  omitted?: readonly { path: string; outcome: 'not-analysed' | 'failed'; reason: string }[];
  provisional?: true;
}

/** A file whose bytes are not the pinned ones. */
export interface Drift {
  path: string;
  reason: string;
}

export interface Check {
  rejections: Rejection[];
  problems: Drift[];
}

/** What a review needs of a run's ledger. A `Run` of `@bug-hunter/core-state` is one. */
export interface ReviewLedger {
  readonly snapshotDigest: string;
  readonly chunks: readonly ReviewChunk[];
  /** In risk order. */
  pendingChunks(hunter: string): ReviewChunk[];
  beginChunk(chunkId: string, hunter: string): Drift[];
  checkChunk(result: ChunkResult): Check & { findings: Finding[] };
  commitChunk(result: ChunkResult): Check;
  failChunk(chunkId: string, hunter: string, failure: TaskFailure): void;
  tasks(): StoredTask[];
  task(id: string): StoredTask | undefined;
  storeTask(task: StoredTask, rejections?: readonly Rejection[]): void;
}
