import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '@bug-hunter/analyzer';
import { Confidence, weakKindsOf } from '@bug-hunter/analyzer/internal';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { calibrationError, countVerdicts } from '../harness/calibration.js';
import { readVerdicts, type Verdict } from '../harness/verdicts.js';

const ROOT = join(import.meta.dirname, '../..');
// `npm run confidence` runs this file with --update, which writes the table.
const TABLE = join(ROOT, 'packages/analyzer/src/evidence/verdict-counts.ts');

const verdicts = readVerdicts(join(ROOT, 'evals/verdicts'));
const counts = countVerdicts([...verdicts.values()].map((all) => [...all.values()]));

test("the analyzer's rates are those of the verdicts", async () => {
  const code = [
    '// `npm run confidence` writes this file from evals/verdicts.',
    `export const VERDICT_COUNTS = ${JSON.stringify(counts)} as const;`,
  ].join('\n');
  const text = await format(code, { ...(await resolveConfig(TABLE)), filepath: TABLE });
  await expect(text).toMatchFileSnapshot(TABLE);
});

test('the manual lists the weak kinds', () => {
  const confidence = new Confidence(undefined, counts);
  const bases = [...new Set(counts.map(([, evidence]) => evidence))];
  const weak = [
    ...bases
      .filter((basis) => confidence.doubt('unjudged', basis))
      .map((basis) => `- Every rule: \`${basis}\``),
    ...RULES.flatMap((rule) => weakKindsOf(rule).map((kind) => `- \`${rule.id}\`: ${kind}`)).sort(),
  ];
  const page = readFileSync(join(ROOT, 'docs/findings.md'), 'utf8');
  const section = page.split('### Weak kinds\n')[1]?.split('\n#')[0];
  expect(section?.match(/^- .*/gm)).toEqual(weak);
});

test('a flood in one repository counts as four verdicts, and flows that need trust count apart', () => {
  const verdict = (real: boolean, reach?: Verdict['reach']): Verdict => {
    const place = { fingerprint: 'f', file: 'a.js', line: 1, reason: 'r' };
    return { ...place, rule: 'ssrf', basis: 'traced', reach, real };
  };
  const flood = Array.from({ length: 40 }, (_, at) => verdict(at < 10));
  const other = [verdict(true, 'user'), verdict(false, 'role'), verdict(true, 'local')];
  expect(countVerdicts([flood, other])).toEqual([
    ['ssrf', 'traced', 2, 5],
    ['ssrf', 'trusted', 1, 2],
  ]);
});

test('a rule with few verdicts leans on its kin, and one with many on its own', () => {
  const confidence = new Confidence(undefined, [
    ['many', 'traced', 59, 96],
    ['few', 'traced', 2, 2],
    ['poor', 'traced', 3, 8],
  ]);
  const scores = ['many', 'few', 'unjudged'].map((rule) => confidence.score(rule, 'traced'));
  expect(scores).toEqual([61, 75, 62]);
  expect(confidence.score('many', 'shown')).toBe(50);
});

test('a kind is in doubt when enough verdicts show it right less than half of the time', () => {
  const confidence = new Confidence(undefined, [
    ['poor', 'traced', 3, 8],
    ['poor', 'trusted', 1, 20],
    ['even', 'traced', 4, 8],
    ['unlucky', 'traced', 0, 7],
    ['good', 'traced', 30, 32],
    ['poor', 'inferred', 1, 6],
    ['lucky', 'inferred', 2, 2],
    ['proven', 'inferred', 4, 8],
  ]);
  expect(confidence.doubt('poor', 'traced')).toContain('37% of the judged findings');
  expect(confidence.score('poor', 'traced')).toBe(37);
  expect(confidence.doubt('poor', 'trusted')).toBeUndefined();
  expect(confidence.doubt('even', 'traced')).toBeUndefined();
  // With too few verdicts of its own, a kind goes with its basis.
  expect(confidence.doubt('unlucky', 'traced')).toBeUndefined();
  expect(confidence.doubt('lucky', 'inferred')).toContain('43%');
  expect(confidence.doubt('proven', 'inferred')).toBeUndefined();
});

test("a language's verdicts replace the shared ones when they are enough, and change no other's", () => {
  const all = [
    ['tls', 'structural', 3, 10],
    ['tls', 'structural', 6, 8, 'go'],
    ['hash', 'structural', 3, 10],
    ['hash', 'structural', 2, 2, 'go'],
  ] as const;
  const [go, python] = [new Confidence('go', all), new Confidence('python', all)];
  expect(go.doubt('tls', 'structural')).toBeUndefined();
  expect(go.doubt('hash', 'structural')).toContain('30%');
  expect(python.doubt('tls', 'structural')).toContain('30%');
  expect(python.doubt('hash', 'structural')).toContain('30%');
});

test('the calibration error is the distance between confidence and the share that is real', () => {
  const judged = [true, true, true, false].map((real) => ({ confidenceScore: 95, real }));
  expect(calibrationError(judged)).toBeCloseTo(0.2);
});
