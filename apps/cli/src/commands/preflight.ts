import type { Command } from 'commander';
import type { Preflight } from '@bug-hunter/engine';
import { EXIT } from '../exit-codes.js';
import { formatOption, notEmpty } from '../flags.js';

interface PreflightFlags {
  format: 'pretty' | 'json';
  stateDir?: string;
  evidenceCache?: string;
  sandbox?: true;
}

export function addPreflight(program: Command): void {
  program
    .command('preflight')
    .description('check that this machine can run a scan')
    .addOption(formatOption('output format'))
    .option('--state-dir <dir>', 'the folder for run ledgers to check', notEmpty)
    .option('--evidence-cache <dir>', 'the cache folder to check', notEmpty)
    .option('--sandbox', 'fail when the sandbox is unavailable')
    .addHelpText('after', '\nExits 0 when no check fails, and 2 otherwise.')
    .action(runPreflight);
}

async function runPreflight({ format, ...flags }: PreflightFlags): Promise<void> {
  const { preflight } = await import('@bug-hunter/engine');
  const { deliver, deliverJson, printable } = await import('../deliver.js');
  const cwd = process.cwd();
  const result = await preflight({ ...flags, cwd, env: process.env });
  await (format === 'json' ? deliverJson(result) : deliver(printable(describe(result)), cwd));
  process.exitCode = result.ok ? EXIT.clean : EXIT.error;
}

function describe({ ok, checks }: Preflight): string[] {
  const failed = checks.filter(({ status }) => status === 'fail').map(({ name }) => name);
  return [
    ...checks.flatMap(({ name, status, detail, hint }) => [
      `${status.toUpperCase()}  ${name.padEnd(14)}${detail}`,
      ...(hint === undefined ? [] : [' '.repeat(20) + hint]),
    ]),
    '',
    ok ? 'Preflight passed.' : `Preflight failed: ${failed.join(', ')}.`,
  ];
}
