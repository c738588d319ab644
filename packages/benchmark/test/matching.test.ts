import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { RunInput } from '../src/index.js';
import { label, scoreCase } from './tiny-suite.js';

const at = (lines: string, more = {}) => ({ file: 'a.js', lines, ruleId: 'r', ...more });

it.each([
  [at('8-10'), 1],
  [at('13'), 0],
  [at('10', { file: '.\\a.js' }), 1],
  [at('10', { file: 'vendor/a.js' }), 0],
  [{ file: 'a.js' }, 0],
])('B3: by default a match needs the file and the lines: %j', (finding, count) => {
  const { aggregate } = scoreCase({}, [label('L', '10-12')], { findings: [finding] });
  expect(aggregate.truePositives).toBe(count);
});

it('B3: a keyword must start a word, but for the origin', () => {
  const labels = [label('L', '1', { keywordGroups: [['race']] })];
  const run = { findings: [at('1', { claim: 'a trace' })] };
  expect(scoreCase({}, labels, run).aggregate.recall).toBe(0);
  expect(scoreCase({ matcher: 'origin' }, labels, run).aggregate.recall).toBe(1);
});

describe('a suite of fixed vulnerabilities', () => {
  const rule = { anchor: 'start', pairedFix: true, unlabelled: 'unjudged' } as const;
  const labels = [label('L', '10', { otherLocations: [{ file: 'b.js', lines: 5 }] })];

  it('B3: a finding must start on any labelled line, and others are unjudged', () => {
    const { aggregate } = scoreCase(rule, labels, { findings: [at('9-11')] });
    expect(aggregate).toMatchObject({ recall: 0, falsePositives: 0, unjudged: 1, precision: null });
    const found = scoreCase(rule, labels, { findings: [at('5-9', { file: 'b.js' })] });
    expect(found.aggregate).toMatchObject({
      recall: 1,
      f1: null,
      clearedRate: null,
      clearedUnknown: 1,
    });
  });

  const both = [at('11'), at('10', { ruleId: 'q' })];
  it.each<[RunInput['fixed'], boolean | null]>([
    [{ findings: both }, false],
    [{ findings: [at('11')] }, true],
    [{ findings: [at('10', { ruleId: 'q' })] }, true],
    [{ findings: [], complete: false }, null],
    [{ findings: [], complete: false, unanalysedFiles: ['a.js'] }, null],
    [{ findings: [], complete: false, unanalysedFiles: ['z.js'] }, true],
  ])('B3: cleared means that a rule which found it has fewer findings: %j', (fixed, cleared) => {
    const findings = [at('10'), at('10', { ruleId: 'q' }), at('50', { ruleId: 'other' })];
    const { runs, aggregate } = scoreCase(rule, labels, { findings, fixed });
    expect(runs[0]?.labels).toMatchObject([{ found: true, cleared, ruleIds: ['q', 'r'] }]);
    expect(aggregate.byCategory['xss']?.cleared).toBe(cleared === null ? null : Number(cleared));
  });
});

it('B3: with a CWE and a tolerance, each label counts once and all else is false', () => {
  const cwes = ['CWE-79', 'CWE-80'];
  const labels = [
    label('A', '20-22', { cwes }),
    label('B', '60', { cwes }),
    label('S', '90', { cwes, vulnerable: false }),
  ];
  const cwe = { cwe: 'CWE-080' };
  const findings = [
    at('32', cwe),
    at('10', cwe),
    at('71', cwe),
    at('60', { cwe: 'CWE-89' }),
    at('90', cwe),
  ];
  const { runs } = scoreCase({ anchor: 'start', lineTolerance: 10, requireCwe: true }, labels, {
    findings,
  });
  expect(runs).toMatchObject([
    { precision: 0.2, recall: 0.5, missingLabelIds: ['B'], flaggedSafeLabelIds: ['S'] },
  ]);
});

it('B3: a finding moves to another label when that lets both be found', () => {
  const run = { findings: [at('20'), at('12')] };
  expect(
    scoreCase({ lineTolerance: 10 }, [label('A', '20'), label('B', '28')], run).aggregate.recall,
  ).toBe(1);
});

it('B1: what was not measured is null', () => {
  const { aggregate } = scoreCase({}, [], {});
  const numbers = Object.entries(aggregate).filter(([, value]) => typeof value === 'number');
  expect(
    numbers
      .map(([name]) => name)
      .sort()
      .join(' '),
  ).toBe(
    'caseCount falseNegatives falsePositives falsePositivesPerKloc incompleteRuns medianFindings runCount truePositives unjudged',
  );
  expect(aggregate.repeatStability.meanJaccard).toBeNull();
  expect(scoreCase({}, [], { costUsd: 1 }, { repeat: 2 }).aggregate.totalCostUsd).toBeNull();
});

it('B1: each profile is gated alone', () => {
  const { gate } = scoreCase(
    {},
    [label('L', '1')],
    { profile: 'a', findings: [at('1')] },
    { profile: 'b' },
  );
  expect(gate.checks.filter(({ name }) => name === 'minRecall')).toMatchObject([
    { profile: 'a', passed: true },
    { profile: 'b', passed: false },
  ]);
});

it('B1: metrics stay in range, counts add up, and the order of findings changes no count', () => {
  const lines = fc.integer({ min: 1, max: 15 }).map(String);
  const severity = fc.constantFrom('Low', 'Medium', 'High', 'Critical', undefined);
  const finding = fc.record({
    file: fc.constantFrom('a.js', 'b.js'),
    ruleId: fc.constantFrom('q', 'r'),
    lines,
    severity,
    confidenceScore: fc.integer({ min: 0, max: 100 }),
  });
  const rules = fc.record({
    matcher: fc.constantFrom('location', 'origin'),
    lineTolerance: fc.nat(5),
    pairedFix: fc.boolean(),
    unlabelled: fc.constantFrom('false', 'unjudged'),
  });
  const places = fc.array(fc.record({ lines, severity }));
  const property = fc.property(
    rules,
    places,
    fc.array(finding),
    fc.array(finding),
    (rule, bugs, first, second) => {
      const labels = bugs.map((bug, index) => label(`L${index}`, bug.lines, bug));
      const { aggregate: all, runs } = scoreCase(
        rule,
        labels,
        { findings: first, fixed: { findings: second } },
        { repeat: 2, findings: first.toReversed() },
        { repeat: 3, findings: second },
      );
      const shares = [
        all.precision,
        all.recall,
        all.f1,
        all.macroF1,
        all.clearedRate,
        all.severityWeightedRecall,
        all.severityExactAccuracy,
        all.brierScore,
        all.expectedCalibrationError,
        all.repeatStability.meanJaccard,
        (all.meanSeverityRankError ?? 0) / 3,
      ];
      expect(shares.filter((share) => share !== null && !(share >= 0 && share <= 1))).toEqual([]);
      expect(all.truePositives + all.falseNegatives).toBe(3 * labels.length);
      expect(all.truePositives + all.falsePositives + all.unjudged).toBe(
        2 * first.length + second.length,
      );
      expect(all.cleared ?? 0).toBeLessThanOrEqual(all.truePositives);
      expect(runs[1]?.truePositives).toBe(runs[0]?.truePositives);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 150 });
});
