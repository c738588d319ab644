import { diffSnapshots, type SnapshotDiff } from '@bug-hunter/changes';
import { resolveScope, type OpenedSnapshot, type Scope } from '@bug-hunter/sources';
import type { LeftOutFile } from '@bug-hunter/sources/internal';
import { parseFiles } from '../cache/cached-files.js';
import type { Base } from './open-base.js';
import type { Repository } from './open-repository.js';
import { readProductCode, type ProductCode } from './product-code.js';
import type { Sources } from './read-sources.js';

/** The base's files, parsed, and how the head differs. */
export interface BaseCode {
  snapshot: OpenedSnapshot;
  diff: SnapshotDiff;
  code: ProductCode;
}

const pathsIn = ({ files, context, leftOut, skipped }: Scope): string[] =>
  [...files, ...context, ...leftOut, ...skipped].map(({ path }) => path);

/** Only the files that differ from the head's are parsed. */
export async function readBase(
  { host, snapshot: head, scope: headScope, config, cache }: Repository,
  { snapshot: whole }: Base,
  headSources: Pick<Sources, 'all' | 'imported'>,
): Promise<BaseCode> {
  const sparse = new Set(head.sparse);
  const snapshot = { ...whole, entries: whole.entries.filter(({ path }) => !sparse.has(path)) };
  const scope = resolveScope(snapshot, { include: config.include, exclude: config.exclude });
  const sourcePaths = new Set([...pathsIn(scope), ...pathsIn(headScope), ...headSources.imported]);
  const diff = diffSnapshots(snapshot, head, (path) => sourcePaths.has(path));

  const code = await readProductCode({ snapshot, scope, config, cache }, async (wanted) => {
    const shared = wanted.flatMap(({ path, imported = false }) => {
      const isSame = !diff.changed.has(path) && headSources.imported.has(path) === imported;
      return (isSame ? headSources.all.get(path) : undefined) ?? [];
    });
    const isShared = new Set(shared.map(({ path }) => path));
    const own = await parseFiles(
      snapshot,
      wanted.filter(({ path }) => !isShared.has(path)),
      cache,
      {
        threads: host.threads,
        maxFileBytes: config.thresholds.maxFileBytes,
        countTokens: false,
        signal: host.signal,
      },
    );
    return { files: [...shared, ...own.files], leftOut: own.leftOut };
  });
  return { snapshot, diff, code };
}

/** The files that the base analysed, and that a rule skips after the change. */
export function escapedFiles({ diff, code }: BaseCode, head: ProductCode): LeftOutFile[] {
  const generated = new Set(
    code.leftOut.flatMap(({ path, reason }) => (reason === 'generated' ? path : [])),
  );
  const analysed = new Set(
    code.files.flatMap(({ path }) => (generated.has(path) ? [] : (diff.renames.get(path) ?? path))),
  );
  return head.leftOut.filter(
    ({ path, outcome, reason }) =>
      outcome === 'skipped' && analysed.has(path) && !/^(?:excluded|symlink)$/.test(reason),
  );
}

/** The scope in which no rule skips these files. */
export function keeping(scope: Scope, escaped: readonly LeftOutFile[]): Scope {
  const paths = new Set(escaped.map(({ path }) => path));
  const others = <T extends { path: string }>(files: readonly T[]): T[] =>
    files.filter(({ path }) => !paths.has(path));
  const named = (files: Scope['files']): Scope['files'] =>
    files.flatMap(({ path, language }) => (paths.has(path) ? { path, language, named: true } : []));
  const skipped = scope.skipped.filter(({ inScope }) => inScope);
  return {
    files: [...others(scope.files), ...named([...scope.files, ...skipped])],
    context: [...others(scope.context), ...named(scope.context)],
    leftOut: others(scope.leftOut),
    skipped: others(scope.skipped),
  };
}
