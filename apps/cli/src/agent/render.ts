import type { ScanResult } from '@bug-hunter/engine';
import type { AgentReceipt, AgentStep } from '@bug-hunter/engine/internal';
import { harmlessText, renderReport } from '@bug-hunter/reporters';
import { harmlessLines } from '@bug-hunter/reporters/internal';
import type { Wording } from './wording.js';

/** Agents' hosts commonly cut a command's output somewhat above this. */
const LONG_TASK = 10_000;

type TaskStep = Extract<AgentStep, { status: 'task' }>;

export function renderStep(
  step: AgentStep,
  wording: Wording,
  describe: (result: ScanResult) => string = ({ report }) => renderReport(report, 'pretty'),
): string {
  if (step.status === 'task') return quotable(taskLines(step, wording));
  if (step.status === 'wait') {
    return quotable([
      `No further task until these are answered: ${step.tickets.join(', ')}.`,
      `Then ${wording.next}`,
    ]);
  }
  const failed = step.report.files.some(({ reason }) => reason === 'rejected');
  const again = failed ? ` To try the failed tasks again, ${wording.retry}` : '';
  return `${describe(step)}\nThe review is over (${step.verdict}). No task is left.${again}\n`;
}

function taskLines({ task, chunks }: TaskStep, wording: Wording): string[] {
  const { ticket, role, instructions, text, tools, answerSchema, maxToolCalls } = task;
  const lines = [
    `# Task ${ticket}: ${role} (${chunks.done} of ${chunks.total} chunks done)`,
    ...(wording.whenCut !== undefined && text.length > LONG_TASK
      ? ['', `This task is long. If you are shown only a part of it, ${wording.whenCut}.`]
      : []),
    ...['', '## Your role', '', instructions.trim()],
    ...['', '## The task', '', text.trim()],
  ];
  if (tools.length > 0) {
    const how = `To read more, up to ${maxToolCalls} times, use ${wording.look(ticket)}`;
    lines.push('', '## Tools', '', how, '');
    for (const { name, description, inputSchema } of tools) {
      const fields = Object.keys(inputSchema['properties'] ?? {}).map((key) => `"${key}": …`);
      lines.push(`- ${name} {${fields.join(', ')}}: ${description}`);
    }
  }
  return [
    ...lines,
    ...['', '## How to answer', ''],
    'Change no source file until the review is over. Write one JSON object that fits this schema:',
    ...['', JSON.stringify({ ...answerSchema, $schema: undefined }), ''],
    ...wording.submit(ticket),
  ];
}

export function renderReceipt(receipt: AgentReceipt, wording: Wording): string {
  const { status, repeated, failure, ticket } = receipt;
  const lines = repeated ? ['This ticket was answered before; this call changed nothing.'] : [];
  if (status === 'accepted') return quotable([...lines, `Accepted. Now ${wording.next}`]);
  if (status === 'stale') return quotable([`This task was taken back. Now ${wording.next}`]);
  lines.push(`Rejected: ${harmlessText(failure?.detail ?? '')}`);
  if (status === 'failed') {
    lines.push('The task has no attempt left, so its files count as not reviewed.');
    lines.push(`To go on, ${wording.next}`, `To try it again, ${wording.retry}`);
  } else if (ticket === undefined) lines.push(`Now ${wording.next}`);
  else {
    lines.push('Mend that, and send the whole answer again with this new ticket.');
    lines.push(...wording.submit(ticket));
  }
  return quotable(lines);
}

/** The quote check reads the escapes as what they stand for, so code can be quoted as it is shown. */
export function quotable(lines: readonly string[]): string {
  return `${harmlessLines(lines.join('\n'))}\n`;
}
