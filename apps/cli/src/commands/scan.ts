import { Option, type Command } from 'commander';
import type { FailOn } from '@bug-hunter/engine';
import type { RunnerOptions } from '@bug-hunter/engine/internal';
import { withBriefHelp } from '../brief-help.js';
import { addBudgetFlags, uncapped, type BudgetFlags } from '../budget-flags.js';
import { LEVELS } from '../choices.js';
import { EXIT } from '../exit-codes.js';
import { addScopeFlags, notEmpty, resumeOption, scopeOptions } from '../flags.js';
import { stateDirOption, wholeNumber, type ScopeFlags } from '../flags.js';
import { addModelFlags, modelOptions, type ModelFlags } from '../model-flags.js';
import { addReportFlags, deliverReports, type ReportFlags } from '../report-flags.js';
import { addRunnerFlags, runnerOptions } from '../runner-flags.js';
import { supervise } from '../supervise.js';
import { VERSION } from '../version.js';
import { addWorkerFlags, workerOptions, type WorkerFlags } from '../worker-flags.js';
import { runEstimate } from './scan-estimate.js';

const USUAL_FLAGS = [
  ...['--output', '--format', '--include', '--exclude', '--config', '--base', '--staged'],
  ...['--no-baseline', '--show-hypotheses', '--show-gaps', '--fail-on', '--strict', '--resume'],
  ...['--model', '--estimate', '--max-cost', '--no-cache'],
];

const EXIT_HELP = `
Exit codes:
  0  complete, and no finding at or above --fail-on
  1  complete, with such a finding
  2  could not run
  3  incomplete, whatever was found`;

interface ScanFlags
  extends ScopeFlags, ReportFlags, RunnerOptions, WorkerFlags, ModelFlags, BudgetFlags {
  failOn?: FailOn;
  strict?: true;
  base?: string;
  staged?: true;
  allowNewSuppressions?: true;
  baseline: boolean;
  resume?: string | true;
  chunkSize?: number;
  maxSourceTokens?: number;
  stateDir?: string;
}

export function addScan(program: Command): void {
  const command = program.command('scan').description('find bugs and show their evidence');
  addReportFlags(addScopeFlags(command))
    .option('--base <ref>', 'count only what was added since the merge base with it', notEmpty)
    .option('--staged', 'scan the staged files, and count only what they add to HEAD')
    .option('--allow-new-suppressions', 'let the change suppress a High or Critical finding')
    .option('--no-baseline', 'count the findings that the baseline file accepts too')
    .addOption(
      new Option('--fail-on <severity>', 'least severity that exits 1 (default: low)').choices(
        LEVELS,
      ),
    )
    .option('--strict', 'exit 3 when a source file was analysed only in part, or not at all')
    .addOption(resumeOption())
    .option('--chunk-size <files>', 'a fixed number of files per chunk', wholeNumber(1, 30))
    .option('--max-source-tokens <n>', 'most tokens per chunk (default: 48000)', wholeNumber(1))
    .addOption(stateDirOption())
    .addHelpText('after', EXIT_HELP)
    .action(runScan);
  addModelFlags(command);
  addBudgetFlags(command);
  addWorkerFlags(command);
  addRunnerFlags(command);
  withBriefHelp(command, USUAL_FLAGS);
}

async function runScan(paths: string[], flags: ScanFlags, command: Command): Promise<void> {
  const { failOn, strict, resume, chunkSize, maxSourceTokens } = flags;
  const { base, staged, baseline, allowNewSuppressions } = flags;
  const change = { base, staged, baseline, allowNewSuppressions };
  const settings = { failOn, strict, resume, chunkSize, maxSourceTokens, ...change };
  const options = { ...scopeOptions(paths, flags), ...settings, ...runnerOptions(flags) };
  if (flags.estimate) return runEstimate(options, flags, command);
  if (flags.workerCmd !== undefined)
    (await import('../deliver.js')).tell('note', [uncapped('a worker')]);
  const result = await supervise(async (controls) => {
    const { scan } = await import('@bug-hunter/engine');
    // The reporters load while the scan waits for Git. A failure shows at the import below.
    import('../deliver.js').catch(() => undefined);
    return scan({
      ...options,
      ...workerOptions(flags),
      ...(await modelOptions(flags)),
      ...controls,
      stateDir: flags.stateDir,
      toolVersion: VERSION,
    });
  });
  if (result === undefined) return;
  await deliverReports(result.report, result.root, flags);
  process.exitCode = EXIT[result.verdict];
}
