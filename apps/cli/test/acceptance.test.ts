import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BUG, CLEAN, Sandbox } from './sandbox.js';

const FILE = 'bug-hunter.baseline.json';
const WHY = 'Only staff get here';
const textOf = ({ root }: Sandbox): string => readFileSync(join(root, FILE), 'utf8');
const bugAt = (route: string): string => BUG.replace('café', route);

async function accept(box: Sandbox, file: string, ...flags: string[]): Promise<string> {
  const id = (await box.scan()).findings.find((one) => one.file === file)?.bugId ?? '';
  const { status, stdout, stderr } = await box.run('baseline', '--id', id, ...flags);
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

const shown = async (box: Sandbox, format: string): Promise<string> =>
  (await box.run('scan', '--format', format)).stdout;

it('accepts one finding, and every report gives the reason and the expiry', async () => {
  const box = new Sandbox({ 'a.js': bugAt('a'), 'b.js': bugAt('b') });
  expect(await accept(box, 'a.js', '--reason', WHY, '--expires', '2999-01-31')).toMatch(
    /^Accepted \w{8} at a\.js:5 until 2999-01-31: .*\n.* now accepts 1 finding/,
  );
  expect(await box.scan()).toMatchObject({
    status: 1,
    findings: [
      { baselineState: 'unchanged', acceptance: { reason: WHY, expires: '2999-01-31' } },
      { baselineState: 'new' },
    ],
  });
  for (const format of ['pretty', 'markdown', 'html']) {
    expect(await shown(box, format)).toMatch(/Accepted until 2999.?-01.?-31.?: Only staff/);
  }
  const suppression = {
    kind: 'external',
    justification: WHY,
    properties: { expires: '2999-01-31' },
  };
  expect(JSON.parse(await shown(box, 'sarif')).runs[0].results).toMatchObject([
    { suppressions: [suppression] },
    { suppressions: [] },
  ]);
});

it('counts an expired finding again, until --id renews it', async () => {
  const box = new Sandbox({ 'a.js': BUG });
  await accept(box, 'a.js', '--reason', WHY, '--expires', '2999-01-31');
  box.write(FILE, textOf(box).replace('2999', '2001'));
  const again = await box.run('baseline', '--reason', 'For all');
  expect(again.stdout).toContain('accepts 0 findings (0 added, 0 removed)');
  expect(again.stderr).toContain('has expired, so its finding counts again, at a.js:5');
  expect((await box.scan()).status).toBe(1);
  for (const format of ['pretty', 'markdown', 'sarif', 'html']) {
    expect(await shown(box, format)).toMatch(
      /acceptance expired after 2001.?-01.?-31.?: Only staff/,
    );
  }
  expect(await accept(box, 'a.js', '--reason', 'For good')).not.toContain('has expired');
  expect(JSON.parse(textOf(box))).toMatchObject({
    schemaVersion: 1,
    findings: [{ reason: 'For good' }],
  });
  expect((await box.scan()).status).toBe(0);
});

it.each([
  ['--id abc', '--id needs --reason'],
  ['--id abc --reason x', 'The id "abc" is too short'],
  ['--reason=', 'reason: must not be blank'],
  ['--expires 31/01/2999', 'YYYY-MM-DD'],
  ['--expires 2999-02-30', 'a day of the calendar'],
  ['--expires 2001-01-31', 'is in the past'],
  ['--prune --reason x', '--prune accepts nothing'],
  ['--prune', 'no bug-hunter.baseline.json to prune'],
])('baseline %s exits 2, and writes nothing', async (line, words) => {
  const box = new Sandbox({ 'a.js': BUG });
  const { status, stderr } = await box.run('baseline', ...line.split(' '));
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(existsSync(join(box.root, FILE))).toBe(false);
});

it('reports stale entries and comments, and prunes without accepting', async () => {
  const box = new Sandbox({ 'a.js': bugAt('a'), 'b.js': bugAt('b') });
  await box.run('baseline');
  box.write('a.js', `// bug-hunter-ignore command-injection: long mended\n${CLEAN}`);
  expect(await box.scan()).toMatchObject({
    status: 0,
    unusedSuppressions: [{ file: 'a.js', line: 1, reason: 'long mended' }],
    comparison: { resolved: [{ file: 'a.js', line: 5 }] },
  });
  for (const format of ['pretty', 'markdown', 'html']) {
    const text = await shown(box, format);
    expect(text).toMatch(/matches nothing, at a.?\.js.?:1/);
    expect(text).toMatch(/no longer found, at a.?\.js.?:5/);
  }
  box.write('c.js', bugAt('c'));
  const { stdout, stderr } = await box.run('baseline', '--prune');
  expect(stdout).toContain('accepts 1 finding (0 added, 1 removed)');
  expect(stderr).not.toContain('--prune');
  expect(await box.scan()).toMatchObject({
    status: 1,
    comparison: { counts: { new: 1, unchanged: 1, resolved: 0 } },
  });
});
