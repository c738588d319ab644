import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isNewFinding, type Report } from '@bug-hunter/contracts/internal';
import { isCleared } from './fixes-report.js';
import { fraction, section, table } from './layout.js';
import type { FixCase } from './manifest.js';
import type { Scanned } from './results.js';
import type { Trees } from './trees.js';

interface Reversal {
  item: FixCase;
  isCaught: boolean;
  /** The counts of the diff scan, or why it failed. */
  outcome: string;
}

async function scanReversal(item: FixCase, trees: Trees, signal: AbortSignal): Promise<Report> {
  const { scan } = await import('@bug-hunter/engine');
  const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-eval-'));
  try {
    const cwd = join(scratch, 'repository');
    mkdirSync(cwd);
    await trees.commitInTurn(cwd, item.repo, [item.fixedCommit, item.commit]);
    const folders = { outDir: join(scratch, 'out'), stateDir: join(scratch, 'state') };
    return (await scan({ cwd, base: 'HEAD~1', env: process.env, signal, ...folders })).report;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function reverse(item: FixCase, trees: Trees, signal: AbortSignal): Promise<Reversal> {
  try {
    const { findings, comparison } = await scanReversal(item, trees, signal);
    const isCaught = findings
      .filter(isNewFinding)
      .some(({ location: at }) =>
        item.locations.some(({ file, line }) => file === at.file && line === at.startLine),
      );
    const counts = Object.entries(comparison?.counts ?? {}).map(([name, n]) => `${n} ${name}`);
    return { item, isCaught, outcome: counts.join(', ') };
  } catch (error) {
    signal.throwIfAborted();
    return { item, isCaught: false, outcome: `failed: ${String(error)}` };
  }
}

/** Undoes the fix of each cleared case as a change, which must report a labelled line as new. */
export async function reportReversals(
  cases: readonly Scanned<FixCase>[],
  { trees, reveal, signal }: { trees: Trees; reveal: boolean; signal: AbortSignal },
): Promise<string[]> {
  const reversals: Reversal[] = [];
  for (const item of cases.filter(isCleared)) reversals.push(await reverse(item, trees, signal));
  const caught = reversals.filter(({ isCaught }) => isCaught).length;
  const rows = reversals
    .filter(({ item }) => reveal || !item.heldAside)
    .map(({ item, isCaught, outcome }) => [item.id, isCaught ? 'new' : 'MISSED', outcome]);
  return section('Cleared cases whose reversed fix reports the bug as new', [
    fraction(caught, reversals.length),
    ...table(rows),
  ]);
}
