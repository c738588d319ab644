import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BUG, CLEAN, Sandbox } from './sandbox.js';

it('V4: with all nine integration flags, a failed required check exits 3 and is shown', async () => {
  const sandbox = new Sandbox({ 'bug.js': BUG, 'clean.js': CLEAN });
  const id = (await sandbox.scan()).findings[0]?.bugId;
  const command = [process.execPath, '-e', 'process.exit(1)'];
  const checks = [{ id: 'unit', kind: 'test', command, findingIds: [id] }];
  await sandbox.run('triage');
  sandbox.write('../checks.json', JSON.stringify({ schemaVersion: 1, checks }));
  sandbox.write('../history.json', '{"aggregate":{"recall":0.5}}');
  const { status, stdout, stderr } = await sandbox.run(
    ...`scan --triage-path .bug-hunter/triage.json --benchmark-report ../history.json
      --adaptive-profile auto --adaptive-plan-path ../plan.json --evidence-cache ../cache
      --verification-plan ../checks.json --verification-report ../checked.json
      --verification-required true --verification-total-budget-ms 99000`.split(/\s+/),
  );
  expect(status, stderr).toBe(3);
  expect(stdout).toMatch(new RegExp(`FAIL +unit \\(test, required\\) +for ${id}`));
  expect(stdout).toMatch(/verify +inconclusive \(unit\)/);
  const read = (name: string): unknown =>
    JSON.parse(readFileSync(join(sandbox.home, name), 'utf8'));
  expect(read('plan.json')).toMatchObject({ profile: 'assurance' });
  expect(read('checked.json')).toMatchObject({ ok: false, totalBudgetMs: 99_000 });
  expect(existsSync(join(sandbox.root, '.bug-hunter/fixer-scope.json'))).toBe(false);
});

it.each([
  ['scan --verification-required yes', 'true or false'],
  ['scan --sandbox', '--verification-plan'],
  ['preflight --state-dir a.js/below', 'FAIL  state folder'],
])('%s exits 2', async (line, words) => {
  const { status, stdout, stderr } = await new Sandbox({ 'a.js': CLEAN }).run(...line.split(' '));
  expect(stdout + stderr).toContain(words);
  expect(status).toBe(2);
});
