import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SEVERITIES, type Finding } from '@bug-hunter/contracts/internal';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { fixStrategy, fixerScope, mayWrite, planFixes, type FixPlanOptions } from '../src/index.js';

function finding(id: string, changes: Partial<Finding> = {}): Finding {
  const file = changes.file ?? `${id}.js`;
  return {
    ...{ bugId: id, fingerprint: id, file, lines: '1', hunters: ['worker'], confidenceScore: 90 },
    ...{ claim: 'Off by one.', evidence: 'e', runtimeTrigger: 't', crossReferences: [file] },
    status: 'confirmed',
    severity: 'High',
    category: 'logic',
    location: { file, startLine: 1, startColumn: 1, endLine: 1, endColumn: 2 },
    ...changes,
  };
}
const report = (...findings: Finding[]) => ({ findings, complete: true, incompleteReasons: [] });

function folder(...files: string[]): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-fixer-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const file of files) writeFileSync(join(root, file), '');
  return root;
}

it.each<[Partial<Finding>, string]>([
  [{ confidenceScore: 75 }, 'safe-autofix'],
  [{ confidenceScore: 74 }, 'manual-review'],
  [{ claim: 'A stack trace leaks.' }, 'safe-autofix'],
  [{ claim: '`schema` may be null.' }, 'safe-autofix'],
  [{ claim: 'The parameter schema is run.', hunters: ['analyzer'] }, 'safe-autofix'],
  [{ crossReferences: ['a', 'b', 'c', 'd'] }, 'safe-autofix'],
  [{ claim: 'A race loses an update.' }, 'larger-refactor'],
  [{ category: 'concurrency' }, 'larger-refactor'],
  [{ location: { ...finding('a').location, endLine: 41 } }, 'larger-refactor'],
  [{ suggestedFix: 'Add a migration.' }, 'architectural-remediation'],
])('%j is %s', (changes, strategy) => {
  const { clusters } = fixStrategy(planFixes(report(finding('a', changes))));
  expect(clusters).toMatchObject([{ clusterId: 'cluster-1', strategy, bugIds: ['a'] }]);
});

it('takes a traced finding at any confidence, until a threshold is given or a check lowers it', () => {
  const traced = finding('a', { basis: 'traced', category: 'security', confidenceScore: 60 });
  const eligible = (one: Finding, options?: FixPlanOptions) =>
    planFixes(report(one), options).totals.eligible;
  expect(eligible(traced)).toBe(1);
  expect(eligible({ ...traced, basis: 'inferred' })).toBe(0);
  expect(eligible({ ...traced, basis: 'shown' })).toBe(0);
  expect(eligible({ ...traced, basis: 'shown', category: 'logic' })).toBe(1);
  expect(eligible(traced, { confidenceThreshold: 75 })).toBe(0);
  expect(eligible(traced, { confidenceThreshold: 82, admitsTraced: true })).toBe(1);
  const failed = { reason: 'r', checkIds: [], confidenceDelta: -15 };
  expect(eligible({ ...traced, verification: { ...failed, status: 'inconclusive' } })).toBe(0);
});

it('holds back findings that share an id or a place', () => {
  const same = [
    finding('a'),
    finding('a', { file: 'z.js' }),
    finding('b'),
    finding('c', { file: 'b.js' }),
  ];
  expect(planFixes(report(...same)).totals).toMatchObject({ eligible: 0, manualReview: 4 });
});

it('V4: a failed verification or an incomplete scan prevents planning', () => {
  const good = report(finding('a'));
  const verification = { ok: false, checks: [] };
  expect(() => planFixes(good, { verification })).toThrow('verification failed');
  expect(() => planFixes({ ...good, verification })).toThrow('verification failed');
  expect(() => planFixes({ ...good, complete: false })).toThrow('incomplete');
});

it('V5: the scope holds canary and rollout entries only', async () => {
  const findings = [
    finding('a'),
    finding('b', { severity: 'Critical' }),
    finding('c', { confidenceScore: 10 }),
    finding('d', { claim: 'The protocol is wrong.' }),
    finding('e', { status: 'needs-review' }),
    finding('f', { status: 'dismissed' }),
  ];
  const root = folder(...findings.map(({ file }) => file));
  const plan = planFixes(report(...findings), { canarySize: 1 });
  expect(plan).toMatchObject({ canary: [{ bugId: 'b' }], rollout: [{ bugId: 'a' }] });
  const scope = await fixerScope(plan, { root, runId: 'r' });
  expect(scope.approvedBugIds).toEqual(['a', 'b']);
  expect(scope.approvedFiles).toEqual([join(root, 'a.js'), join(root, 'b.js')]);
  const allowed = await Promise.all(findings.map(({ file }) => mayWrite(scope, file)));
  expect(allowed).toEqual([true, true, false, false, false, false]);
});

it('V5: a file that became a link out of the repository is never approved', async () => {
  const root = folder('a.js');
  const plan = planFixes(report(finding('a')));
  const scope = await fixerScope(plan, { root, runId: 'r' });
  rmSync(join(root, 'a.js'));
  symlinkSync(join(folder('a.js'), 'a.js'), join(root, 'a.js'));
  expect(await mayWrite(scope, 'a.js')).toBe(false);
  await expect(fixerScope(plan, { root, runId: 'r' })).rejects.toThrow('not a source file');
});

it('V5: each confirmed finding is planned once, the same in any order', () => {
  const traits = fc.record({
    severity: fc.constantFrom(...SEVERITIES),
    confidenceScore: fc.integer({ min: 70, max: 80 }),
    status: fc.constantFrom('confirmed', 'needs-review', 'dismissed'),
  });
  const holds = fc.property(fc.array(traits), fc.integer({ min: 1, max: 4 }), (all, canarySize) => {
    const findings = all.map((changes, index) => finding(`f${index}`, changes));
    const options = { canarySize, now: () => 0 };
    const plan = planFixes(report(...findings), options);
    expect(planFixes(report(...findings.toReversed()), options)).toEqual(plan);
    const confirmed = findings.filter(({ status }) => status === 'confirmed');
    const ids = (list: Finding[]) => list.map(({ bugId }) => bugId).sort();
    const confident = confirmed.filter(({ confidenceScore }) => confidenceScore >= 75);
    expect(ids([...plan.canary, ...plan.rollout])).toEqual(ids(confident));
    expect(ids([...confident, ...plan.manualReview])).toEqual(ids(confirmed));
    expect(plan.canary).toHaveLength(Math.min(canarySize, confident.length));
  });
  fc.assert(holds, { seed: 1 });
});
