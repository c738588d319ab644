import { BugHunterError } from '@bug-hunter/contracts';
import type { ScanResult } from '@bug-hunter/engine';
import type { AgentReceipt, AgentStep } from '@bug-hunter/engine/internal';
import { harmlessText } from '@bug-hunter/reporters';
import { harmlessLines } from '@bug-hunter/reporters/internal';
import { PAGE, pagesOf } from './pages.js';
import type { Wording } from './wording.js';

type TaskStep = Extract<AgentStep, { status: 'task' }>;

export function renderStep(
  step: AgentStep,
  wording: Wording,
  describe: (result: ScanResult) => string,
): string {
  if (step.status === 'task') return renderTask(step, wording);
  if (step.status === 'wait') {
    const awaited = step.tickets.length > 0 ? step.tickets.join(', ') : "the other role's tasks";
    return quotable([
      `No further task until these are answered: ${awaited}.`,
      `Then ${wording.next}`,
    ]);
  }
  const failed = step.report.files.some(({ reason }) => reason === 'rejected');
  const again = failed ? ` To try the failed tasks again, ${wording.retry}` : '';
  return `${describe(step)}\nThe review is over (${step.verdict}). No task is left.${again}\n`;
}

function renderTask({ task, chunks }: TaskStep, wording: Wording): string {
  const { ticket, role, text, briefLength, known } = task;
  const head = quotable([
    `# Task ${ticket}: ${role} (${chunks.done} of ${chunks.total} chunks done)`,
    ...(known.role
      ? [`Your role, tools and schema are as before. If you have not seen them, ${wording.next}`]
      : roleLines(task, wording)),
    ...(known.brief || briefLength === 0 ? [] : ['', text.slice(0, briefLength)]),
  ]);
  const first = renderPage(text.slice(briefLength), 1, ticket, wording);
  return head.length + first.length <= PAGE + 900
    ? `${head}\n${first}`
    : `${head}\nThe task itself follows: ${wording.page(ticket, 1)}\n`;
}

/** One page of a task's own text. It ends with the way to the next one, or to answer. */
export function renderPage(text: string, page: number, ticket: string, wording: Wording): string {
  const pages = pagesOf(harmlessLines(text));
  const shown = pages[page - 1];
  if (shown === undefined) {
    throw new BugHunterError('invalid-option', 'The task has no such page.', {
      hint: `Give a number from 1 to ${pages.length}.`,
    });
  }
  const end =
    page < pages.length
      ? [`This was page ${page} of ${pages.length}. Read on: ${wording.page(ticket, page + 1)}`]
      : wording.submit(ticket);
  return `${shown}\n\n${quotable(end)}`;
}

function roleLines(task: TaskStep['task'], wording: Wording): string[] {
  const { ticket, instructions, tools, answerSchema, maxToolCalls } = task;
  const lines = ['', '## Your role', '', instructions.trim()];
  if (tools.length > 0) {
    const how = `To read more, up to ${maxToolCalls} times a task, use ${wording.look(ticket)}`;
    lines.push('', '## Tools', '', how, '');
    for (const { name, description, inputSchema } of tools) {
      const fields = Object.keys(inputSchema['properties'] ?? {}).map((key) => `"${key}": …`);
      lines.push(`- ${name} {${fields.join(', ')}}: ${description}`);
    }
  }
  // A provider needs these to enforce a schema. An agent may leave an empty field out.
  const schema = JSON.stringify(answerSchema, (key, value: unknown) =>
    key === 'required' || key === 'additionalProperties' ? undefined : value,
  );
  return [
    ...lines,
    ...['', '## How to answer', ''],
    'Change no source file until the review is over, and keep your own files outside the repository or in its .bug-hunter folder. Write one JSON object that fits this schema. Leave out what would be empty, except the first list.',
    ...['', schema],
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
    lines.push(
      'What was valid is kept. Send only the rest again, mended or dropped, with this new ticket.',
    );
    lines.push(...wording.submit(ticket));
  }
  return quotable(lines);
}

/** The quote check reads the escapes as what they stand for, so code can be quoted as it is shown. */
export function quotable(lines: readonly string[]): string {
  return `${harmlessLines(lines.join('\n'))}\n`;
}
