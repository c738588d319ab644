import type { Command } from 'commander';
import type { AgentReceipt } from '@bug-hunter/engine/internal';
import { agentPlace, wordingFor } from '../agent/place.js';
import type { AgentFlags } from '../agent/place.js';
import { EXIT } from '../exit-codes.js';
import { formatOption, notEmpty, roleOption, stateDirOption } from '../flags.js';
import { readAnswer, refuseTerminal } from '../read-answer.js';

interface SubmitFlags extends AgentFlags {
  format: 'pretty' | 'json';
  next?: true;
}

const EXITS: Record<AgentReceipt['status'], number> = {
  accepted: EXIT.clean,
  retry: EXIT.error,
  stale: EXIT.error,
  failed: EXIT.incomplete,
};

const EXIT_HELP = `
Exit codes:
  0  accepted
  2  not accepted; the message says what to mend
  3  not accepted, and the task has no attempt left
With --next, an accepted answer prints and exits as "next" does.`;

export function addSubmit(program: Command): void {
  program
    .command('submit')
    .description('take the answer to a task of "next"')
    .argument('<ticket>', "the task's ticket")
    .argument('[file]', 'the answer, as JSON (default: stdin)', notEmpty)
    .addOption(stateDirOption())
    .addOption(formatOption('format'))
    .option('--next', 'once it is accepted, print the next task or the report')
    .addOption(roleOption())
    .addHelpText('after', EXIT_HELP)
    .action(runSubmit);
}

async function runSubmit(
  ticket: string,
  file: string | undefined,
  flags: SubmitFlags,
  command: Command,
): Promise<void> {
  if (file === undefined) refuseTerminal(command);
  const answer = await readAnswer(file ?? '-');

  const { nextAgentTask, submitAgentAnswer } = await import('@bug-hunter/engine/internal');
  const receipt = await submitAgentAnswer(agentPlace(flags), ticket, answer);
  const { deliver, deliverJson, tell } = await import('../deliver.js');
  if (flags.next && receipt.status === 'accepted') {
    // Said first, because the next step can fail although the answer is stored.
    tell('note', [receipt.repeated ? 'This ticket was answered before.' : 'Accepted.']);
    const { showStep } = await import('../agent/show-step.js');
    const next = { ...agentPlace(flags), run: receipt.run, role: flags.role };
    return showStep(await nextAgentTask(next), flags);
  }
  const { renderReceipt } = await import('../agent/render.js');
  if (flags.format === 'json') await deliverJson({ schemaVersion: 1, ...receipt });
  else await deliver(renderReceipt(receipt, wordingFor(flags)), process.cwd());
  process.exitCode = EXITS[receipt.status];
}
