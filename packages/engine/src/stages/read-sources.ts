import { BugHunterError } from '@bug-hunter/contracts';
import { Tokeniser, type LeftOutFile } from '@bug-hunter/sources/internal';
import { parseFiles, type SourceFile } from '../cache/cached-files.js';
import type { Repository } from './open-repository.js';
import { isReported, readProductCode, type Parse } from './product-code.js';
import { escapedFiles, keeping, readBase, type BaseCode } from './read-base.js';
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
  /** Only in a diff scan. */
  base?: BaseCode | undefined;
  /** Those of `all` that a rule would skip, if the base had not analysed them. */
  escaped?: readonly LeftOutFile[];
}

/** Hashes, counts and parses each source file of the repository, from one read. */
export async function readSources(
  repository: Repository,
  { countTokens }: { countTokens?: boolean } = {},
): Promise<Sources> {
  const tokeniser = new Tokeniser();
  try {
    return await readWith(repository, { countTokens, tokeniser });
  } finally {
    tokeniser.close();
  }
}

async function readWith(
  repository: Repository,
  counting: { countTokens: boolean | undefined; tokeniser: Tokeniser },
): Promise<Sources> {
  const { host, snapshot, scope, config, cache, notices } = repository;
  const parse: Parse = (files) =>
    parseFiles(snapshot, files, cache, {
      threads: host.threads,
      maxFileBytes: config.thresholds.maxFileBytes,
      ...counting,
      signal: host.signal,
      onProgress: (done, total) => host.onProgress({ type: 'stage', stage: 'read', done, total }),
    });
  const plain = await readProductCode(repository, parse);
  const head = { all: byPath(plain.files), imported: plain.imported };
  const base = repository.base && (await readBase(repository, repository.base, head));
  // Taking a file out of the scan would suppress each bug that the change puts in it.
  const escaped = base && !config.allowNewSuppressions ? escapedFiles(base, plain) : [];
  const code =
    escaped.length === 0
      ? plain
      : await readProductCode({ ...repository, scope: keeping(scope, escaped) }, parse);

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
  const leaving = code.leaving.filter(reported);
  if (leaving[0] !== undefined) {
    const others = leaving.length > 1 ? ` and of ${leaving.length - 1} more` : '';
    notices.push(
      `An import of ${leaving[0]}${others} leads outside the repository, where nothing is read. Scan that place on its own.`,
    );
  }
  return {
    all: byPath(files),
    inScope: byPath(files.filter(({ path }) => reported(path))),
    leftOut: leftOut.filter(({ path }) => wanted.has(path)),
    imported,
    imports,
    base,
    escaped: escaped.filter(({ path }) => reported(path)),
  };
}

export function byPath(files: readonly SourceFile[]): Map<string, SourceFile> {
  return new Map(files.map((file) => [file.path, file]));
}
