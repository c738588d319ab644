import { relative } from 'node:path';
import type { Command } from 'commander';
import { withBriefHelp } from '../brief-help.js';
import { addBudgetFlags, uncapped, type BudgetFlags } from '../budget-flags.js';
import { EXIT } from '../exit-codes.js';
import {
  addScopeFlags,
  collect,
  resumeOption,
  scopeOptions,
  stateDirOption,
  type ScopeFlags,
} from '../flags.js';
import { addModelFlags, modelOptions, type ModelFlags } from '../model-flags.js';
import { supervise } from '../supervise.js';
import { VERSION } from '../version.js';
import { addWorkerFlags, workerOptions, type WorkerFlags } from '../worker-flags.js';

const USUAL_FLAGS = [
  ...['--id', '--reason', '--expires', '--prune'],
  ...['--config', '--include', '--exclude', '--model'],
];

interface BaselineFlags extends ScopeFlags, WorkerFlags, ModelFlags, BudgetFlags {
  resume?: string | true;
  stateDir?: string;
  id?: string[];
  reason?: string;
  expires?: string;
  prune?: true;
}

export function addBaseline(program: Command): void {
  const command = program
    .command('baseline')
    .description("accept today's findings, so that later scans count only new ones")
    .option('--id <id>', 'accept only this finding, with --reason (repeatable)', collect)
    .option('--reason <text>', 'why the findings are accepted')
    .option('--expires <YYYY-MM-DD>', 'the last day on which they are, in UTC')
    .option('--prune', 'drop the entries that no longer match, and accept nothing else');
  addScopeFlags(command).addOption(resumeOption()).addOption(stateDirOption()).action(runBaseline);
  addModelFlags(command);
  addBudgetFlags(command);
  addWorkerFlags(command);
  withBriefHelp(command, USUAL_FLAGS);
}

async function runBaseline(paths: string[], flags: BaselineFlags, command: Command): Promise<void> {
  const { output, estimate, resume, stateDir, id: ids, reason, expires, prune } = flags;
  if (output !== undefined) {
    command.error(
      "error: the baseline is always bug-hunter.baseline.json in the repository's root",
    );
  }
  if (estimate) command.error('error: for the cost of this review, run "scan --estimate"');
  const { deliver, printable, tell } = await import('../deliver.js');
  if (flags.workerCmd !== undefined) tell('note', [uncapped('a worker')]);
  const result = await supervise(async (controls) => {
    const { saveBaseline } = await import('@bug-hunter/engine');
    return saveBaseline({
      ...scopeOptions(paths, flags),
      ...workerOptions(flags),
      ...(await modelOptions(flags)),
      ...{ ids, reason, expires, prune },
      ...{ ...controls, resume, stateDir, toolVersion: VERSION },
    });
  });
  if (result === undefined) return;

  const { report, root, saved } = result;
  tell('note', report.run.notices);
  if (saved === undefined) {
    tell('incomplete', [...report.incompleteReasons, 'The baseline was not written.']);
    process.exitCode = EXIT.incomplete;
    return;
  }
  const { added, removed } = saved;
  const changes = report.comparison ? ` (${added.length} added, ${removed} removed)` : '';
  const term = expires ? `until ${expires}` : 'with no expiry';
  const named = (ids ? added : []).map(
    ({ bugId, file, lines, claim }) => `Accepted ${bugId} at ${file}:${lines} ${term}: ${claim}`,
  );
  const findings = `${saved.findings} ${saved.findings === 1 ? 'finding' : 'findings'}`;
  const file = relative(process.cwd(), saved.file);
  await deliver(
    printable([...named, `${file} now accepts ${findings}${changes}. Commit it.`]),
    root,
  );
}
