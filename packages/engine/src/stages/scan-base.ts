import type { Analysis } from '@bug-hunter/analyzer';
import type { SnapshotDiff } from '@bug-hunter/changes';
import type { Finding } from '@bug-hunter/contracts';
import type { Repository } from './open-repository.js';
import { isReported } from './product-code.js';
import type { BaseCode } from './read-base.js';
import { byPath, type Sources } from './read-sources.js';
import { findingsOf, runAnalyzer } from './run-analyzer.js';

export interface BaseScan extends SnapshotDiff {
  sources: Sources;
  analysis: Analysis;
  findings: Finding[];
  /** Where a file of the head was in the base. */
  earlierPath(path: string): string;
  textOf(side: 'earlier' | 'later', path: string): string | undefined;
}

/** Analyses the base with no ledger. */
export async function scanBase(
  repository: Repository,
  { snapshot, diff, code }: BaseCode,
  headSources: Sources,
): Promise<BaseScan> {
  const { files, leftOut, imported, imports } = code;
  const reported = isReported(code);
  const isInScope = (path: string): boolean =>
    reported(path) || headSources.inScope.has(diff.renames.get(path) ?? path);
  const inScope = byPath(files.filter(({ path }) => isInScope(path)));
  const sources: Sources = { all: byPath(files), inScope, leftOut, imported, imports };
  const analysis = await runAnalyzer({ ...repository, snapshot }, sources, { everySource: true });
  const wasSkipped = new Set(
    leftOut.flatMap(({ path, outcome }) => (outcome === 'skipped' ? path : [])),
  );
  // A file that the change turns into product code is new to the scan, although it is not edited.
  const woken = [...headSources.inScope.values(), ...headSources.leftOut].filter(
    (file) => wasSkipped.has(file.path) && !('outcome' in file && file.outcome === 'skipped'),
  );
  const wasListed = new Set(leftOut.map(({ path }) => path));
  const linked = headSources.leftOut.filter(
    ({ path, reason }) => reason === 'linked-code' && !wasListed.has(path),
  );
  const changed = new Set([...diff.changed, ...[...woken, ...linked].map(({ path }) => path)]);
  const earlierPaths = new Map([...diff.renames].map(([from, to]) => [to, from]));
  return {
    ...{ ...diff, changed, sources, analysis },
    findings: findingsOf(analysis, sources),
    earlierPath: (path) => earlierPaths.get(path) ?? path,
    textOf: (side, path) => (side === 'earlier' ? sources : headSources).all.get(path)?.result.text,
  };
}
