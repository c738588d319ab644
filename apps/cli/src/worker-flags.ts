import type { Command } from 'commander';
import type { ScanOptions } from '@bug-hunter/engine';
import type { WorkerOptions } from '@bug-hunter/engine/internal';
import { addGroups, flag, needing, noCacheOption } from './flags.js';
import { notEmpty, trueOrFalse, wholeNumber } from './flags.js';

export interface WorkerFlags {
  workerCmd?: string;
  concurrency?: number;
  timeoutMs?: number;
  maxRetries?: number;
  backoffMs?: number;
  maxOutputBytes?: number;
  killGraceMs?: number;
  failFast?: boolean;
  hypothesesJson?: string;
  retrievalMaxTokens?: number;
  retrievalMaxFiles?: number;
  cache?: boolean;
  evidenceCache?: string | true;
  cacheMaxEntries?: number;
  cacheMaxBytes?: number;
  cacheMaxAgeDays?: number;
}

const [ZERO_UP, ONE_UP] = [wholeNumber(0), wholeNumber(1)];

export function addWorkerFlags(command: Command): Command {
  const forWorker = [
    flag('--max-output-bytes <n>', 'most that it may print or write (default: 1048576)', ONE_UP),
    flag('--kill-grace-ms <n>', 'from SIGTERM to SIGKILL after a timeout (default: 1000)', ZERO_UP),
  ];
  const forReview = [
    flag('--concurrency <n>', 'tasks at once (default: 4)', wholeNumber(1, 64)),
    flag(
      '--timeout-ms <n>',
      'time for one attempt (default: 120000; 600000 per model call)',
      ONE_UP,
    ),
    flag('--max-retries <n>', 'further attempts for a chunk (default: 1)', ZERO_UP),
    flag('--backoff-ms <n>', 'pause before a retry; it doubles (default: 1000)', ZERO_UP),
    flag('--fail-fast [bool]', 'start no more tasks once a chunk has failed', trueOrFalse),
    flag('--hypotheses-json <file>', 'further leads for the reviewer', notEmpty),
    flag('--retrieval-max-tokens <n>', 'most tokens of context beside a chunk', ONE_UP),
    flag('--retrieval-max-files <n>', 'most files of context beside a chunk', ONE_UP),
  ];
  return addGroups(command, {
    'Worker:': [
      flag('--worker-cmd <command>', 'also have this program review each chunk', notEmpty),
      ...needing(command, ['--worker-cmd'], forWorker),
    ],
    'With a model or a worker:': needing(
      command,
      ['--worker-cmd', '--model'],
      forReview,
      '--estimate',
    ),
    'Cache:': [
      noCacheOption(),
      flag('--evidence-cache [dir]', 'folder for the cache (default: your cache folder)', notEmpty),
      flag('--cache-max-entries <n>', 'most cached answers (default: 10000)', ONE_UP),
      flag(
        '--cache-max-bytes <n>',
        'most bytes of answers, and of scans (default: 256 MiB, 1 GiB)',
        ONE_UP,
      ),
      flag('--cache-max-age-days <n>', 'how long an entry is kept (default: 30)', ONE_UP),
    ],
  });
}

/** What holds for a model and a worker alike. */
export function reviewLimits(
  flags: WorkerFlags,
): Pick<
  WorkerOptions,
  'concurrency' | 'maxRetries' | 'backoffMs' | 'failFast' | 'hypothesesFile' | 'retrieval'
> {
  const { concurrency, maxRetries, backoffMs, failFast, hypothesesJson: hypothesesFile } = flags;
  const retrieval = { maxTokens: flags.retrievalMaxTokens, maxFiles: flags.retrievalMaxFiles };
  return { concurrency, maxRetries, backoffMs, failFast, hypothesesFile, retrieval };
}

type CacheFlags = WorkerFlags & {
  output?: string;
  destinations?: { output?: string | undefined }[];
};

export function workerOptions(flags: CacheFlags): Pick<ScanOptions, 'worker' | 'cache'> {
  const { workerCmd: command, timeoutMs, maxOutputBytes, killGraceMs } = flags;
  const limits = { ...reviewLimits(flags), timeoutMs, maxOutputBytes, killGraceMs };
  const worker = command === undefined ? undefined : { command, ...limits };
  return { worker, cache: cacheOptions(flags) };
}

export function cacheOptions(flags: CacheFlags): ScanOptions['cache'] {
  const { evidenceCache, destinations = [flags] } = flags;
  if (!flags.cache || evidenceCache === 'false') return false;
  return {
    dir: typeof evidenceCache === 'string' && evidenceCache !== 'true' ? evidenceCache : undefined,
    maxEntries: flags.cacheMaxEntries,
    maxBytes: flags.cacheMaxBytes,
    maxAgeDays: flags.cacheMaxAgeDays,
    outputs: destinations.flatMap(({ output }) => output ?? []),
  };
}
