import { measureIndex, type CodeIndex } from './build-index.js';

/** The entries of `paths` alone. Their links may still name any file of the repository. */
export function narrowIndex(index: CodeIndex, paths: readonly string[]): CodeIndex {
  const wanted = new Set(paths);
  const pick = <T>(byPath: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(byPath).filter(([path]) => wanted.has(path)));
  const files = pick(index.files);
  const callGraph = pick(index.callGraph);
  const definitions = Object.entries(index.symbolDefinitions)
    .map(([name, homes]) => [name, homes.filter((path) => wanted.has(path))] as const)
    .filter(([, homes]) => homes.length > 0);
  return {
    ...index,
    metrics: measureIndex(Object.values(files), Object.values(callGraph)),
    files,
    symbolDefinitions: Object.fromEntries(definitions),
    reverseDependencies: pick(index.reverseDependencies),
    callGraph,
  };
}
