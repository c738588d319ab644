import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { BugHunterError, readJsonFile } from '@bug-hunter/contracts';
import { canonicalJson, compareText, sha256 } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';
import { z } from 'zod';
import type { FixPlan } from './fix-plan.js';

export interface FixerScope {
  schemaVersion: 1;
  runId: string;
  repositoryRoot: string;
  /** Null where there is no commit. */
  baseCommit: string | null;
  approvedBugIds: string[];
  /** Absolute real paths. */
  approvedFiles: string[];
}

export interface FixerScopeOptions {
  root: string;
  runId: string;
  baseCommit?: string | null | undefined;
  /** The report's `files`. With them, a file that changed since the scan blocks the scope. */
  files?: readonly { path: string; hash?: string | undefined }[] | undefined;
}

/** What a fix may write: the files of canary and rollout entries, and nothing else. */
export async function fixerScope(plan: FixPlan, options: FixerScopeOptions): Promise<FixerScope> {
  const root = await realpath(options.root).catch((cause: unknown) => {
    const hint = 'Give the root of the scanned repository.';
    throw new BugHunterError('invalid-root', `Cannot open ${options.root}.`, { hint, cause });
  });
  const entries = [...plan.canary, ...plan.rollout];
  const hashes = options.files && new Map(options.files.map(({ path, hash }) => [path, hash]));
  const files = new Set<string>();
  for (const { bugId, file } of entries) {
    const real = await realFile(root, file);
    if (real === undefined) {
      const message = `${file}, the file of finding ${bugId}, is not a source file in ${root}.`;
      const hint = 'Check the root, or scan again.';
      throw new BugHunterError('outside-fixer-scope', message, { hint });
    }
    if (hashes && !files.has(real) && hashes.get(file) !== sha256(await readFile(real))) {
      const message = `No fix is planned, because ${file} has changed since the scan.`;
      throw new BugHunterError('fix-planning-blocked', message, { hint: 'Scan again.' });
    }
    files.add(real);
  }
  return {
    schemaVersion: 1,
    runId: options.runId,
    repositoryRoot: root,
    baseCommit: options.baseCommit ?? null,
    approvedBugIds: [...new Set(entries.map(({ bugId }) => bugId))].sort(compareText),
    approvedFiles: [...files].sort(compareText),
  };
}

/** Call it before saving a scope as `file`: an authorization is never swapped for another. */
export function assertSameScope(file: string, scope: FixerScope): void {
  if (!existsSync(file)) return;
  if (canonicalJson(readJsonFile(file, z.unknown())) === canonicalJson(scope)) return;
  throw new BugHunterError('fixer-scope-differs', `${file} already holds a different scope.`, {
    hint: 'Delete it to withdraw that scope, or name another file.',
  });
}

/** Whether a write to `file` would land in an approved file, as the links stand now. */
export async function mayWrite(scope: FixerScope, file: string): Promise<boolean> {
  const real = await realFile(scope.repositoryRoot, file);
  return real !== undefined && scope.approvedFiles.includes(real);
}

async function realFile(root: string, file: string): Promise<string | undefined> {
  const real = await realpath(resolve(root, file)).catch(() => undefined);
  if (real === undefined || !contains(root, real)) return undefined;
  // Git runs what its own folder holds.
  if (/(^|[\\/])\.git([\\/]|$)/i.test(real.slice(root.length))) return undefined;
  return (await stat(real)).isFile() ? real : undefined;
}
