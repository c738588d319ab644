import { join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { Running, WorkerOptions } from '@bug-hunter/http';
import { collect, folder, notEmpty, wholeNumber } from './flags.js';
import { VERSION } from './version.js';

/** The flags that `serve` and `worker` share. */
export interface ServiceFlags {
  database?: string;
  stateDir?: string;
  allowPath?: string[];
  allowHost?: string[];
  settings?: string;
  concurrency?: number;
  maxQueued?: number;
  workDir?: string;
  drainTimeoutMs?: number;
  leaseMs?: number;
  logLevel?: WorkerOptions['logLevel'];
}

const LONGEST_TIMER: number = 2 ** 31 - 1;

/** It has no parser, because Commander would quote a refused value with its password. */
export function databaseOption(): Option {
  const help = "the postgres:// URL of a fleet's database";
  return new Option('--database <url>', help).env('BUG_HUNTER_DATABASE');
}

export function addServiceFlags(command: Command): Command {
  return command
    .option(
      '--allow-path <dir>',
      'allow scans under this folder; may be repeated',
      (text: string, earlier?: string[]) => collect(resolve(folder(text)), earlier),
    )
    .option('--allow-host <host>', 'allow clones from this Git host; may be repeated', collect)
    .option('--settings <file>', 'limits, and the workers and plans to pick from', notEmpty)
    .option('--work-dir <dir>', 'folder for clones (default: the temporary folder)', folder)
    .option(
      '--drain-timeout-ms <ms>',
      'on SIGTERM, queue running scans again after this long (default: let them end)',
      wholeNumber(0, LONGEST_TIMER),
    )
    .option(
      '--lease-ms <ms>',
      "how long a fleet's silent worker keeps its scan (default: 30000)",
      wholeNumber(1000, LONGEST_TIMER),
    )
    .addOption(
      new Option('--log-level <level>', 'least level that is logged (default: info)').choices([
        'info',
        'warn',
        'error',
        'silent',
      ]),
    );
}

/** The lists of the flags add to those of the settings file. */
export async function serviceOptions(flags: ServiceFlags): Promise<WorkerOptions> {
  const { readSettings, settingsSchema } = await import('@bug-hunter/scan-queue/internal');
  const { database, concurrency, leaseMs, logLevel, allowPath = [], allowHost = [] } = flags;
  const settings = flags.settings ? readSettings(flags.settings) : settingsSchema.parse({});
  settings.allowPaths.push(...allowPath);
  settings.allowHosts.push(...allowHost);
  settings.limits.maxQueued = flags.maxQueued ?? settings.limits.maxQueued;
  return {
    ...{ settings, concurrency, leaseMs, logLevel },
    store: database === undefined ? { folder: await storeFolder(flags.stateDir) } : { database },
    secret: process.env['BUG_HUNTER_SECRET'] || undefined,
    workDir: flags.workDir && resolve(flags.workDir),
    env: process.env,
    toolVersion: VERSION,
  };
}

async function storeFolder(stateDir: string | undefined): Promise<string> {
  const { openStateFolder } = await import('@bug-hunter/contracts/internal');
  const { tell } = await import('./deliver.js');
  const notices: string[] = [];
  const state = openStateFolder(stateDir && resolve(stateDir), process.env, notices);
  tell('note', notices);
  return join(state, 'service');
}

/**
 * An ordinary exit waits for lmdb's writing thread, which may itself be waiting for this one. So
 * until `stopped`, a crash ends in a kill, which the store is built to survive.
 */
export async function killOnCrash(stopped: Promise<void>): Promise<void> {
  const kill = (): void => void process.kill(process.pid, 'SIGKILL');
  process.on('exit', kill);
  await stopped;
  process.off('exit', kill);
}

/** The first SIGTERM or Ctrl-C drains. A second one queues the running scans again at once. */
export function stopOnSignal(running: Running, { drainTimeoutMs }: ServiceFlags): Promise<void> {
  let graceMs = drainTimeoutMs;
  return new Promise((stopped, failed) => {
    for (const name of ['SIGINT', 'SIGTERM']) {
      process.on(name, () => {
        running.stop(graceMs).then(stopped, failed);
        graceMs = 0;
      });
    }
  });
}
