import type { Command } from 'commander';
import { wholeNumber } from '../flags.js';
import {
  addServiceFlags,
  databaseOption,
  serviceOptions,
  stopOnSignal,
  type ServiceFlags,
} from '../service-flags.js';

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .description("run the scans that a fleet's servers have accepted")
    .addOption(databaseOption().makeOptionMandatory())
    .option('--concurrency <n>', 'scans at once (default: 1)', wholeNumber(1, 256));
  addServiceFlags(command).action(runWorker);
}

async function runWorker(flags: ServiceFlags): Promise<void> {
  const { startWorker } = await import('@bug-hunter/http');
  const stopped = stopOnSignal(await startWorker(await serviceOptions(flags)), flags);
  process.stdout.write('Waiting for scans\n');
  await stopped;
}
