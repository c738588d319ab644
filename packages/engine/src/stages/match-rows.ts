import type { AnalyzeOptions, RowCheck } from '@bug-hunter/analyzer';
import { checkRows } from '@bug-hunter/analyzer/internal';
import { decode } from '@bug-hunter/contracts';
import { compareText } from '@bug-hunter/contracts/internal';
import { cachedWork } from '../cache/cached-work.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

/** Finds the lines in scope that each of `models` matches. */
export async function matchRows(
  { snapshot, cache }: Pick<Repository, 'snapshot' | 'cache'>,
  { all, inScope }: Sources,
  options: Pick<AnalyzeOptions, 'modules' | 'packages' | 'models' | 'signal'>,
): Promise<RowCheck[]> {
  const { modules, packages, models } = options;
  const paths = snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? [path] : []));
  const contents = modules.map(({ path, imports }) => {
    const file = all.get(path);
    return [path, file?.language, file?.key, imports];
  });
  const inputs = ['rows', contents, packages, models, paths, [...inScope.keys()].sort(compareText)];
  return cachedWork(cache, inputs, snapshot, (watched) => {
    const parsed = new Set(modules.map(({ path }) => path));
    const read = (path: string): string => {
      const text = parsed.has(path) ? all.get(path)?.result.text : undefined;
      if (text !== undefined) return text;
      const file = watched.read(path);
      return file.ok ? decode(file.bytes).text : '';
    };
    const scope = (path: string): boolean => inScope.has(path);
    return checkRows({ ...options, readText: read, files: { paths, read }, scope });
  });
}
