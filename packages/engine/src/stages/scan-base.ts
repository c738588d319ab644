import type { Analysis } from '@bug-hunter/analyzer';
import { diffSnapshots, type SnapshotDiff } from '@bug-hunter/changes';
import { resolveScope, type Scope } from '@bug-hunter/sources';
import { parseFiles } from '../cache/cached-files.js';
import type { ScanOptions } from '../options.js';
import type { Base } from './open-base.js';
import type { Repository } from './open-repository.js';
import { byPath, type Sources } from './read-sources.js';
import { resolveImports } from './resolve-imports.js';
import { runAnalyzer } from './run-analyzer.js';

export interface BaseScan extends SnapshotDiff {
  sources: Sources;
  analysis: Analysis;
}

const pathsIn = ({ files, context, leftOut }: Scope): string[] =>
  [...files, ...context, ...leftOut].map(({ path }) => path);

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

  const wanted = [...scope.files, ...scope.context];
  const shared = byPath(
    wanted.flatMap(({ path }) => (diff.changed.has(path) ? [] : (headSources.all.get(path) ?? []))),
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
  const files = [...shared.values(), ...own.files];
  const named = new Set(scope.files.map(({ path }) => path));
  const isInScope = (path: string): boolean =>
    named.has(path) || headSources.inScope.has(diff.renames.get(path) ?? path);
  const sources: Sources = {
    all: byPath(files),
    inScope: byPath(files.filter(({ path }) => isInScope(path))),
    leftOut: [...scope.leftOut, ...own.leftOut],
  };
  const { resolver } = await resolveImports(snapshot, sources, cache);
  const analysis = await runAnalyzer({ config, snapshot, cache }, sources, resolver, {
    ...options,
    everySource: true,
  });
  return { ...diff, sources, analysis };
}
