import { compareText, type FileCoverage } from '@bug-hunter/contracts/internal';
import { matchesAny } from '@bug-hunter/sources/internal';
import { describe } from '../coverage.js';
import type { Repository } from './open-repository.js';
import type { BaseScan } from './scan-base.js';

/** A file that is added where the base's own config or a flag excludes it was never to be scanned. */
export function skippedByChange(
  files: readonly FileCoverage[],
  { sources, earlierPath }: BaseScan,
): FileCoverage[] {
  const skipped = sources.leftOut.filter(({ outcome }) => outcome === 'skipped');
  const wasSkipped = new Set(skipped.map(({ path }) => path));
  return files
    .toSorted((a, b) => compareText(a.path, b.path))
    .filter(({ path, outcome, reason }) => {
      const before = earlierPath(path);
      if (outcome !== 'skipped' || wasSkipped.has(before)) return false;
      return reason !== 'excluded' || sources.inScope.has(before);
    });
}

/** Why a diff scan cannot vouch for its change, given the files that it `newlySkipped`. */
export function doubtsAboutChange(
  newlySkipped: readonly FileCoverage[],
  { sources, earlierPath, textOf }: BaseScan,
  { snapshot, config }: Pick<Repository, 'snapshot' | 'config'>,
  strict: boolean,
): string[] {
  const reasons: string[] = [];
  const add = (files: readonly FileCoverage[], what: string, cure: string = ''): void =>
    void reasons.push(...describe(files, what).map((text) => `${text} ${cure}`.trim()));
  const isEdited = ({ path }: FileCoverage): boolean =>
    textOf('earlier', earlierPath(path))?.replaceAll('\r\n', '\n') !==
    textOf('later', path)?.replaceAll('\r\n', '\n');
  const escaped = newlySkipped.filter(({ reason }) => reason === 'excluded');
  const paths = snapshot.entries.map(({ path }) => path);
  // The base's globs apply, so a renamed folder would otherwise leave the scan unseen.
  if (config.include.some((glob) => !matchesAny(glob, paths))) {
    add(escaped, 'moved out of "include"', 'Give their new place with --include.');
  } else if (!config.allowNewSuppressions) {
    const cure = 'Move it in a change of its own, or pass --allow-new-suppressions.';
    add(escaped.filter(isEdited), 'edited and moved out of scope', cure);
  }
  const lost = sources.leftOut.filter(({ outcome }) => outcome === 'failed');
  add(lost, 'of the base commit failed', 'Fetch it in full: old findings may pass for new.');
  if (strict) add(newlySkipped, 'newly skipped, which --strict forbids');
  return reasons;
}
