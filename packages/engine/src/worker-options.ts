import type { CommandOptions } from '@bug-hunter/workers';

/** A program that reviews each chunk after the analyzer. File names are relative to `cwd`. */
export interface WorkerOptions extends Omit<CommandOptions, 'cwd' | 'env'> {
  /** Workers at once; 4 by default. */
  concurrency?: number;
  /** Further attempts for a chunk; 1 by default. */
  maxRetries?: number;
  /** The pause before the first retry, 1000 by default. It doubles. */
  backoffMs?: number;
  /** Start no more workers once a chunk has failed. */
  failFast?: boolean;
  /** Leads to pass on beside the analyzer's. */
  hypothesesFile?: string;
  /** What a retrieval plan may hold beside its chunk; the adaptive plan's by default. */
  retrieval?: { maxTokens?: number; maxFiles?: number };
}

/** Where parsed files, analyses and workers' answers are kept between scans. */
export interface CacheOptions {
  /** The user's cache folder by default. */
  dir?: string;
  /** Scans that give one name share parsed files and analyses. The root's path by default. */
  project?: string;
  maxEntries?: number;
  maxBytes?: number;
  maxAgeDays?: number;
  /** Files that the caller writes the report to. A change to one does not outdate the cache. */
  outputs?: readonly string[];
}
