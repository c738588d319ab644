import { BugHunterError } from '@bug-hunter/contracts';
import type { StoredTask, Task, TaskPrompt } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import { MODEL } from '../hunters.js';
import type { ReviewSession } from '../reviewer-options.js';
import { beginScan, finishScan, withSession } from './agent-scan.js';
import type { AgentNextOptions, AgentPlace, AgentReceipt } from './api.js';
import type { AgentStartOptions, AgentStep } from './api.js';
import { ReviewStore, type ReviewHeader } from './review-store.js';
import { isOfRun, leaseOf, ticketOf, unknownTicket } from './ticket.js';

const ROLES: Readonly<Record<NonNullable<AgentNextOptions['role']>, readonly string[]>> = {
  hunter: ['hunter'],
  judge: ['skeptic', 'referee'],
};

/** Runs the analyzer, opens a review that a coding agent answers, and gives its first step. */
export async function startAgentReview(
  options: AgentStartOptions & Pick<AgentNextOptions, 'role'>,
): Promise<AgentStep> {
  return step(options, await beginScan(options));
}

/** The unanswered task, or else the next one, or else the report. */
export async function nextAgentTask(options: AgentNextOptions): Promise<AgentStep> {
  const store = new ReviewStore(options);
  const { run, cwd } = options;
  const header =
    run === undefined ? store.newestHere() : store.reachable().find((one) => one.run === run);
  if (header) return step(options, header);
  const what = run === undefined ? `of ${cwd}` : JSON.stringify(run);
  throw new BugHunterError('no-review', `There is no agent review ${what}.`, {
    hint: 'Start one with "bug-hunter next --start", or with the start_review tool.',
  });
}

/** Checks and stores an answer. The first one for a ticket counts; a repeat changes nothing. */
export async function submitAgentAnswer(
  place: AgentPlace,
  ticket: string,
  answer: unknown,
): Promise<AgentReceipt> {
  return withSession(place, reviewOf(place, ticket), async ({ run, review, prompt }) => {
    const lease = leaseOf(ticket, run.id, run.tasks());
    const repeated = run.task(lease.id)?.attempts[lease.attempt - 1]?.outcome !== undefined;
    const receipt = { run: run.id, repeated, ...review.submit(lease, answer) };
    if (receipt.status !== 'retry') return receipt;
    // Leased at once, so that the mended answer needs no second reading of the task.
    const { role = '' } = run.task(lease.id) ?? {};
    const next = repeated ? undefined : review.nextTask(Infinity, [role]);
    if (next?.status === 'task') await prompt(next.task);
    const again = handedOut(run).find(({ id }) => id === lease.id);
    return { ...receipt, ticket: again && ticketOf(run.id, again) };
  });
}

/** Runs one of the read-only tools of an unanswered task. */
export async function useAgentTool(
  place: AgentPlace,
  ticket: string,
  name: string,
  input: unknown,
): Promise<string> {
  return withPrompt(place, ticket, ({ tools }) => {
    const tool = tools.find((one) => one.name === name);
    if (tool) return tool.run(input);
    throw new BugHunterError('unknown-tool', `There is no tool ${JSON.stringify(name)}.`, {
      hint: `Choose from ${tools.map((one) => one.name).join(', ')}.`,
    });
  });
}

/** The text of an unanswered task, less what every task starts with. */
export async function agentTaskText(place: AgentPlace, ticket: string): Promise<string> {
  return withPrompt(place, ticket, ({ user, briefLength }) => user.slice(briefLength));
}

async function withPrompt<T>(
  place: AgentPlace,
  ticket: string,
  use: (prompt: TaskPrompt) => T,
): Promise<T> {
  return withSession(place, reviewOf(place, ticket), async ({ run, prompt }) => {
    const task = handedOut(run).find((one) => ticketOf(run.id, one) === ticket);
    if (task === undefined) throw unknownTicket(ticket, 'unanswered task');
    return use(await prompt(task, true));
  });
}

function reviewOf(place: AgentPlace, ticket: string): ReviewHeader {
  const header = new ReviewStore(place).reachable().find(({ run }) => isOfRun(ticket, run));
  if (header === undefined) throw unknownTicket(ticket);
  return header;
}

async function step(options: AgentNextOptions, header: ReviewHeader): Promise<AgentStep> {
  const open = await withSession(options, header, (session) => handOut(session, options));
  return open ?? { run: header.run, status: 'done', ...(await finishScan(options, header)) };
}

async function handOut(
  { run, review, prompt }: ReviewSession,
  { another, retry, role: wanted }: AgentNextOptions,
): Promise<AgentStep | undefined> {
  if (retry) review.requeue();
  const roles = wanted && ROLES[wanted];
  const out = handedOut(run).filter(({ role }) => roles?.includes(role) ?? true);
  const again = another ? undefined : out[0];
  const earlier = run.tasks().filter(({ role }) => roles?.includes(role) ?? true);
  const next = again
    ? ({ status: 'task', task: again } as const)
    : review.nextTask(Infinity, roles);
  if (next.status === 'done') return undefined;
  if (next.status === 'wait') {
    return { run: run.id, status: 'wait', tickets: out.map((one) => ticketOf(run.id, one)) };
  }
  // Whoever asks for a task again has lost it, and one that is handed out beside others is a subagent's.
  const had = another || again ? [] : earlier.filter(({ state }) => state === 'answered');
  const known = { brief: had.length > 0, role: had.some(({ role }) => role === next.task.role) };
  const asked = await prompt(next.task, known.role);
  const { role, promptVersion, system, user, briefLength = 0, answerSchema, maxToolCalls } = asked;
  const total = run.chunks.length;
  return {
    run: run.id,
    status: 'task',
    chunks: { done: total - run.pendingChunks(MODEL).length, total },
    task: {
      ticket: ticketOf(run.id, next.task),
      ...{ role, promptVersion, instructions: system, text: user, answerSchema, maxToolCalls },
      ...{ briefLength, known },
      tools: asked.tools.map(({ run: _run, ...tool }) => tool),
      lastFailure: next.task.lastFailure,
    },
  };
}

/** The leased tasks as they were handed out, oldest first. */
function handedOut(run: Run): Task[] {
  const since = ({ attempts }: StoredTask): number => attempts.at(-1)?.leasedAt ?? 0;
  return run
    .tasks()
    .filter(({ state }) => state === 'leased')
    .sort((a, b) => since(a) - since(b))
    .map(({ id, role, chunkId, subject, attempts }) => ({
      ...{ id, role, chunkId, subject, attempt: attempts.length },
      files: [...(run.chunks.find((chunk) => chunk.id === chunkId)?.files ?? [])],
      lastFailure: attempts.at(-2)?.failure,
    }));
}
