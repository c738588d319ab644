import { Option, type Command } from 'commander';
import type { Depth, FailOn } from '@bug-hunter/engine';
import type { AgentStartOptions } from '@bug-hunter/engine/internal';
import type { ReportFormat } from '@bug-hunter/reporters';
import { agentPlace, type AgentFlags } from '../agent/place.js';
import { uncapped } from '../budget-flags.js';
import { DEPTHS, FORMATS, LEVELS, PROFILES } from '../choices.js';
import {
  addScopeFlags,
  formatOption,
  notEmpty,
  roleOption,
  scopeOptions,
  stateDirOption,
  wholeNumber,
  type ScopeFlags,
} from '../flags.js';

const START_ONLY = [
  ...['--depth', '--fail-on', '--strict', '--max-source-tokens', '--adaptive-profile'],
  ...['--config', '--include', '--exclude', '--threads', '--out-dir', '--base'],
];

const HELP = `
Start with "bug-hunter next --start". Answer each task with "bug-hunter submit", then run
"bug-hunter next" again. A task exits 0. When none is left, this prints the report, and exits
as "scan" does.`;

interface NextFlags extends ScopeFlags, AgentFlags {
  format: ReportFormat;
  start?: true;
  base?: string;
  showHypotheses?: true;
  depth?: Depth;
  adaptiveProfile?: AgentStartOptions['adaptiveProfile'];
  failOn?: FailOn;
  strict?: true;
  maxSourceTokens?: number;
  run?: string;
  another?: true;
  retry?: true;
}

export function addNext(program: Command): void {
  const command = program
    .command('next')
    .description('hand a coding agent the next task of a review, or the report');
  const choice = (flags: string, help: string, values: readonly string[]): Option =>
    new Option(flags, help).choices(values);
  const later = (flags: string, help: string): Option => new Option(flags, help).conflicts('start');
  command
    .option('--start', 'start a new review of the paths')
    .option('--base <ref>', 'review only the change since the merge base with it', notEmpty)
    .addOption(
      choice(
        '--depth <depth>',
        "entry points (default), all code, or the analyzer's results",
        DEPTHS,
      ),
    )
    .addOption(
      choice('--adaptive-profile <name>', 'fast asks least (default: balanced)', PROFILES),
    );
  addScopeFlags(command)
    .addOption(stateDirOption())
    .addOption(formatOption('format; all but pretty and json apply to the report only', FORMATS))
    .addOption(choice('--fail-on <severity>', 'least severity that exits 1 (default: low)', LEVELS))
    .option('--strict', 'exit 3 when a source file was analysed only in part, or not at all')
    .option('--show-hypotheses', "list the report's hypotheses, with the Hunter's verdicts")
    .option('--max-source-tokens <n>', 'most tokens per chunk (default: 6000)', wholeNumber(1))
    .addOption(later('--run <id>', 'the review (default: the newest)').argParser(notEmpty))
    .addOption(later('--another', 'hand out a further task while others are unanswered'))
    .addOption(later('--retry', 'open failed tasks again, and take back unanswered ones'))
    .addOption(roleOption())
    .addHelpText('after', HELP)
    .action(runNext);
}

async function runNext(paths: string[], flags: NextFlags, command: Command): Promise<void> {
  const idle = command.options.find(
    (one) => START_ONLY.includes(one.long ?? '') && one.attributeName() in flags,
  );
  if (!flags.start && (idle || paths.length > 0)) {
    command.error(`error: ${idle ? `option '${idle.long}'` : 'a path'} needs --start`);
  }
  const { tell } = await import('../deliver.js');
  if (flags.start) tell('note', [uncapped('an agent')]);
  const { nextAgentTask, startAgentReview } = await import('@bug-hunter/engine/internal');
  const { depth, failOn, strict, maxSourceTokens, adaptiveProfile, run, another, retry } = flags;
  const place = { ...agentPlace(flags), role: flags.role };
  const settings = { depth, failOn, strict, maxSourceTokens, adaptiveProfile, base: flags.base };
  const step = flags.start
    ? await startAgentReview({ ...scopeOptions(paths, flags), ...place, ...settings })
    : await nextAgentTask({ ...place, run, another, retry });
  const { showStep } = await import('../agent/show-step.js');
  await showStep(step, flags);
}
