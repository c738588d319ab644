import { resolve } from 'node:path';
import type { Command } from 'commander';
import { EXIT } from '../exit-codes.js';
import { folder, notEmpty, outputOption, wholeNumber } from '../flags.js';

interface RetrievalFlags {
  index: string;
  hypotheses: string;
  maxTokens?: number;
  maxFiles?: number;
  dependencyHops?: number;
  repoRoot?: string;
  output?: string;
}

export function addRetrieval(program: Command): void {
  program
    .command('retrieval')
    .description('choose the code that hypotheses need')
    .command('plan')
    .description('write a retrieval plan from an index and hypotheses')
    .requiredOption('--index <file>', 'the JSON that `bug-hunter index` writes', notEmpty)
    .requiredOption('--hypotheses <file>', 'a JSON array of hypotheses or findings', notEmpty)
    .option('--max-tokens <n>', 'the token budget (default: 48000)', wholeNumber(1))
    .option('--max-files <n>', 'the most files (default: 30)', wholeNumber(1))
    .option('--dependency-hops <n>', 'how far to follow imports (default: 1)', wholeNumber(0))
    .option('--repo-root <dir>', "where the source is (default: the index's root)", folder)
    .addOption(outputOption())
    .action(planFromFiles);
}

async function planFromFiles(flags: RetrievalFlags): Promise<void> {
  const { indexArtifactSchema, readJsonFile } = await import('@bug-hunter/contracts');
  const planner = await import('@bug-hunter/retrieval-planner');
  const index = readJsonFile(flags.index, indexArtifactSchema, {
    hint: 'Write one with `bug-hunter index --output index.json`.',
  });
  const hypotheses = readJsonFile(flags.hypotheses, planner.hypothesesSchema, {
    hint: 'Give an array such as [{ "file": "src/app.js", "claim": "..." }].',
  });
  const root = resolve(flags.repoRoot ?? index.root ?? index.repoRoot ?? '.');

  const counter = await (await import('@bug-hunter/sources')).createTokenCounter();
  const plan = planner.planRetrieval({
    index,
    hypotheses,
    root,
    maxTokens: flags.maxTokens,
    maxFiles: flags.maxFiles,
    dependencyHops: flags.dependencyHops,
    readSource: planner.sourceReader(root),
    countTokens: counter.count,
  });
  counter.close();

  const { deliverJson, tell } = await import('../deliver.js');
  await deliverJson(plan, flags.output);
  tell('warning', plan.warnings);
  if (plan.omitted.some(({ mandatory }) => mandatory)) process.exitCode = EXIT.incomplete;
}
