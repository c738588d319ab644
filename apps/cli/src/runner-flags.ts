import { Option, type Command } from 'commander';
import type { RunnerOptions } from '@bug-hunter/engine';
import { PROFILES } from './choices.js';
import { addGroups, flag, notEmpty, outputFile, trueOrFalse, wholeNumber } from './flags.js';

export interface RunnerFlags extends RunnerOptions {
  verificationReportPath?: string;
}

/** By the heading under which help lists them. Each is named after its engine option. */
function runnerFlags(): Record<string, Option[]> {
  const percent = wholeNumber(0, 100);
  return {
    'Order and budget:': [
      flag('--triage-path <file>', 'scan in the order of this triage file', notEmpty),
      new Option('--adaptive-profile <name>', 'budgets to use (default: balanced)').choices(
        PROFILES,
      ),
      flag('--benchmark-report <file>', 'adjust the plan to these measured results', notEmpty),
      flag('--security-review [bool]', 'plan for a security audit', trueOrFalse),
      flag('--adaptive-plan-path <file>', 'follow this plan, or save a new one there', outputFile),
      flag('--enforce-token-budget [bool]', 'keep the token limit with --chunk-size', trueOrFalse),
      flag('--confidence-threshold <n>', "least confidence to fix (default: the plan's)", percent),
      flag('--canary-size <n>', 'fixes that go first in the fix plan (default: 3)', wholeNumber(1)),
    ],
    'Changed files:': [
      flag('--changed-files-json <file>', 'scan these paths and their neighbours', notEmpty),
      flag('--delta-mode [bool]', 'on with --changed-files-json, unless false', trueOrFalse),
      flag('--delta-hops <n>', "imports away to reach (default: the plan's)", wholeNumber(0)),
      flag('--expand-on-low-confidence [bool]', 'grow around doubts (default: true)', trueOrFalse),
      flag('--expansion-cap <n>', "most files to grow by (default: the plan's)", wholeNumber(0)),
    ],
    'Verification:': [
      flag('--verification-plan <file>', 'run these checks after the hunt', notEmpty),
      flag('--verification-report <file>', 'also write their results here', outputFile),
      flag('--verification-report-path <file>', '', outputFile).hideHelp(),
      flag('--verification-required [bool]', "exit 3 without the profile's checks", trueOrFalse),
      flag('--verification-total-budget-ms <n>', 'time for all checks together', wholeNumber(1)),
      flag('--verification-max-output-bytes <n>', 'output to keep per stream', wholeNumber(1)),
      new Option('--sandbox', 'run checks under bubblewrap, with no network'),
    ],
  };
}

export function addRunnerFlags(command: Command): Command {
  return addGroups(command, runnerFlags());
}

export function runnerOptions(flags: RunnerFlags): RunnerOptions {
  const all = Object.values(runnerFlags()).flat();
  const names = new Set(all.map((option) => option.attributeName()));
  const given = Object.fromEntries(Object.entries(flags).filter(([name]) => names.has(name)));
  return { ...given, verificationReport: flags.verificationReport ?? flags.verificationReportPath };
}
