import {
  chmod,
  mkdir,
  mkdtemp,
  readFile,
  readdir,
  realpath,
  rm,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { isAlive, newOwner, ownerSchema } from '@bug-hunter/core-state/internal';
import { failureOf } from '../errors.js';

const PREFIX = 'bug-hunter-scan-';
const OWNER_FILE = 'owner.json';

/** A private folder for one start of a scan, marked with the process that must remove it. */
export async function makeScratch(workDir: string): Promise<string> {
  try {
    await mkdir(workDir, { recursive: true });
    const folder = await mkdtemp(join(await realpath(workDir), PREFIX));
    await writeFile(join(folder, OWNER_FILE), JSON.stringify(newOwner(0)));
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

export async function removeScratch(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  // A check may have left read-only folders, as Go's module cache does.
  await remove().catch(() => unlock(folder).then(remove));
}

/** Removes the folders of this machine's dead workers. */
export async function sweepScratch(workDir: string): Promise<void> {
  for (const name of await readdir(workDir)) {
    if (!name.startsWith(PREFIX)) continue;
    const folder = join(workDir, name);
    try {
      const owner = ownerSchema.parse(JSON.parse(await readFile(join(folder, OWNER_FILE), 'utf8')));
      if (!isAlive(owner, 0)) await removeScratch(folder);
    } catch {
      // It is another user's, or is being made or removed right now.
    }
  }
}
