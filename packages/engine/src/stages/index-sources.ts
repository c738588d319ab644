import { buildIndex, narrowIndex, triage } from '@bug-hunter/code-index';
import type { CodeIndex, IndexInput, Triage } from '@bug-hunter/code-index';
import type { ScopeOptions } from '../options.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';
import { resolveImports, type Imports } from './resolve-imports.js';

export interface Indexed extends Imports {
  /** The files in scope, linked and rated within the whole repository. */
  index: CodeIndex;
  /** Every file that was read: a worker's context may lie outside the scope. */
  wholeIndex: CodeIndex;
  triage: Triage;
}

/** Resolves imports, and puts the scope in risk order. */
export async function indexSources(
  { snapshot, cache, notices }: Repository,
  sources: Sources,
  options: ScopeOptions,
): Promise<Indexed> {
  options.onProgress?.({ type: 'stage', stage: 'index' });
  const { resolver, manifests } = await resolveImports(snapshot, sources, cache);
  // Submodules and unlisted folders are left out too, but are not files.
  const unread = sources.leftOut.filter(({ language }) => language !== undefined);
  const byPath = new Map<string, IndexInput>();
  for (const [path, file] of sources.all) byPath.set(path, { ...file, facts: file.result.parsed });
  for (const file of unread) {
    const skipped = file.outcome === 'skipped' ? file.reason : undefined;
    // An excluded file was read all the same, because flows pass through it.
    byPath.set(file.path, { ...byPath.get(file.path), ...file, skipped });
  }
  const now = new Date((options.now ?? Date.now)());
  const index = buildIndex({ files: [...byPath.values()], resolver, now });
  notices.push(...resolver.problems());
  const paths = [...sources.inScope.keys(), ...unread.map(({ path }) => path)];
  return {
    resolver,
    manifests,
    index: narrowIndex(index, paths),
    wholeIndex: index,
    triage: triage(index, { paths }),
  };
}
