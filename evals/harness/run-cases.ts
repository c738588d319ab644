import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { applyRemoval } from './cuts.js';
import type { Case } from './manifest.js';
import type { Outcome, Results } from './results.js';
import type { Scan, Scanner } from './scan.js';
import type { Study } from './studies.js';
import type { Trees } from './trees.js';

const CANNOT_START = ['command-not-found', 'command-not-started'];

export interface RunContext {
  trees: Trees;
  results: Results;
  /** One for each job. */
  scanners: readonly Scanner[];
  signal: AbortSignal;
  onProgress: (done: number) => void;
}

async function scanCommit(
  scanner: Scanner,
  trees: Trees,
  { repo, commit, edits, files, removal }: Case,
): Promise<Scan> {
  const { folder, absent } = await trees.get(repo, commit, edits);
  const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-eval-'));
  try {
    if (removal) {
      const part = join(scratch, 'tree');
      mkdirSync(part);
      await trees.commitInTurn(part, repo, [commit]);
      applyRemoval(part, removal);
      return await scanner.scan(part, scratch, {
        change: { cache: { dir: trees.cache, project: folder } },
      });
    }
    const scan = await scanner.scan(folder, scratch, { files });
    // An incomplete scan that names no file means that any may be missing: keep it so.
    if (!scan.complete && scan.unanalysedFiles.length === 0) return scan;
    return { ...scan, unanalysedFiles: [...scan.unanalysedFiles, ...absent] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A case that fails is recorded as such, and the run goes on. */
export async function runCases<C extends Case>(
  study: Study<C>,
  context: RunContext,
): Promise<void> {
  const { trees, results, scanners, signal, onProgress } = context;
  const queue = [...study.cases];
  let done = 0;

  async function attempt(scanner: Scanner, item: C): Promise<Outcome> {
    let scan: Scan | undefined;
    try {
      scan = await scanCommit(scanner, trees, item);
      const fix = study.fixToScan?.(item, scan);
      return fix
        ? { scan, fixed: await scanCommit(scanner, trees, { ...item, commit: fix }) }
        : { scan };
    } catch (error) {
      signal.throwIfAborted();
      // A program that cannot be started would fail every case.
      if (BugHunterError.is(error) && CANNOT_START.includes(error.code)) throw error;
      return { scan, failure: error instanceof Error ? error.message : String(error) };
    }
  }

  const jobs = scanners.map(async (scanner) => {
    try {
      for (let item = queue.shift(); item; item = queue.shift()) {
        results.write(item, await attempt(scanner, item));
        onProgress(++done);
      }
    } finally {
      queue.length = 0;
      scanner.close();
    }
  });
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}
