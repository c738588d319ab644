import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BugHunterError, decode } from '@bug-hunter/contracts';
import type { Snapshot } from '@bug-hunter/contracts';
import { createExaminer } from './examine.js';
import type { FileBytes, Outcome } from './examine.js';
import { leaveOut } from './file-step.js';
import type { ProcessOptions, ProcessResult, ScopedFile } from './file-step.js';
import { TokenThread, type Uncounted } from './token-thread.js';

const MIB = 1024 * 1024;
const BATCH_BYTES = 256 * 1024;
/** Each thread loads the tokeniser and the step anew, which only this much work pays for. */
const BYTES_PER_THREAD = 6 * MIB;
const MAX_THREADS = 8;

interface Batch {
  positions: number[];
  files: FileBytes[];
  bytes: number;
}

/** Reads each file once, for its hash, the content skip rules, its token count and the step. */
export async function processFiles<T = undefined>(
  snapshot: Snapshot,
  files: readonly ScopedFile[],
  options: ProcessOptions<T> = {},
): Promise<ProcessResult<T>> {
  const { signal, onProgress, threads: wanted, maxFileBytes = 2 * MIB } = options;
  if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 1)) {
    throw new BugHunterError('invalid-threads', `${wanted} is not a number of threads.`, {
      hint: 'Give a whole number, 1 or more.',
    });
  }
  signal?.throwIfAborted();
  const outcomes = new Array<Outcome<T>>(files.length);
  let done = 0;
  const settle = (position: number, outcome: Outcome<T>): void => {
    outcomes[position] = outcome;
    onProgress?.(++done, files.length);
  };

  const unread = readBatches(snapshot, files, options.recall, settle);
  const ahead: Batch[] = [];
  const { workers, inline } = shareWork(wanted, unread, ahead, files.length);
  const drain = async (examine: (batch: FileBytes[]) => Promise<Outcome<T>[]>): Promise<void> => {
    for (let batch: Batch | undefined; (batch = ahead.shift() ?? unread.next().value);) {
      const { positions } = batch;
      (await examine(batch.files)).forEach((outcome, i) => settle(positions[i] ?? 0, outcome));
      // Ctrl-C is only heard when the event loop turns.
      await nextTurn();
      signal?.throwIfAborted();
    }
  };

  const { step, countTokens = true } = options;
  const hasSpareCore = inline && workers === 0 && wanted !== 1 && availableParallelism() > 1;
  const tokens = hasSpareCore && countTokens && step ? TokenThread.start() : undefined;
  const examiner = createExaminer(step, maxFileBytes, countTokens && !tokens);
  const examineHere = async (batch: FileBytes[]): Promise<Outcome<T>[]> => {
    const found: Outcome<T>[] = [];
    const uncounted: Uncounted[] = [];
    for (const file of batch) {
      const outcome = await examiner.examineOne(file);
      found.push(outcome);
      if (tokens && !('outcome' in outcome)) {
        uncounted.push({ file: outcome, text: decode(file.bytes).text });
      }
      // A worker gets its next batch only when the event loop turns.
      if (workers > 0) await nextTurn();
    }
    tokens?.add(uncounted);
    return found;
  };
  const pool =
    workers > 0
      ? new (await import('./file-pool.js')).FilePool<T>(workers, { ...options, maxFileBytes })
      : undefined;
  try {
    await Promise.all([
      ...(pool ? Array.from({ length: workers }, () => drain((batch) => pool.examine(batch))) : []),
      ...(inline ? [drain(examineHere)] : []),
    ]);
    await tokens?.finish();
  } finally {
    tokens?.close();
    examiner.close();
    await pool?.close();
  }

  const result: ProcessResult<T> = { files: [], leftOut: [] };
  for (const outcome of outcomes) {
    if ('outcome' in outcome) result.leftOut.push(outcome);
    else result.files.push(outcome);
  }
  return result;
}

/** Reads ahead just far enough to know whether there is work, and how many threads it is worth. */
function shareWork(
  wanted: number | undefined,
  unread: Iterator<Batch, undefined>,
  ahead: Batch[],
  files: number,
): { workers: number; inline: boolean } {
  const most = wanted === undefined ? Math.min(availableParallelism(), MAX_THREADS) - 1 : 0;
  let bytes = 0;
  for (let batch: Batch | undefined; bytes <= most * BYTES_PER_THREAD; bytes += batch.bytes) {
    batch = unread.next().value;
    if (batch === undefined) break;
    ahead.push(batch);
  }
  if (ahead.length === 0) return { workers: 0, inline: false };
  if (wanted !== undefined && wanted > 1)
    return { workers: Math.min(wanted, files), inline: false };
  return { workers: Math.min(most, Math.floor(bytes / BYTES_PER_THREAD)), inline: true };
}

function* readBatches<T>(
  snapshot: Snapshot,
  files: readonly ScopedFile[],
  recall: ProcessOptions<T>['recall'],
  settle: (position: number, outcome: Outcome<T>) => void,
): Generator<Batch, undefined> {
  let batch: Batch = { positions: [], files: [], bytes: 0 };
  for (const [position, file] of files.entries()) {
    const read = snapshot.read(file.path);
    if (!read.ok) {
      const outcome = read.reason === 'too-large' ? 'not-analysed' : 'failed';
      settle(position, leaveOut(file, outcome, read.reason, read.detail));
      continue;
    }
    const known = recall?.(file, read.bytes);
    if (known) {
      settle(position, known);
      continue;
    }
    batch.positions.push(position);
    batch.files.push({ ...file, bytes: read.bytes });
    batch.bytes += read.bytes.length;
    if (batch.bytes < BATCH_BYTES && batch.files.length < 64) continue;
    yield batch;
    batch = { positions: [], files: [], bytes: 0 };
  }
  if (batch.files.length > 0) yield batch;
  return undefined;
}
