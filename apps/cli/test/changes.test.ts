import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BIN, BUG, CLEAN, Sandbox } from './sandbox.js';

it('stops a commit from a real pre-commit hook, with -a and in a linked worktree', () => {
  const box = new Sandbox({ 'old.js': BUG, 'a.js': CLEAN });
  box.git('init', '-q');
  box.git('add', '-A');
  box.git('commit', '-qm', 'First');
  const linked = join(box.home, 'linked');
  box.git('worktree', 'add', '-qb', 'linked', linked);
  box.write('.git/hooks/pre-commit', `#!/bin/sh\n"${process.execPath}" "${BIN}" scan --staged\n`);
  chmodSync(join(box.root, '.git/hooks/pre-commit'), 0o755);

  // In both, Git hands the hook a temporary index. In the second it also sets GIT_DIR.
  for (const folder of [box.root, linked]) {
    writeFileSync(join(folder, 'a.js'), BUG.replace('café', 'new'));
    expect(() => box.git('-C', folder, 'commit', '-qam', 'Bug')).toThrow(/a\.js:5/);
  }
  box.git('commit', '-qm', 'Nothing is staged', '--allow-empty');
  expect(box.git('status', '--porcelain')).toBe(' M a.js\n');
});

it('exits 2 for a missing base, and prints no report', async () => {
  const box = new Sandbox({ 'a.js': BUG });
  box.git('init', '-qb', 'work');
  box.git('commit', '-qm', 'First', '--allow-empty');
  expect(await box.run('scan', '--base', 'main')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('git fetch origin main:main'),
  });
});

it('accepts old findings with the baseline command', async () => {
  const box = new Sandbox({ 'a.js': BUG });
  expect(await box.run('baseline')).toMatchObject({
    status: 0,
    stdout: 'bug-hunter.baseline.json now accepts 1 finding. Commit it.\n',
  });
  expect(await box.scan()).toMatchObject({ status: 0, comparison: { counts: { unchanged: 1 } } });
  expect((await box.scan('--no-baseline')).status).toBe(1);
});

it('keeps a suppressed finding out of SARIF, and counts it in the summary', async () => {
  const comment = (words: string): string =>
    BUG.replace('  exec(', `  // bug-hunter-ignore command-injection${words}\n  exec(`);
  const box = new Sandbox({ 'a.js': comment(''), 'b.js': comment(': only admins get here') });
  box.write('c.js', `// bug-hunter-ignore xxs: a slip\n${CLEAN}`);
  const { stdout, stderr } = await box.run('scan', '--format', 'sarif');
  expect(JSON.parse(stdout)).toMatchObject({
    runs: [
      { results: [{ locations: [{ physicalLocation: { artifactLocation: { uri: 'a.js' } } }] }] },
    ],
  });
  expect(stderr).toContain('a.js:5 gives no reason');
  expect(stderr).toContain('c.js:1 names xxs, which is no rule');
  expect((await box.run('scan')).stdout).toContain('1 suppressed');
});
