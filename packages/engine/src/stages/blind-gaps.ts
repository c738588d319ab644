import type { Analysis } from '@bug-hunter/analyzer';
import type { EntryPoint, Report } from '@bug-hunter/contracts';
import { bySize, maskFields, type Gap, type Mask } from '@bug-hunter/contracts/internal';

/** A scan of changed files reports on fewer files than the analysis has read. */
function within(gap: Gap, outside: ReadonlySet<string>): Gap[] {
  const { cause } = gap;
  const places = cause?.places.filter(({ file }) => !outside.has(file)) ?? [];
  if (!cause || places.length === cause.places.length) return [gap];
  const [first] = places;
  return first ? [{ ...gap, ...first, cause: { ...cause, places, count: places.length } }] : [];
}

/**
 * Adds where input is lost, and the count of entry points. These gaps pass neither the ledger nor a
 * comparison, since they say nothing of how much of a file was read.
 */
export function withBlindGaps(report: Report, { blindGaps }: Analysis, mask: Mask): Report {
  const { entryPoints = [], files, summary } = report;
  const outside = new Set(
    files.flatMap(({ path, outcome }) => (outcome === 'skipped' ? [path] : [])),
  );
  const gaps = blindGaps.flatMap((gap) => within(gap, outside)).sort(bySize);
  const count = (input: EntryPoint['input']): number =>
    entryPoints.filter((one) => one.input === input).length;
  return {
    ...report,
    summary: {
      ...summary,
      entryPoints: {
        total: entryPoints.length,
        followed: count('followed'),
        partly: count('partly'),
        lost: count('lost'),
        none: count('none'),
      },
    },
    gaps: [...report.gaps, ...maskFields(gaps, (text) => mask(text))],
  };
}
