import { realpathSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { EXIT } from '../exit-codes.js';
import { notEmpty, outputFile, wholeNumber } from '../flags.js';
import { supervise } from '../supervise.js';

interface CommonFlags {
  repoRoot: string;
  output?: string;
}

interface RunFlags extends CommonFlags {
  plan: string;
  report?: string;
  required: 'true' | 'false';
  totalBudgetMs?: number;
  maxOutputBytes?: number;
  sandbox?: boolean;
}

export function addVerify(program: Command): void {
  const verify = program.command('verify').description("run a project's own checks within limits");
  const add = (name: string, description: string): Command =>
    verify
      .command(name)
      .description(description)
      .option('--repo-root <dir>', 'the root of the project', notEmpty, '.')
      .option('-o, --output <file>', 'write the result to a file instead of stdout', outputFile);
  const required = new Option('--required <boolean>', 'whether a plan must prove something')
    .choices(['true', 'false'])
    .default('true');

  add('propose', "write a plan from the project's scripts; nothing is run").action(propose);
  add('run', 'run the checks of a plan')
    .requiredOption('--plan <file>', 'the verification plan', notEmpty)
    .option('--report <file>', "a scan's JSON report, whose findings may name checks", notEmpty)
    .addOption(required)
    .option('--total-budget-ms <n>', 'time for all checks (default: 600000)', wholeNumber(1))
    .option('--max-output-bytes <n>', 'output kept per stream (default: 65536)', wholeNumber(1))
    .option('--sandbox', 'run under bubblewrap with no network, or refuse')
    .action(run);
}

async function propose({ repoRoot, output }: CommonFlags): Promise<void> {
  const { proposePlan } = await import('@bug-hunter/verifier');
  const { harmlessJson } = await import('@bug-hunter/reporters/internal');
  const { deliver } = await import('../deliver.js');
  await deliver(harmlessJson(proposePlan(repoRoot)), realpathSync.native(repoRoot), output);
}

async function run(flags: RunFlags): Promise<void> {
  const { readJsonFile, reportSchema } = await import('@bug-hunter/contracts');
  const { readVerificationPlan, verify } = await import('@bug-hunter/verifier');
  const { harmlessJson } = await import('@bug-hunter/reporters/internal');
  const { deliver, tell } = await import('../deliver.js');
  const { repoRoot: root, totalBudgetMs, maxOutputBytes, sandbox } = flags;
  const plan = readVerificationPlan(flags.plan, root);
  const { everyPlace } = await import('@bug-hunter/contracts/internal');
  const findings = everyPlace(
    flags.report ? readJsonFile(flags.report, reportSchema).findings : [],
  );
  const report = await supervise(({ signal }) =>
    verify(plan, {
      ...{ root, findings, totalBudgetMs, maxOutputBytes, sandbox, signal },
      env: process.env,
      required: flags.required === 'true',
      onCheck: ({ id, status, durationMs }) => tell(status, [`${id} (${durationMs} ms)`]),
    }),
  );
  if (report === undefined) return;
  await deliver(harmlessJson(report), report.repositoryRoot, flags.output);
  tell('failed', report.failures);
  process.exitCode = report.ok ? EXIT.clean : EXIT.incomplete;
}
