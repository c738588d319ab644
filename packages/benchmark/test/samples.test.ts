import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { gate, parseRuns, parseSuite, score, validatePublic } from '../src/index.js';

const folder = new URL('../../../../shared/data/protocol-samples/', import.meta.url);
const read = (file: string) => ({ file, content: readFileSync(new URL(file, folder)) });
const near = (_key: string, value: unknown) =>
  typeof value === 'number' ? expect.closeTo(value, 9) : value;

describe.skipIf(!existsSync(folder))('the protocol samples (skipped when they are absent)', () => {
  const files = () => [read('public-manifest.json'), read('private-labels.json')] as const;
  const golden = () => parseRuns(read('golden-runs.json'));
  const origin = { matching: { matcher: 'origin' }, now: new Date(0) } as const;

  it('B1: the origin matcher gives the expected report, but for the free scores of clean runs', () => {
    const expected = JSON.parse(String(read('expected-report.json').content), near);
    for (const run of expected.runs.slice(6)) {
      for (const key of [
        'precision',
        'recall',
        'f1',
        'severityWeightedRecall',
        'severityExactAccuracy',
        'meanSeverityRankError',
      ])
        run[key] = null;
      run.calibration = { brierScore: null, expectedCalibrationError: null, bins: [] };
    }
    expect(score(parseSuite(...files()), golden(), origin)).toMatchObject(expected);
    expect(gate(JSON.parse(String(read('expected-report.json').content))).ok).toBe(true);
  });

  it('B1: with no findings, nothing is perfect', () => {
    const runs = golden();
    for (const run of runs.runs) run.findings = [];
    const { aggregate } = score(parseSuite(...files()), runs, origin);
    expect(aggregate).toMatchObject({
      precision: null,
      recall: 0,
      f1: 0,
      severityWeightedRecall: 0,
    });
  });

  it('B3: findings moved to line 9000 match only with the origin matcher', () => {
    const [suite, runs] = [parseSuite(...files()), golden()];
    expect(score(suite, runs).ok).toBe(true);
    for (const finding of runs.runs.flatMap((run) => run.findings)) finding.lines = '9000';
    expect(score(suite, runs).aggregate).toMatchObject({ truePositives: 0, falsePositives: 6 });
    expect(score(suite, runs, origin).ok).toBe(true);
  });

  it('B2: the sample leaks one keyword', () => {
    expect(validatePublic(...files()).errors).toEqual([
      'public-manifest.json: cases[0].tags[1]: leaks the keyword "authorization"',
    ]);
  });
});
