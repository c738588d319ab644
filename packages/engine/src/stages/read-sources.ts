import { BugHunterError } from '@bug-hunter/contracts';
import type { LeftOutFile } from '@bug-hunter/sources';
import { parseFiles, type SourceFile } from '../cache/cached-files.js';
import type { ScopeOptions } from '../options.js';
import type { Repository } from './open-repository.js';
import { isReported, readProductCode } from './product-code.js';
import type { Imports } from './resolve-imports.js';

export type { SourceFile };

export interface Sources {
  /** Every file that was read, by path: a path argument narrows the report, not the analysis. */
  all: ReadonlyMap<string, SourceFile>;
  /** Those of `all` to report on. */
  inScope: ReadonlyMap<string, SourceFile>;
  /** The other source files to report on, each with the reason why it goes no further. */
  leftOut: readonly LeftOutFile[];
  /** Those of `all` that a rule would skip, if product code did not import them. */
  imported: ReadonlySet<string>;
  imports: Imports;
}

/** Hashes, counts and parses each source file of the repository, from one read. */
export async function readSources(
  repository: Omit<Repository, 'artifacts'>,
  options: ScopeOptions,
  { countTokens }: { countTokens?: boolean } = {},
): Promise<Sources> {
  const { snapshot, scope, config, cache, notices } = repository;
  const code = await readProductCode(snapshot, scope, cache, (files) =>
    parseFiles(snapshot, files, cache, {
      threads: options.threads,
      maxFileBytes: config.thresholds.maxFileBytes,
      countTokens,
      signal: options.signal,
      onProgress: (done, total) =>
        options.onProgress?.({ type: 'stage', stage: 'read', done, total }),
    }),
  );

  const { files, leftOut, wanted, imported, imports } = code;
  const heavy = leftOut.find(({ path, reason }) => reason === 'out-of-memory' && wanted.has(path));
  if (heavy) {
    const message = `Out of memory: a thread used up its heap while it parsed ${heavy.path}.`;
    throw new BugHunterError('out-of-memory', message, {
      hint: 'Give Node a larger heap, as with NODE_OPTIONS=--max-old-space-size=8192 (in MB), or leave that file out with --exclude.',
    });
  }
  const lost = leftOut.filter(({ path, outcome }) => outcome === 'failed' && !wanted.has(path));
  if (lost[0] !== undefined) {
    const others = lost.length > 1 ? ` and ${lost.length - 1} more` : '';
    notices.push(
      `Outside the scope, ${lost[0].path}${others} failed; flows through there are missed.`,
    );
  }
  const reported = isReported(code);
  return {
    all: byPath(files),
    inScope: byPath(files.filter(({ path }) => reported(path))),
    leftOut: leftOut.filter(({ path }) => wanted.has(path)),
    imported,
    imports,
  };
}

export function byPath(files: readonly SourceFile[]): Map<string, SourceFile> {
  return new Map(files.map((file) => [file.path, file]));
}
