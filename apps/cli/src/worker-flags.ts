import { Option, type Command } from 'commander';
import type { ScanOptions } from '@bug-hunter/engine';
import { isGiven, noCacheOption, notEmpty, trueOrFalse, wholeNumber } from './flags.js';

export interface WorkerFlags {
  workerCmd?: string;
  concurrency?: number;
  timeoutMs?: number;
  maxRetries?: number;
  backoffMs?: number;
  maxOutputBytes?: number;
  killGraceMs?: number;
  failFast?: boolean;
  backend?: string;
  mode?: string;
  skillDir?: string;
  hypothesesJson?: string;
  retrievalMaxTokens?: number;
  retrievalMaxFiles?: number;
  cache?: boolean;
  evidenceCache?: string | true;
  evidenceCacheDir?: string;
  cacheMaxEntries?: number;
  cacheMaxBytes?: number;
  cacheMaxAgeDays?: number;
}

type Row = [flags: string, help: string, parse: (text: string) => unknown];

const [ZERO_UP, ONE_UP] = [wholeNumber(0), wholeNumber(1)];

/** These mean nothing without a worker. */
const WORKER_ROWS: readonly Row[] = [
  ['--concurrency <n>', 'workers at once (default: 4)', wholeNumber(1, 64)],
  ['--timeout-ms <n>', 'time for one attempt (default: 120000; 600000 per model call)', ONE_UP],
  ['--max-retries <n>', 'further attempts for a chunk (default: 1)', ZERO_UP],
  ['--backoff-ms <n>', 'pause before a retry; it doubles (default: 1000)', ZERO_UP],
  ['--max-output-bytes <n>', 'most that a worker may print or write (default: 1048576)', ONE_UP],
  ['--kill-grace-ms <n>', 'from SIGTERM to SIGKILL after a timeout (default: 1000)', ZERO_UP],
  ['--fail-fast [bool]', 'start no more workers once a chunk has failed', trueOrFalse],
  ['--backend <label>', 'value of {backend} (default: local-sequential)', notEmpty],
  ['--mode <label>', 'value of {mode} (default: extended)', notEmpty],
  ['--skill-dir <dir>', 'value of {skillDir}', notEmpty],
  ['--hypotheses-json <file>', 'further leads for the workers', notEmpty],
  ['--retrieval-max-tokens <n>', 'most tokens of context beside a chunk', ONE_UP],
  ['--retrieval-max-files <n>', 'most files of context beside a chunk', ONE_UP],
];

/** The rest of those rows also hold for a model. */
const COMMAND_ONLY = ['maxOutputBytes', 'killGraceMs', 'backend', 'mode', 'skillDir'];

const CACHE_ROWS: readonly Row[] = [
  ['--evidence-cache [dir]', 'folder for the cache (default: your cache folder)', notEmpty],
  ['--evidence-cache-dir <dir>', 'the same as --evidence-cache <dir>', notEmpty],
  ['--cache-max-entries <n>', 'most cached answers (default: 10000)', ONE_UP],
  ['--cache-max-bytes <n>', 'most bytes in the cache (default: 268435456)', ONE_UP],
  ['--cache-max-age-days <n>', 'how long an answer is kept (default: 30)', ONE_UP],
];

export function addWorkerFlags(command: Command): Command {
  const option = ([flags, help, parse]: Row): Option =>
    new Option(flags, help).argParser(parse).helpGroup('Workers:');
  const needWorker = WORKER_ROWS.map(option);
  [
    option(['--worker-cmd <command>', 'also have this program review each chunk', notEmpty]),
    ...needWorker,
    ...CACHE_ROWS.map(option),
    noCacheOption().helpGroup('Workers:'),
  ].forEach((one) => command.addOption(one));
  return command.hook('preAction', () => {
    if (isGiven(command, 'workerCmd')) return;
    for (const one of needWorker) {
      const forModel = !COMMAND_ONLY.includes(one.attributeName());
      if (
        !isGiven(command, one.attributeName()) ||
        (forModel && (isGiven(command, 'model') || isGiven(command, 'estimate')))
      )
        continue;
      const needs = forModel ? '--worker-cmd or --model' : '--worker-cmd';
      command.error(`error: option '${one.long}' has no effect without ${needs}`);
    }
  });
}

export function workerOptions(
  flags: WorkerFlags & { output?: string },
): Pick<ScanOptions, 'worker' | 'cache'> {
  const { workerCmd: command, concurrency, timeoutMs, maxRetries, backoffMs } = flags;
  if (command === undefined) return { cache: cacheOptions(flags) };
  const { maxOutputBytes, killGraceMs, failFast, mode, skillDir } = flags;
  return {
    worker: {
      ...{ command, concurrency, timeoutMs, maxRetries, backoffMs, maxOutputBytes, killGraceMs },
      ...{ failFast, mode, skillDir },
      backend: flags.backend ?? (process.env['BUG_HUNTER_BACKEND'] || undefined),
      hypothesesFile: flags.hypothesesJson,
      retrieval: { maxTokens: flags.retrievalMaxTokens, maxFiles: flags.retrievalMaxFiles },
    },
    cache: cacheOptions(flags),
  };
}

export function cacheOptions(flags: WorkerFlags & { output?: string }): ScanOptions['cache'] {
  const { evidenceCache } = flags;
  if (!flags.cache || evidenceCache === 'false') return false;
  const named = [true, 'true'].includes(evidenceCache ?? true) ? undefined : evidenceCache;
  return {
    dir: flags.evidenceCacheDir ?? (typeof named === 'string' ? named : undefined),
    maxEntries: flags.cacheMaxEntries,
    maxBytes: flags.cacheMaxBytes,
    maxAgeDays: flags.cacheMaxAgeDays,
    outputs: flags.output === undefined ? [] : [flags.output],
  };
}
