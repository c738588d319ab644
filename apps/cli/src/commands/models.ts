import type { Command } from 'commander';
import { EXIT } from '../exit-codes.js';
import {
  addReadingFlags,
  formatOption,
  noCacheOption,
  scopeOptions,
  type ScopeFlags,
} from '../flags.js';
import { supervise } from '../supervise.js';

interface CheckFlags extends ScopeFlags {
  format: string;
}

export function addModels(program: Command): void {
  const models = program.command('models').description('work with your rows of library models');
  const check = models
    .command('check')
    .description('show what each row of the config matches, and fail on a mistyped one');
  addReadingFlags(check)
    .addOption(formatOption('output format'))
    .addOption(noCacheOption())
    .action(run);
}

async function run(paths: string[], flags: CheckFlags): Promise<void> {
  const { checkModels } = await import('@bug-hunter/engine');
  const survey = await supervise((controls) =>
    checkModels({ ...scopeOptions(paths, flags), ...controls }),
  );
  if (survey === undefined) return;

  const { harmlessJson } = await import('@bug-hunter/reporters/internal');
  const { deliver, printable, tell } = await import('../deliver.js');
  const { describeRows, placeOfRow } = await import('../describe-rows.js');
  const { artifact, root, notices, incompleteReasons } = survey;
  const text = flags.format === 'json' ? harmlessJson(artifact) : printable(describeRows(artifact));
  await deliver(text, root, flags.output);
  tell('note', notices);
  tell('incomplete', incompleteReasons);
  const errors = artifact.rows.flatMap((row) =>
    row.mistakes.map((mistake) => `${placeOfRow(row)}: ${mistake}`),
  );
  tell('error', errors);
  if (errors.length > 0) process.exitCode = EXIT.error;
  else process.exitCode = incompleteReasons.length > 0 ? EXIT.incomplete : EXIT.clean;
}
