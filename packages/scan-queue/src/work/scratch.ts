import { chmod, mkdir, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { sha256 } from '@bug-hunter/contracts/internal';
import { isAlive, newOwner } from '@bug-hunter/core-state/internal';
import { endSessionsWith } from '@bug-hunter/subprocess/internal';
import { failureOf } from '../errors.js';

/** The owner is in the name, which a folder has even when it is half made or half removed. */
export function scratchPrefix({ host, pid, startTicks = '' } = newOwner(0)): string {
  const machine = sha256(host).slice(0, 8);
  return `bug-hunter-scan-${machine}-${pid}-${startTicks}-`;
}

/** A private folder for one start of a scan. */
export async function makeScratch(workDir: string): Promise<string> {
  try {
    await mkdir(workDir, { recursive: true });
    const folder = await mkdtemp(join(await realpath(workDir), scratchPrefix()));
    await Promise.all(['home', 'tmp'].map((name) => mkdir(join(folder, name))));
    return folder;
  } catch (error) {
    const message = `Cannot make a folder in ${workDir}: ${failureOf(error).message}`;
    const hint = 'Give the worker a folder that it can write, on a disk with room.';
    throw new BugHunterError('work-folder', message, { hint });
  }
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}

/** Also ends the programs that the folder's scan left, which are known by their home folder. */
export async function removeScratch(folder: string): Promise<void> {
  endSessionsWith(`HOME=${join(folder, 'home')}`);
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  // A check may have left read-only folders, as Go's module cache does.
  await remove().catch(() => unlock(folder).then(remove));
}

/** Removes the folders of this machine's dead workers. */
export async function sweepScratch(workDir: string): Promise<void> {
  const self = newOwner(0);
  const realDir = await realpath(workDir).catch(() => workDir);
  for (const name of await readdir(workDir).catch(() => [])) {
    const [, pid, ticks] = /-(\d+)-(\d*)-\w+$/.exec(name) ?? [];
    const owner = { ...self, pid: Number(pid), startTicks: ticks || undefined };
    if (!name.startsWith(scratchPrefix(owner)) || isAlive(owner, 0)) continue;
    // It may be another user's.
    await removeScratch(join(realDir, name)).catch(() => undefined);
  }
}
