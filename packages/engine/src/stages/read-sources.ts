import type { LeftOutFile } from '@bug-hunter/sources';
import { parseFiles, type SourceFile } from '../cache/cached-files.js';
import type { ScopeOptions } from '../options.js';
import type { Repository } from './open-repository.js';

export type { SourceFile };

export interface Sources {
  /** Every file that was read, by path: a path argument narrows the report, not the analysis. */
  all: ReadonlyMap<string, SourceFile>;
  /** Those of `all` to report on. */
  inScope: ReadonlyMap<string, SourceFile>;
  /** The other source files to report on, each with the reason why it goes no further. */
  leftOut: readonly LeftOutFile[];
}

/** Hashes, counts and parses each source file of the repository, from one read. */
export async function readSources(repository: Repository, options: ScopeOptions): Promise<Sources> {
  const { snapshot, scope, config, cache, notices } = repository;
  const { files, leftOut } = await parseFiles(snapshot, [...scope.files, ...scope.context], cache, {
    threads: options.threads,
    maxFileBytes: config.thresholds.maxFileBytes,
    signal: options.signal,
    onProgress: (done, total) =>
      options.onProgress?.({ type: 'stage', stage: 'read', done, total }),
  });

  const wanted = new Set(scope.files.map(({ path }) => path));
  const lost = leftOut.filter(({ path, outcome }) => outcome === 'failed' && !wanted.has(path));
  if (lost[0] !== undefined) {
    const others = lost.length > 1 ? ` and ${lost.length - 1} more` : '';
    notices.push(
      `Outside the scope, ${lost[0].path}${others} failed; flows through there are missed.`,
    );
  }
  return {
    all: byPath(files),
    inScope: byPath(files.filter(({ path }) => wanted.has(path))),
    leftOut: [...scope.leftOut, ...leftOut.filter(({ path }) => wanted.has(path))],
  };
}

export function byPath(files: readonly SourceFile[]): Map<string, SourceFile> {
  return new Map(files.map((file) => [file.path, file]));
}
