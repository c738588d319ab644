import { buildIndex, triage } from '@bug-hunter/code-index';
import { narrowIndex } from '@bug-hunter/code-index/internal';
import type { CodeIndex, Resolver, Triage } from '@bug-hunter/code-index';
import type { IndexInput } from '@bug-hunter/code-index/internal';
import { cachedWork } from '../cache/cached-work.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

interface Indexes {
  /** The files in scope, linked and rated within the whole repository. */
  index: CodeIndex;
  /** Every file that was read: a worker's context may lie outside the scope. */
  wholeIndex: CodeIndex;
}

interface Indexed {
  triage: Triage;
  /** Built at the first call, which a plain scan with a warm cache never makes. */
  indexes(): Indexes;
}

/** Puts the scope in risk order. */
export async function indexSources(
  { host, snapshot, cache, notices }: Repository,
  sources: Sources,
): Promise<Indexed> {
  host.onProgress({ type: 'stage', stage: 'index' });
  const { resolver } = sources.imports;
  notices.push(...resolver.problems());
  const now = new Date(host.now());
  // Submodules and unlisted folders are left out too, but are not files.
  const unread = sources.leftOut.filter(({ language }) => language !== undefined);
  const paths = [...sources.inScope.keys(), ...unread.map(({ path }) => path)];
  let built: Indexes | undefined;
  const indexes = (): Indexes => (built ??= link(sources.all, unread, paths, resolver, now));

  const files = [...sources.all.values()].map(({ path, language, key, result: { parsed } }) => {
    const targets = [...resolver.resolveAll(path, parsed.imports)];
    return [path, language, key, parsed.status, targets];
  });
  const inputs = ['index', snapshot.root, files, unread, paths, resolver.packages()];
  const kept = await cachedWork(cache, inputs, snapshot, () =>
    triage(indexes().wholeIndex, { paths }),
  );
  return { triage: { ...kept, generatedAt: now.toISOString() }, indexes };
}

function link(
  read: Sources['all'],
  unread: Sources['leftOut'],
  paths: readonly string[],
  resolver: Resolver,
  now: Date,
): Indexes {
  const byPath = new Map<string, IndexInput>();
  for (const [path, file] of read) byPath.set(path, { ...file, facts: file.result.parsed });
  for (const file of unread) {
    const skipped = file.outcome === 'skipped' ? file.reason : undefined;
    // An excluded file was read all the same, because flows pass through it.
    byPath.set(file.path, { ...byPath.get(file.path), ...file, skipped });
  }
  const wholeIndex = buildIndex({ files: [...byPath.values()], resolver, now });
  return { index: narrowIndex(wholeIndex, paths), wholeIndex };
}
