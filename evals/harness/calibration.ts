import { evidenceOf, type VerdictCount } from '@bug-hunter/analyzer/internal';
import { createSuite, score } from '@bug-hunter/benchmark';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import type { Verdict } from './verdicts.js';

const HEAD = { schemaVersion: 1, suiteId: 'verdicts' } as const;

/** One repository's findings of a kind tend to share their fate, so they count as this many at most. */
const MOST_OF_ONE_REPOSITORY = 4;

/** Go's rules read types and other libraries, so their verdicts are kept apart. */
const ownLanguage = ({ file }: Verdict): [language?: string] =>
  file.endsWith('.go') ? ['go'] : [];

const toTenths = (value: number): number => Math.round(value * 10) / 10;

/** The table that the analyzer takes its confidence from. */
export function countVerdicts(byRepository: readonly (readonly Verdict[])[]): VerdictCount[] {
  const kindOf = (verdict: Verdict): string =>
    [verdict.rule, evidenceOf(verdict), ...ownLanguage(verdict)].join(' ');
  const weighed = byRepository.flatMap((verdicts) =>
    [...groupBy(verdicts, kindOf).values()].flatMap((alike) =>
      alike.map((one) => ({ ...one, weight: Math.min(1, MOST_OF_ONE_REPOSITORY / alike.length) })),
    ),
  );
  const total = (some: typeof weighed): number =>
    toTenths(some.reduce((sum, { weight }) => sum + weight, 0));
  return [...groupBy(weighed, kindOf)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, all]): VerdictCount[] => {
      const [first] = all;
      const real = total(all.filter((one) => one.real));
      return first
        ? [[first.rule, evidenceOf(first), real, total(all), ...ownLanguage(first)]]
        : [];
    });
}

/** The benchmark package's expected calibration error, with a label at each real finding. */
export function calibrationError(
  judged: readonly { confidenceScore: number; real: boolean }[],
): number | null {
  const placed = judged.map((one, at) => ({ ...one, file: `${at}`, lines: '1' }));
  const labels = placed
    .filter(({ real }) => real)
    .map(({ file, lines }) => ({ labelId: file, category: 'security', file, lines }));
  const findings = placed.map(({ real: _real, ...finding }) => finding);
  const suite = createSuite({ ...HEAD, cases: [{ id: 'all' }] }, [{ id: 'all', findings: labels }]);
  const runs = [{ runId: 'all', caseId: 'all', findings }];
  return score(suite, { ...HEAD, runs }).aggregate.expectedCalibrationError;
}
