import type { CodeIndex } from '@bug-hunter/code-index';

/** The seeds, and the files that are at most `hops` imports away in either direction. */
export function withinHops(index: CodeIndex, seeds: Iterable<string>, hops: number): Set<string> {
  const reached = new Set(seeds);
  let frontier = [...reached];
  for (let hop = 0; hop < hops && frontier.length > 0; hop++) {
    const next = frontier.flatMap((path) => {
      const file = Object.hasOwn(index.files, path) ? index.files[path] : undefined;
      return file ? [...file.dependencies, ...file.dependents] : [];
    });
    frontier = [...new Set(next)].filter((path) => !reached.has(path));
    for (const path of frontier) reached.add(path);
  }
  return reached;
}
