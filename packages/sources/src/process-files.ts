import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BugHunterError, type Snapshot } from '@bug-hunter/contracts';
import type { FileBytes, Outcome } from './examine.js';
import { leaveOut } from './file-step.js';
import type { ProcessOptions, ProcessResult, ScopedFile } from './file-step.js';
import { InlineLane } from './inline-lane.js';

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

  const settings = { ...options, maxFileBytes };
  const pool =
    workers > 0 ? new (await import('./file-pool.js')).FilePool<T>(workers, settings) : undefined;
  const here = inline ? new InlineLane(files.length, workers > 0, settings) : undefined;
  const lanes = [...Array.from({ length: workers }, () => pool), here];
  try {
    await Promise.all(lanes.flatMap((lane) => (lane ? drain((batch) => lane.examine(batch)) : [])));
    await here?.finish();
  } finally {
    // When one lane fails, the others find no more work.
    ahead.length = 0;
    unread.return(undefined);
    here?.close();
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
