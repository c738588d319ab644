import { Option, type Command } from 'commander';
import type { Preflight } from '@bug-hunter/engine';
import { EXIT } from '../exit-codes.js';
import { notEmpty } from '../flags.js';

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
    .addOption(
      new Option('-f, --format <format>', 'output format')
        .choices(['pretty', 'json'])
        .default('pretty'),
    )
    .option('--state-dir <dir>', 'the folder for run ledgers to check', notEmpty)
    .option('--evidence-cache <dir>', 'the cache folder to check', notEmpty)
    .option('--sandbox', 'fail when the sandbox is unavailable')
    .addHelpText('after', '\nExits 0 when no check fails, and 2 otherwise.')
    .action(runPreflight);
}

async function runPreflight({ format, ...flags }: PreflightFlags): Promise<void> {
  const { preflight } = await import('@bug-hunter/engine');
  const { harmlessText } = await import('@bug-hunter/reporters');
  const { deliver } = await import('../deliver.js');
  const cwd = process.cwd();
  const result = await preflight({ ...flags, cwd, env: process.env });
  const text =
    format === 'json'
      ? JSON.stringify(result, null, 2)
      : describe(result)
          .map((line) => harmlessText(line))
          .join('\n');
  await deliver(`${text}\n`, cwd);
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
