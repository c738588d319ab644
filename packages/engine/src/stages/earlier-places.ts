import type { RememberedFinding } from '@bug-hunter/changes';
import { groupBy, type FileCoverage, type Gap } from '@bug-hunter/contracts/internal';
import { activeRules } from '../config.js';
import { WORKER } from '../hunters.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

export type FateOf = (
  place: Pick<RememberedFinding, 'file' | 'ruleId' | 'symbol' | 'through'>,
) => 'scanned' | 'deleted' | 'not-scanned';

/**
 * Tells whether this scan looked again where an earlier finding was: with the same kind of hunter,
 * and at every file of its trace. Without `coverage`, the analyzer has run and nothing else has.
 */
export function fatesIn(
  { snapshot, config }: Pick<Repository, 'snapshot' | 'config'>,
  { all, inScope }: Sources,
  gaps: readonly Gap[],
  renames: ReadonlyMap<string, string> = new Map(),
  coverage?: readonly FileCoverage[],
): FateOf {
  const listed = new Set([...snapshot.entries.map(({ path }) => path), ...(snapshot.sparse ?? [])]);
  const rows = coverage && new Map(coverage.map((row) => [row.path, row]));
  const gapsIn = groupBy(gaps, ({ file }) => file);
  const rules = activeRules(config);

  const isDeleted = (path: string): boolean =>
    !listed.has(path) && !snapshot.unlisted.some((folder) => path.startsWith(`${folder}/`));
  const isParsed = (path: string): boolean => {
    const parsed = all.get(path)?.result.parsed;
    const isWhole = parsed?.gaps.every(({ reason }) => reason !== 'parse-error');
    return (parsed?.status === 'parsed' || parsed?.status === 'template') && isWhole === true;
  };

  return ({ file, ruleId, symbol, through = [] }) => {
    const now = (path: string): string => renames.get(path) ?? path;
    const path = now(file);
    if (isDeleted(path)) return 'deleted';
    const row = rows?.get(path);
    const isCovered = rows ? row?.outcome === 'scanned' || row?.outcome === 'limited' : true;
    const isSeen =
      ruleId === undefined
        ? row?.modelRead === 'whole' || row?.hunters?.includes(WORKER)
        : rules.some(({ id }) => id === ruleId) &&
          inScope.has(path) &&
          isParsed(path) &&
          !gapsIn.get(path)?.some((gap) => gap.symbol === undefined || gap.symbol === symbol) &&
          through.map(now).every((other) => isDeleted(other) || isParsed(other));
    return isCovered && isSeen ? 'scanned' : 'not-scanned';
  };
}
