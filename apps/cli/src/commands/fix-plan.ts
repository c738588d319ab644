import type { Command } from 'commander';
import { notEmpty, outputFile, wholeNumber } from '../flags.js';

interface FixPlanFlags {
  report: string;
  repoRoot: string;
  verificationReport?: string;
  confidenceThreshold?: number;
  canarySize?: number;
  baseCommit?: string;
  output?: string;
  fixerScope?: string;
  fixStrategy?: string;
}

export function addFixPlan(program: Command): void {
  program
    .command('fix-plan')
    .description('decide which findings may be fixed automatically; no source is changed')
    .requiredOption('--report <file>', "a scan's JSON report", notEmpty)
    .option('--repo-root <dir>', 'the root of the scanned repository', notEmpty, '.')
    .option('--verification-report <file>', 'the result of "verify run"', notEmpty)
    .option(
      '--confidence-threshold <n>',
      'least confidence (default: 75, or fully traced)',
      wholeNumber(0, 100),
    )
    .option('--canary-size <n>', 'how many fixes go first (default: 3)', wholeNumber(1))
    .option('-o, --output <file>', 'write the plan to a file instead of stdout', outputFile)
    .option('--fixer-scope <file>', 'also write the files that a fix may change', outputFile)
    .option('--fix-strategy <file>', 'also write the plan grouped by folder', outputFile)
    .option('--base-commit <id>', 'the commit to record in the scope', notEmpty)
    .action(fixPlan);
}

async function fixPlan(flags: FixPlanFlags): Promise<void> {
  const { readJsonFile, reportSchema } = await import('@bug-hunter/contracts');
  const { assertSameScope, fixStrategy, fixerScope, planFixes } = await import('@bug-hunter/fixer');
  const { applyVerification, verificationReportSchema } = await import('@bug-hunter/verifier');
  const { harmlessJson } = await import('@bug-hunter/reporters/internal');
  const { deliver } = await import('../deliver.js');
  const { repoRoot: root, confidenceThreshold, canarySize, baseCommit } = flags;

  const report = readJsonFile(flags.report, reportSchema);
  const verification = flags.verificationReport
    ? readJsonFile(flags.verificationReport, verificationReportSchema)
    : undefined;
  const { everyPlace } = await import('@bug-hunter/contracts/internal');
  if (verification) report.findings = applyVerification(everyPlace(report.findings), verification);
  const plan = planFixes(report, { confidenceThreshold, canarySize, verification });
  const { run, files } = report;
  const scope = await fixerScope(plan, { root, runId: run.id, baseCommit, files });
  if (flags.fixerScope) assertSameScope(flags.fixerScope, scope);

  const write = (value: unknown, file?: string): Promise<void> =>
    deliver(harmlessJson(value), scope.repositoryRoot, file);
  await write(plan, flags.output);
  if (flags.fixStrategy) await write(fixStrategy(plan), flags.fixStrategy);
  if (flags.fixerScope) await write(scope, flags.fixerScope);
}
