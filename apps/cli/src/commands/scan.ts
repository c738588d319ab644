import { Option, type Command } from 'commander';
import type { FailOn } from '@bug-hunter/engine';
import type { ReportFormat } from '@bug-hunter/reporters';
import { addBudgetFlags, uncapped, type BudgetFlags } from '../budget-flags.js';
import { FORMATS, LEVELS } from '../choices.js';
import { EXIT } from '../exit-codes.js';
import {
  addScopeFlags,
  formatOption,
  notEmpty,
  resumeOption,
  scopeOptions,
  stateDirOption,
  wholeNumber,
  type ScopeFlags,
} from '../flags.js';
import { addModelFlags, modelOptions, type ModelFlags } from '../model-flags.js';
import { addRunnerFlags, runnerOptions, type RunnerFlags } from '../runner-flags.js';
import { supervise } from '../supervise.js';
import { VERSION } from '../version.js';
import { addWorkerFlags, workerOptions, type WorkerFlags } from '../worker-flags.js';
import { runEstimate } from './scan-estimate.js';

const EXIT_HELP = `
Exit codes:
  0  complete, and no finding at or above --fail-on
  1  complete, with such a finding
  2  could not run
  3  incomplete, whatever was found`;

interface ScanFlags extends ScopeFlags, RunnerFlags, WorkerFlags, ModelFlags, BudgetFlags {
  format: ReportFormat;
  showHypotheses?: true;
  showGaps?: true;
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
  addScopeFlags(command)
    .addOption(formatOption('report format', FORMATS))
    .option('--base <ref>', 'count only what was added since the merge base with it', notEmpty)
    .option('--staged', 'scan the staged files, and count only what they add to HEAD')
    .option('--allow-new-suppressions', 'let the change suppress a High or Critical finding')
    .option('--no-baseline', 'count the findings that the baseline file accepts too')
    .option('--show-hypotheses', 'also list the flows that could not be decided')
    .option('--show-gaps', 'list every place where input is lost, not only the largest causes')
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
}

async function runScan(paths: string[], flags: ScanFlags): Promise<void> {
  const { format, showHypotheses, failOn, strict, resume, chunkSize, maxSourceTokens } = flags;
  const { base, staged, baseline, allowNewSuppressions } = flags;
  const change = { base, staged, baseline, allowNewSuppressions };
  const settings = { failOn, strict, resume, chunkSize, maxSourceTokens, ...change };
  const options = { ...scopeOptions(paths, flags), ...settings, ...runnerOptions(flags) };
  if (flags.estimate) return runEstimate(options, flags);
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

  const { deliver, tellBeside, terminalLook } = await import('../deliver.js');
  const { renderReport } = await import('@bug-hunter/reporters');
  const { report, verdict, root } = result;
  const shown = { showHypotheses, showGaps: flags.showGaps };
  const text = renderReport(report, format, { ...terminalLook(flags.output), ...shown });
  await deliver(text, root, flags.output);
  tellBeside(report, format, flags.output);
  process.exitCode = EXIT[verdict];
}
