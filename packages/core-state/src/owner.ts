import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { unlessThrown } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

/** We cannot see another machine's processes, so its lease ends after this long without a write. */
const FOREIGN_LEASE_MS = 15 * 60_000;

export const ownerSchema = z.object({
  token: z.string(),
  host: z.string(),
  pid: z.number().int().min(1),
  /** Tells the owner from a later process with its pid. Only Linux gives it. */
  startTicks: z.string().optional(),
  seenAt: z.number(),
});
export type Owner = z.infer<typeof ownerSchema>;

function processStatus(pid: number): { zombie: boolean; startTicks?: string } | undefined {
  const stat = unlessThrown(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (stat === undefined) return undefined;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { zombie: fields[0] === 'Z' || fields[0] === 'X', startTicks: fields[19] };
}

export function newOwner(now: number): Owner {
  const { pid } = process;
  const startTicks = processStatus(pid)?.startTicks;
  return { token: randomUUID(), host: hostname(), pid, startTicks, seenAt: now };
}

export function isAlive(owner: Owner, now: number): boolean {
  if (owner.host !== hostname()) return now - owner.seenAt < FOREIGN_LEASE_MS;
  try {
    process.kill(owner.pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
  }
  const status = processStatus(owner.pid);
  return !status || (!status.zombie && status.startTicks === owner.startTicks);
}
