import type { Claim, Finding } from '@bug-hunter/contracts/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from './harness.js';
import { CODE, SINK, answer, claim } from './sample.js';

/** Each claim arrives alone, from the hunter that it is paired with. */
async function merged(arrivals: [string, Claim][], code: string = CODE): Promise<Finding[]> {
  const run = await project({ 'a.js': code }).start();
  for (const [hunter, one] of arrivals) {
    const status = one.ruleId ? 'confirmed' : 'needs-review';
    expect(run.commitChunk(answer([one], { hunter, status })).status).toBe('committed');
  }
  return run.findings();
}
const named = (claims: Claim[]): [string, Claim][] => claims.map((one, i) => [`h${i}`, one]);

function ruled(line: number, fields: Partial<Claim> = {}, columns = [3, 23], span = 0): Claim {
  const [startColumn = 1, endColumn = 1] = columns;
  const location = { file: 'a.js', startLine: line, startColumn, endLine: line + span, endColumn };
  const base = { ruleId: 'shell', symbol: 'pack', evidence: 'Prose.', lines: `${line}` };
  return claim({ ...base, location, ...fields });
}

test('E5: a rewording merges, with the most confident evidence and all references', async () => {
  const sure = claim({
    bugId: 'X',
    lines: '1-3',
    claim: 'Shell injection.',
    severity: 'Low',
    confidenceScore: 95,
    runtimeTrigger: 'a better one',
    crossReferences: ['b.js:2'],
  });
  expect(await merged(named([claim(), sure]))).toMatchObject([
    {
      status: 'needs-review',
      severity: 'High',
      confidenceScore: 95,
      evidence: sure.evidence,
      runtimeTrigger: 'a better one',
      crossReferences: ['b.js:2', 'a.js:1'],
      hunters: ['h0', 'h1'],
    },
  ]);
});

test('E5: an unreviewed duplicate adds only its hunter and references to a confirmed finding', async () => {
  const proven = ruled(2, { severity: 'Low', confidenceScore: 60, category: 'logic' });
  const loud = claim({
    severity: 'Critical',
    confidenceScore: 100,
    runtimeTrigger: 'another one',
    suggestedFix: 'Delete the check.',
    checked: ['Everything.'],
    crossReferences: ['b.js:2'],
  });
  const [alone] = await merged(named([proven]));
  expect(alone).toMatchObject({ status: 'confirmed', severity: 'Low', evidence: 'Prose.' });
  expect(await merged(named([proven, loud]))).toEqual([
    { ...alone, hunters: ['h0', 'h1'], crossReferences: ['a.js:1', 'b.js:2'] },
  ]);
});

test('E5: STRIDE and CWE survive a more confident duplicate that lacks them', async () => {
  const plain = claim({ category: 'logic', stride: 'N/A', cwe: 'N/A', confidenceScore: 99 });
  expect(await merged(named([plain, claim()]))).toMatchObject([
    { bugId: 'BUG-1', category: 'security', stride: 'Tampering', cwe: 'CWE-78' },
  ]);
});

test('E5: another rule, place or CWE is another bug, with its own id', async () => {
  const claims = [
    ruled(2),
    ruled(2, { ruleId: 'other' }),
    ruled(2, {}, [8, 20]),
    claim({ cwe: 'CWE-22', claim: 'A path.' }),
    claim({ lines: '3', evidence: 'Prose.' }),
  ];
  const findings = await merged(named([...claims, ruled(2)]));
  expect(new Set(findings.map((finding) => finding.bugId)).size).toBe(5);
  for (const { ruleId, bugId } of findings) {
    expect(bugId).toMatch(ruleId ? /^[0-9a-f]{8}$/ : /^BUG-1-[0-9A-F]{8}$/);
  }
});

test('E5: any arrival order gives the same findings, ids and fingerprints', async () => {
  const anyClaim = fc
    .record({
      bugId: fc.constantFrom('A', 'B'),
      lines: fc.constantFrom('1-2', '2', '2-3', '3', '3-4'),
      claim: fc.constantFrom('One.', 'Two.'),
      cwe: fc.constantFrom('CWE-78', 'CWE-94'),
      category: fc.constantFrom('security', 'logic'),
      severity: fc.constantFrom('Low', 'High'),
      confidenceScore: fc.constantFrom(50, 90),
      ruleId: fc.constantFrom(undefined, undefined, 'r1', 'r2'),
      crossReferences: fc.constantFrom(['b.js'], ['c.js:1']),
      evidence: fc.constantFrom('Seen.', 'Read.'),
    })
    .map((fields) => claim({ ...fields, crossReferences: [...fields.crossReferences] }));
  const orders = fc
    .array(anyClaim, { minLength: 3, maxLength: 8 })
    .map(named)
    .chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
  await fc.assert(
    fc.asyncProperty(orders, async ([one, other]) => {
      const findings = await merged(one);
      expect(await merged(other)).toEqual(findings);
      expect(new Set(findings.map((finding) => finding.bugId)).size).toBe(findings.length);
      expect(new Set(findings.map((finding) => finding.fingerprint)).size).toBe(findings.length);
      expect(findings.flatMap((finding) => finding.hunters)).toHaveLength(one.length);
    }),
    { seed: 5, numRuns: 30 },
  );
});

test('a fingerprint survives moves, formatting and prose, but not other code', async () => {
  const print = async (one: Claim, code?: string): Promise<string | undefined> =>
    (await merged(named([one]), code))[0]?.fingerprint;
  const original = await print(ruled(2));
  // Baselines hold this value: if it must change, so must the version.
  expect(original).toMatchInlineSnapshot(`"v1:c9c1ce52d1e1ccfd6dce423b3404667d"`);
  const formatted = '\n\n\nexec(\n  "tar " + name, // why\n)\n';
  expect(await print(ruled(4, { claim: 'Reworded.' }, [1, 2], 2), formatted)).toBe(original);
  expect(await print(ruled(2), CODE.replace('tar', 'zip'))).not.toBe(original);
  expect(await print(ruled(2, { symbol: 'other' }))).not.toBe(original);
  const twins = await merged(named([ruled(3), ruled(2)]), `\n  ${SINK}\n  ${SINK}\n`);
  expect(twins.map((finding) => finding.fingerprint === original)).toEqual([true, false]);
});
