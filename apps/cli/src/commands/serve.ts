import type { Command } from 'commander';
import { notEmpty, wholeNumber } from '../flags.js';
import {
  addServiceFlags,
  databaseOption,
  killOnCrash,
  serviceOptions,
  stopOnSignal,
  type ServiceFlags,
} from '../service-flags.js';

interface ServeFlags extends ServiceFlags {
  port: number;
  host?: string;
  maxBodyBytes?: number;
}

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .description('run the HTTP service')
    .option('--port <n>', 'port to listen on; 0 takes a free one', wholeNumber(0, 65_535), 8080)
    .option('--host <address>', 'address to listen on (default: 127.0.0.1)', notEmpty)
    .addOption(databaseOption())
    .option('--state-dir <dir>', 'folder for the store (default: your state folder)', notEmpty)
    .option('--concurrency <n>', 'scans at once (default: 1, or 0 in a fleet)', wholeNumber(0, 256))
    .option('--max-queued <n>', 'most scans that wait (default: 10000)', wholeNumber(1))
    .option('--max-body-bytes <n>', 'largest request body (default: 1048576)', wholeNumber(1));
  addServiceFlags(command)
    .addHelpText('after', '\nClients send BUG_HUNTER_TOKEN. If it is not set, one is printed.')
    .action(runServe);
}

async function runServe(flags: ServeFlags): Promise<void> {
  const { startService } = await import('@bug-hunter/http');
  const { port, host, maxBodyBytes } = flags;
  const token = process.env['BUG_HUNTER_TOKEN'] || undefined;
  const options = await serviceOptions(flags);
  const service = await startService({ ...options, port, host, maxBodyBytes, token });
  const stopped = stopOnSignal(service, flags);

  const { allowPaths = [], allowHosts = [] } = options.settings ?? {};
  const runsScans = flags.concurrency === undefined ? !flags.database : flags.concurrency > 0;
  // The log goes to stderr, so a collector of it never sees the token.
  const lines = [
    `Listening on ${service.url}`,
    token === undefined && `Token: ${service.token}`,
    allowPaths.length + allowHosts.length === 0 &&
      'Nothing may be scanned yet: add --allow-path DIR or --allow-host HOST.',
    !runsScans && 'This process runs no scans: start bug-hunter worker, or set --concurrency.',
  ];
  process.stdout.write(`${lines.filter(Boolean).join('\n')}\n`);
  await (flags.database === undefined ? killOnCrash(stopped) : stopped);
}
