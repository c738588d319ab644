import { expect, it } from 'vitest';
import { compare, createSuite, renderComparison, score } from '../src/index.js';
import { HEAD, label, runsOf } from './tiny-suite.js';

const ids = Array.from({ length: 100 }, (_, index) => `c${index}`);
const suite = createSuite(
  { ...HEAD, cases: ids.map((id) => ({ id })) },
  ids.map((id) => ({ id, findings: [label(id, '1')] })),
);
const tool = (name: string, hits: number) => ({
  ...runsOf(
    ...ids.map((caseId, at) => ({
      caseId,
      findings: at < hits ? [{ file: 'a.js', lines: 1 }] : [],
    })),
  ),
  tool: { name, version: '2.5', costAssumptions: 'list prices' },
});

it('B4: intervals agree with the binomial ones, are paired, and follow the seed', () => {
  const tools = [tool('a', 50), tool('b', 50)];
  const result = compare(suite, tools);
  const { value, low, high } = result.tools[0]!.estimates.recall;
  expect(value).toBe(0.5);
  expect(Math.abs(low! - 0.402) + Math.abs(high! - 0.598)).toBeLessThan(0.025);
  expect(result.tools[1]?.difference?.recall).toEqual({ value: 0, low: 0, high: 0 });
  const seeded = (seed: number) => compare(suite, tools, { seed, resamples: 100 }).tools;
  expect(seeded(1)).toEqual(seeded(1));
  expect(seeded(1)).not.toEqual(seeded(2));
});

it('B4: an exclusion holds for every tool, is shown, and fails the gate', () => {
  const partial = {
    ...tool('b|\u001b[2J', 1),
    exclusions: [{ caseId: 'c0', reason: 'timed out' }],
  };
  const result = compare(suite, [tool('a', 1), partial], { resamples: 100 });
  expect(result.tools.map(({ aggregate }) => [aggregate.caseCount, aggregate.recall])).toEqual([
    [99, 0],
    [99, 0],
  ]);
  const text = renderComparison(result);
  for (const part of [
    'timed out',
    '2.5',
    'list prices',
    'not stated',
    'seed 1',
    'lineTolerance=0',
    'b\\|',
  ])
    expect(text).toContain(part);
  expect(text).not.toContain('\u001b');
  expect(score(suite, partial).gate.failed).toContain('maxExcludedCases');
});

it('B4: refuses one tool, and a case that was not run', () => {
  expect(() => compare(suite, [tool('a', 1)])).toThrow('needs two tools');
  expect(() => compare(suite, [tool('a', 1), runsOf({ caseId: 'c0' })])).toThrow(
    'case "c1" has 0 of 1 runs',
  );
});
