import { BugHunterError, sha256, type StoredTask } from '@bug-hunter/contracts/internal';
import type { Lease } from '@bug-hunter/review/internal';

const TICKET = /^([0-9a-f]{6})-[0-9a-f]{8}-([1-9]\d{0,5})$/;

/** A task's id may hold repository text, and a ticket is typed into a shell: it is made of digests. */
export function ticketOf(runId: string, { id, attempt }: Lease): string {
  return `${sha256(runId).slice(0, 6)}-${sha256(id).slice(0, 8)}-${attempt}`;
}

export function isOfRun(ticket: string, runId: string): boolean {
  return TICKET.exec(ticket)?.[1] === sha256(runId).slice(0, 6);
}

export function leaseOf(ticket: string, runId: string, tasks: readonly StoredTask[]): Lease {
  const attempt = Number(TICKET.exec(ticket)?.[2]);
  const task = tasks.find(({ id }) => ticketOf(runId, { id, attempt }) === ticket);
  if (task?.attempts[attempt - 1] === undefined) throw unknownTicket(ticket);
  return { id: task.id, attempt };
}

export function unknownTicket(ticket: string, what: string = 'task'): BugHunterError {
  const message = `No ${what} has the ticket ${JSON.stringify(ticket.slice(0, 80))}.`;
  return new BugHunterError('unknown-task', message, {
    hint: 'Copy the ticket from the task. Asking for the next task shows an unanswered one again.',
  });
}
