import type { Command } from 'commander';
import type { Survey } from '@bug-hunter/engine';
import type { LearnReport, LearnTask } from '@bug-hunter/engine/internal';
import { budgetOptions, capOptions, type BudgetFlags } from '../budget-flags.js';
import { EXIT } from '../exit-codes.js';
import { addGroups, addReadingFlags, flag, formatOption, needing } from '../flags.js';
import { noCacheOption, notEmpty, scopeOptions, wholeNumber, type ScopeFlags } from '../flags.js';
import { modelChoice, replyOptions, type ModelFlags } from '../model-flags.js';
import { supervise } from '../supervise.js';
import type { WorkerFlags } from '../worker-flags.js';
import { readAnswer, refuseTerminal } from '../read-answer.js';

const AFTER_HELP = `
With neither --model nor --answer, it prints the task for a coding agent.

Exit codes:
  0  the task was printed, or no entry was refused
  1  some entries were refused; the others are saved
  2  could not run
  3  incomplete: the model gave no answer, or a file failed`;

const HOW_TO_ANSWER = [
  'Save the object outside the repository. Then run this command again, with the same paths and flags, and add: --answer FILE (or --answer - for stdin)',
  'Accepted entries are kept, so send a refused one again by itself.',
];

interface LearnFlags extends ScopeFlags, ModelFlags, WorkerFlags, BudgetFlags {
  format: 'pretty' | 'json';
  answer?: string;
}

export function addLearn(program: Command): void {
  const command = program
    .command('learn')
    .description('have a model write rows and an access policy for later scans');
  const forModel = [
    flag('--timeout-ms <n>', 'time for one request (default: 600000)', wholeNumber(1)),
    ...replyOptions(),
    ...capOptions(),
  ];
  addReadingFlags(command)
    .addOption(formatOption('output format'))
    .addOption(noCacheOption())
    .addHelpText('after', AFTER_HELP)
    .action(runLearn);
  addGroups(command, {
    'In a coding agent:': [
      flag('--answer <file>', 'check and save this answer; - is stdin', notEmpty).conflicts(
        'model',
      ),
    ],
    'With a model:': [
      flag('--model <provider/name>', 'ask this model', notEmpty),
      ...needing(command, ['--model'], forModel),
    ],
  });
}

async function runLearn(paths: string[], flags: LearnFlags, command: Command): Promise<void> {
  const { model, format, output } = flags;
  if (flags.answer === '-') refuseTerminal(command);
  const answer = flags.answer === undefined ? undefined : await readAnswer(flags.answer);
  const survey = await supervise(async (controls): Promise<Survey<LearnTask | LearnReport>> => {
    const { modelWorker } = await import('@bug-hunter/engine');
    const { learn, learnTask } = await import('@bug-hunter/engine/internal');
    const scope = { ...scopeOptions(paths, flags), ...controls };
    if (answer !== undefined) return learn({ ...scope, answer });
    if (model === undefined) return learnTask(scope);
    const worker = modelWorker(modelChoice(model, flags));
    return learn({ ...scope, model: { worker, ...budgetOptions(flags) } });
  });
  if (survey === undefined) return;

  const { harmlessJson } = await import('@bug-hunter/reporters/internal');
  const { deliver, tell } = await import('../deliver.js');
  const { describeLearning, describeTask } = await import('../describe-learning.js');
  const { artifact, root, notices, incompleteReasons } = survey;
  const isTask = 'instructions' in artifact;
  const pretty = isTask ? describeTask(artifact, HOW_TO_ANSWER) : describeLearning(artifact);
  const json = harmlessJson({ schemaVersion: 1, ...artifact });
  await deliver(format === 'json' ? json : pretty, root, output);
  tell('note', notices);
  tell('incomplete', incompleteReasons);
  if (incompleteReasons.length > 0) process.exitCode = EXIT.incomplete;
  else process.exitCode = !isTask && artifact.refused.length > 0 ? EXIT.findings : EXIT.clean;
}
