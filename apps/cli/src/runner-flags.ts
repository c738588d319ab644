import { Option, type Command } from 'commander';
import type { RunnerOptions } from '@bug-hunter/engine/internal';
import { PROFILES } from './choices.js';
import { addGroups, flag, notEmpty, outputFile, trueOrFalse, wholeNumber } from './flags.js';

/** By the heading under which help lists them. Each is named after its engine option. */
function runnerFlags(): Record<string, Option[]> {
  const percent = wholeNumber(0, 100);
  return {
    'Planning:': [
      flag('--triage-path <file>', 'scan in the order of this triage file', notEmpty),
      new Option('--adaptive-profile <name>', 'budgets to use (default: balanced)').choices(
        PROFILES,
      ),
      flag('--benchmark-report <file>', 'adjust the plan to these measured results', notEmpty),
      flag('--security-review [bool]', 'plan for a security audit', trueOrFalse),
      flag('--adaptive-plan-path <file>', 'follow this plan, or save a new one there', outputFile),
      flag('--confidence-threshold <n>', "least confidence to fix (default: the plan's)", percent),
      flag('--canary-size <n>', 'fixes that go first in the fix plan (default: 3)', wholeNumber(1)),
    ],
    'Verification:': [
      flag('--verification-plan <file>', 'run these checks after a complete scan', notEmpty),
      flag('--verification-report <file>', 'also write their results here', outputFile),
      flag('--verification-required [bool]', "exit 3 without the profile's checks", trueOrFalse),
      flag('--verification-total-budget-ms <n>', 'time for all checks together', wholeNumber(1)),
      flag(
        '--verification-max-output-bytes <n>',
        'output to keep per stream (default: 1048576)',
        wholeNumber(1),
      ),
      new Option('--sandbox', 'run checks under bubblewrap, with no network'),
    ],
  };
}

export function addRunnerFlags(command: Command): Command {
  return addGroups(command, runnerFlags());
}

export function runnerOptions(flags: RunnerOptions): RunnerOptions {
  const all = Object.values(runnerFlags()).flat();
  const names = new Set(all.map((option) => option.attributeName()));
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.has(name)));
}
