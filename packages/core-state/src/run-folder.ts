import { readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError, compareText, sha256, unlessThrown } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { PruneOptions, RunLocation, RunSummary } from './api.js';
import { unwritable } from './ledger.js';
import { isAlive, ownerSchema } from './owner.js';

const DAY_MS = 86_400_000;
const RUN_ID = /^[A-Za-z0-9][\w.-]{0,127}$/;
const ROOT_FOLDER = /^[0-9a-f]{24}$/;
const RUN_FILE = /^(?:ledger\.mdb(?:-lock|-\w+\.tmp)?|run\.json(?:\.tmp)?)$/;

/** `run.json` lets runs be listed without opening a ledger. The lease itself is in the ledger. */
const labelSchema = z.object({
  version: z.literal(1),
  root: z.string(),
  startedAt: z.iso.datetime(),
  finished: z.boolean(),
  owner: ownerSchema.optional(),
});
export type Label = z.infer<typeof labelSchema>;

function rootFolder({ stateDir, root }: RunLocation): string {
  return join(stateDir, 'runs', sha256(root).slice(0, 24));
}

export function runFolder(location: RunLocation, id: string): string {
  if (!RUN_ID.test(id)) {
    throw new BugHunterError('invalid-run-id', `${JSON.stringify(id)} is not a run id.`, {
      hint: 'Use 1 to 128 letters, digits, dots, dashes or underscores, starting with a letter or digit.',
    });
  }
  return join(rootFolder(location), id);
}

export function writeLabel(folder: string, label: Label): void {
  const path = join(folder, 'run.json');
  try {
    writeFileSync(`${path}.tmp`, JSON.stringify(label));
    renameSync(`${path}.tmp`, path);
  } catch (error) {
    throw unwritable(path, error);
  }
}

export function readLabel(folder: string): Label | undefined {
  const path = join(folder, 'run.json');
  return unlessThrown(() => labelSchema.parse(JSON.parse(readFileSync(path, 'utf8'))));
}

function subfolders(folder: string, pattern: RegExp): string[] {
  return (unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && pattern.test(entry.name))
    .map((entry) => entry.name);
}

/** Nothing for a run that died before its first transaction. */
function summarise(folder: string, id: string, now: number): RunSummary | undefined {
  const label = readLabel(folder);
  if (label) {
    const running = label.owner && isAlive(label.owner, now);
    const status = running ? 'running' : label.finished ? 'finished' : 'unfinished';
    return { id, startedAt: label.startedAt, status };
  }
  // A damaged label must not hide its run: a resume writes it again.
  const stat = statSync(join(folder, 'run.json'), { throwIfNoEntry: false });
  return stat && { id, startedAt: stat.mtime.toISOString(), status: 'unfinished' };
}

function runsIn(folder: string, now: number): RunSummary[] {
  return subfolders(folder, RUN_ID)
    .flatMap((id) => summarise(join(folder, id), id, now) ?? [])
    .sort((a, b) => compareText(b.startedAt, a.startedAt) || compareText(b.id, a.id));
}

/** The runs of one repository, newest first. */
export function listRuns(location: RunLocation, now: () => number = Date.now): RunSummary[] {
  return runsIn(rootFolder(location), now());
}

/** The newest run that can be resumed, or else the newest that is still running. */
export function latestUnfinishedRun(
  location: RunLocation,
  now: () => number = Date.now,
): RunSummary | undefined {
  const runs = listRuns(location, now);
  return (
    runs.find((run) => run.status === 'unfinished') ?? runs.find((run) => run.status === 'running')
  );
}

/** Removes only a folder that holds nothing but our files; a failure is left for the next time. */
function removeRun(folder: string, olderThan: number = Infinity): boolean {
  try {
    if (statSync(folder).mtimeMs >= olderThan) return false;
    if (!readdirSync(folder).every((name) => RUN_FILE.test(name))) return false;
    // The label goes first, so that a half-removed run is never listed.
    rmSync(join(folder, 'run.json'), { force: true });
    rmSync(folder, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

/**
 * Removes the old runs of every repository and returns their ids. A run with a live owner stays.
 * Finished and unfinished runs are counted apart, so quick scans don't push out a long one.
 */
export function pruneRuns(options: PruneOptions): string[] {
  const { keep = 10, maxAgeDays = 30 } = options;
  if (!(Number.isInteger(keep) && keep >= 0 && maxAgeDays >= 0)) {
    const message = `Cannot prune with keep ${keep} and maxAgeDays ${maxAgeDays}.`;
    throw new BugHunterError('invalid-prune-options', message, {
      hint: 'Neither may be negative, and keep is a whole number.',
    });
  }
  const now = (options.now ?? Date.now)();
  const removed: string[] = [];
  for (const name of subfolders(join(options.stateDir, 'runs'), ROOT_FOLDER)) {
    const folder = join(options.stateDir, 'runs', name);
    const runs = runsIn(folder, now);
    const seen = { finished: 0, unfinished: 0 };
    for (const { id, status, startedAt } of runs) {
      if (status === 'running') continue;
      const stale = ++seen[status] > keep || now - Date.parse(startedAt) > maxAgeDays * DAY_MS;
      if (stale && removeRun(join(folder, id))) removed.push(id);
    }
    const listed = new Set(runs.map((run) => run.id));
    for (const id of subfolders(folder, RUN_ID)) {
      if (!listed.has(id)) removeRun(join(folder, id), Math.min(now, Date.now()) - DAY_MS);
    }
  }
  return removed;
}
