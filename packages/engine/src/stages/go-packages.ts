import { posix } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import { contentSkip, type LeftOutFile, type SkippedFile } from '@bug-hunter/sources/internal';
import type { SourceFile } from '../cache/cached-files.js';

/** The go command leaves these out of a package. */
const NOT_BUILT = /_test\.go$|(?:^|\/)[._][^/]*$/;

/** The skipped Go files, by package. A package is built whole, so it is read whole. */
export class GoPackages {
  private readonly byFolder: ReadonlyMap<string, readonly SkippedFile[]>;

  constructor(skipped: Iterable<SkippedFile>) {
    this.byFolder = groupBy(
      [...skipped].filter(({ path, language }) => language === 'go' && !NOT_BUILT.test(path)),
      ({ path }) => posix.dirname(path),
    );
  }

  /** These paths, with the skipped files of its package in place of each Go file. */
  complete(paths: readonly string[]): string[] {
    const isGo = (path: string): boolean => path.endsWith('.go');
    const folders = new Set(paths.filter(isGo).map((path) => posix.dirname(path)));
    const mates = [...folders].flatMap((folder) => this.byFolder.get(folder) ?? []);
    return [...paths.filter((path) => !isGo(path)), ...mates.map(({ path }) => path)];
  }
}

/** Calls resolve through generated Go, but it stays skipped: nobody can mend a bug there. */
export function asGeneratedGo(file: SourceFile): LeftOutFile | undefined {
  const { path, language, hash, result } = file;
  if (language !== 'go') return undefined;
  const isGenerated =
    path.endsWith('.pb.go') ||
    contentSkip({ path, language }, result.text, false)?.reason === 'generated';
  const detail = 'a tool wrote it; calls are followed through it, and nothing in it is reported';
  return isGenerated
    ? { path, language, hash, outcome: 'skipped', reason: 'generated', detail }
    : undefined;
}
