import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BugHunterError } from '@bug-hunter/contracts';
import type { Snapshot } from '@bug-hunter/contracts';
import { createExaminer } from './examine.js';
import type { FileBytes, Outcome } from './examine.js';
import { leaveOut } from './file-step.js';
import type { ProcessOptions, ProcessResult, ScopedFile } from './file-step.js';

const MIB = 1024 * 1024;
const BATCH_BYTES = 256 * 1024;
/** Each thread loads the tokeniser and the step anew, which only this much work pays for. */
const BYTES_PER_THREAD = 4 * MIB;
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
  const threads = wanted ?? chooseThreads(unread, ahead);
  const drain = async (examine: (batch: FileBytes[]) => Promise<Outcome<T>[]>): Promise<void> => {
    for (let batch: Batch | undefined; (batch = ahead.shift() ?? unread.next().value);) {
      const { positions } = batch;
      (await examine(batch.files)).forEach((outcome, i) => settle(positions[i] ?? 0, outcome));
      // Ctrl-C is only heard when the event loop turns.
      await nextTurn();
      signal?.throwIfAborted();
    }
  };

  if (threads === 1 || files.length === 0) {
    const examiner = createExaminer(options.step, maxFileBytes, options.countTokens);
    await drain(examiner.examine).finally(examiner.close);
  } else {
    const { FilePool } = await import('./file-pool.js');
    const lanes = Math.min(threads, files.length);
    const pool = new FilePool<T>(lanes, { ...options, maxFileBytes });
    const lane = (): Promise<void> => drain((batch) => pool.examine(batch));
    await Promise.all(Array.from({ length: lanes }, lane)).finally(() => pool.close());
  }

  const result: ProcessResult<T> = { files: [], leftOut: [] };
  for (const outcome of outcomes) {
    if ('outcome' in outcome) result.leftOut.push(outcome);
    else result.files.push(outcome);
  }
  return result;
}

/** Reads ahead just far enough to know how many threads the input is worth. */
function chooseThreads(unread: Iterator<Batch, undefined>, ahead: Batch[]): number {
  // The main thread reads files and receives results, so it needs a core too.
  const most = Math.min(availableParallelism() - 1, MAX_THREADS);
  if (most < 2) return 1;
  let bytes = 0;
  for (let batch: Batch | undefined; bytes < most * BYTES_PER_THREAD; bytes += batch.bytes) {
    batch = unread.next().value;
    if (batch === undefined) break;
    ahead.push(batch);
  }
  return Math.max(1, Math.min(most, Math.floor(bytes / BYTES_PER_THREAD)));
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
