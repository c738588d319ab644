import type { Analysis } from '@bug-hunter/analyzer';
import { diffSnapshots, type SnapshotDiff } from '@bug-hunter/changes';
import { resolveScope, type Scope } from '@bug-hunter/sources';
import { parseFiles } from '../cache/cached-files.js';
import type { ScanOptions } from '../options.js';
import type { Base } from './open-base.js';
import type { Repository } from './open-repository.js';
import { isReported, readProductCode } from './product-code.js';
import { byPath, type Sources } from './read-sources.js';
import { runAnalyzer } from './run-analyzer.js';

export interface BaseScan extends SnapshotDiff {
  sources: Sources;
  analysis: Analysis;
}

const pathsIn = ({ files, context, leftOut, skipped }: Scope): string[] =>
  [...files, ...context, ...leftOut, ...skipped].map(({ path }) => path);

/** Analyses the base with no ledger. Only the files that differ from the head's are parsed. */
export async function scanBase(
  { snapshot: head, scope: headScope, config, cache }: Repository,
  { snapshot: whole }: Base,
  headSources: Sources,
  options: ScanOptions,
): Promise<BaseScan> {
  const sparse = new Set(head.sparse);
  const snapshot = { ...whole, entries: whole.entries.filter(({ path }) => !sparse.has(path)) };
  const scope = resolveScope(snapshot, { include: config.include, exclude: config.exclude });
  const sourcePaths = new Set([...pathsIn(scope), ...pathsIn(headScope)]);
  const diff = diffSnapshots(snapshot, head, (path) => sourcePaths.has(path));

  const code = await readProductCode(snapshot, scope, cache, async (wanted) => {
    const shared = byPath(
      wanted.flatMap(({ path, imported = false }) => {
        const isSame = !diff.changed.has(path) && headSources.imported.has(path) === imported;
        return (isSame ? headSources.all.get(path) : undefined) ?? [];
      }),
    );
    const own = await parseFiles(
      snapshot,
      wanted.filter(({ path }) => !shared.has(path)),
      cache,
      {
        threads: options.threads,
        maxFileBytes: config.thresholds.maxFileBytes,
        countTokens: false,
        signal: options.signal,
      },
    );
    return { files: [...shared.values(), ...own.files], leftOut: own.leftOut };
  });
  const { files, leftOut, imported, imports } = code;
  const reported = isReported(code);
  const isInScope = (path: string): boolean =>
    reported(path) || headSources.inScope.has(diff.renames.get(path) ?? path);
  const inScope = byPath(files.filter(({ path }) => isInScope(path)));
  const sources: Sources = { all: byPath(files), inScope, leftOut, imported, imports };
  const { resolver } = imports;
  const analysis = await runAnalyzer({ config, snapshot, cache }, sources, resolver, {
    ...options,
    everySource: true,
  });
  const wasSkipped = new Set(
    leftOut.flatMap(({ path, outcome }) => (outcome === 'skipped' ? path : [])),
  );
  // A file that the change turns into product code is new to the scan, although it is not edited.
  const woken = [...headSources.inScope.values(), ...headSources.leftOut].filter(
    (file) => wasSkipped.has(file.path) && !('outcome' in file && file.outcome === 'skipped'),
  );
  const changed = new Set([...diff.changed, ...woken.map(({ path }) => path)]);
  return { ...diff, changed, sources, analysis };
}
