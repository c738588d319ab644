import { Option, type Command } from 'commander';
import type { FixOptions, FixResult } from '@bug-hunter/engine';
import { budgetOptions, capOptions, uncapped, type BudgetFlags } from '../budget-flags.js';
import { EXIT } from '../exit-codes.js';
import {
  addGroups,
  addScopeFlags,
  collect,
  flag,
  needing,
  noCacheOption,
  notEmpty,
  scopeOptions,
  stateDirOption,
  wholeNumber,
  type ScopeFlags,
} from '../flags.js';
import { modelChoice, replyOptions, type ModelFlags } from '../model-flags.js';
import { supervise, uninterrupted } from '../supervise.js';
import { VERSION } from '../version.js';
import { cacheOptions, type WorkerFlags } from '../worker-flags.js';

const EXIT_HELP = `
Exit codes:
  0  every finding has a fix, or there is none; with --id, every named one
  1  some findings are left
  2  could not run, or could not apply
  3  the checks fail without a fix, or the canary failed`;

type Passed =
  | 'confidenceThreshold'
  | 'canarySize'
  | 'verificationPlan'
  | 'verificationTotalBudgetMs'
  | 'sandbox'
  | 'stateDir';

interface FixFlags
  extends ScopeFlags, WorkerFlags, ModelFlags, BudgetFlags, Pick<FixOptions, Passed> {
  apply?: true;
  id?: string[];
  review?: true;
}

export function addFix(program: Command): void {
  const command = program
    .command('fix')
    .description('try fixes in a temporary copy, and print those that pass as a patch');
  const forModel = [
    ...replyOptions(),
    ...capOptions(),
    new Option('--review', 'also have the model look for bugs, in the scan and each rescan'),
  ];
  const timeout = flag(
    '--timeout-ms <n>',
    'time to write one fix (default: 600000)',
    wholeNumber(1),
  );
  const groups: Record<string, Option[]> = {
    'Fixing:': [
      new Option('--apply', 'also change your files, if they are still as they were scanned'),
      flag('--id <id>', 'fix only this finding, at any confidence (repeatable)', collect),
      flag(
        '--confidence-threshold <n>',
        'least confidence to fix (default: 75, or fully traced)',
        wholeNumber(0, 100),
      ),
      flag(
        '--canary-size <n>',
        'fixes that must pass before the rest (default: 3)',
        wholeNumber(1),
      ),
      stateDirOption(),
      noCacheOption(),
    ],
    'Verification:': [
      flag('--verification-plan <file>', 'run these checks before and after the fixes', notEmpty),
      flag('--verification-total-budget-ms <n>', 'time for one run of the plan', wholeNumber(1)),
      new Option('--sandbox', 'run checks under bubblewrap, with no network'),
    ],
    'Fixes that no rule can make:': [
      flag('--worker-cmd <command>', 'have this program write them', notEmpty).conflicts('model'),
      flag('--model <provider/name>', 'have this model write them', notEmpty),
      ...needing(command, ['--worker-cmd', '--model'], [timeout]),
      ...needing(command, ['--model'], forModel),
    ],
  };
  addScopeFlags(command).addHelpText('after', EXIT_HELP).action(runFix);
  addGroups(command, groups);
}

async function runFix(paths: string[], flags: FixFlags): Promise<void> {
  const { confidenceThreshold, canarySize, verificationPlan, verificationTotalBudgetMs } = flags;
  const { sandbox, stateDir, workerCmd: command, timeoutMs, model, review } = flags;
  const { deliver, isSaved, tell } = await import('../deliver.js');
  if (command !== undefined) tell('note', [uncapped('a worker')]);
  const result = await supervise(async (controls): Promise<FixResult> => {
    const { fix, modelWorker } = await import('@bug-hunter/engine');
    return fix({
      ...scopeOptions(paths, flags),
      ...controls,
      ...{ confidenceThreshold, canarySize, verificationPlan, verificationTotalBudgetMs },
      ...{ sandbox, stateDir, cache: cacheOptions(flags), toolVersion: VERSION },
      ids: flags.id,
      worker: command === undefined ? undefined : { command, timeoutMs },
      model:
        model === undefined
          ? undefined
          : { worker: modelWorker(modelChoice(model, flags)), review, ...budgetOptions(flags) },
    });
  });
  if (result === undefined) return;

  const { describeFixes, nextStep } = await import('../describe-fixes.js');
  const { printablePatch } = await import('../printable-patch.js');
  const { report, patch, changes, root } = result;
  const { text, notices } = isSaved(flags.output)
    ? { text: patch, notices: [] }
    : printablePatch(result);
  // The patch goes out first, so that it is not lost when it cannot be applied.
  await deliver(text, root, flags.output);
  process.stderr.write(describeFixes(report));
  tell('note', [...report.notices, ...notices]);
  if (flags.apply) {
    const { applyFixes } = await import('@bug-hunter/fixer');
    uninterrupted(() => applyFixes(root, changes));
  }
  process.stderr.write(nextStep(report, flags.apply ?? false));
  const left = report.outcomes.some(({ status }) => status !== 'fixed');
  process.exitCode = report.stopped ? EXIT.incomplete : left ? EXIT.findings : EXIT.clean;
}
