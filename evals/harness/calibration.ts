import { createSuite, score } from '@bug-hunter/benchmark';

const HEAD = { schemaVersion: 1, suiteId: 'verdicts' } as const;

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
