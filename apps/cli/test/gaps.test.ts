import { expect, it } from 'vitest';
import { Sandbox } from './sandbox.js';

const APP = `const { exec } = require('child_process');
const odd = require('odd');
const app = require('express')();
app.get('/a', (req, res) => exec(odd.tidy(req.query.a)));
app.get('/b', (req, res) => res.json(odd.tidy(req.query.b)));
app.get('/c', (req, res) => res.json([odd.x(req.query.c), odd.y(req.query.c), odd.z(req.query.c)]));
app.get('/d', (req, res) => res.json(req.query.d));
app.get('/e', (req, res) => res.json(1));
exports.run = (text) => {};
`;
const COUNTS = '5 entry points, input followed in 1 of the 4 that take any';
const config = (models) => ({ 'bug-hunter.config.json': JSON.stringify({ models }) });

it('a gap limits no file, and the row that the terminal prints closes it', async () => {
  const box = new Sandbox({ 'app.js': APP });
  const before = await box.scan('--strict');
  expect(before).toMatchObject({
    status: 0,
    files: [{ outcome: 'scanned' }],
    summary: { entryPoints: { total: 5, followed: 1, partly: 3, lost: 0, none: 1 } },
  });
  expect(before.gaps[0]).toMatchObject({ file: 'app.js', line: 4, cause: { count: 2 } });

  const { stdout } = await box.run('scan');
  expect(stdout).toContain('1 more cause: see --show-gaps');
  expect(stdout).not.toContain('[odd].z');
  expect((await box.run('scan', '--show-gaps')).stdout).toContain('[odd].z');

  const row = JSON.parse(/^ +(\{.*\})$/m.exec(stdout)[1]);
  const after = await new Sandbox({ 'app.js': APP, ...config([row]) }).scan();
  expect(after.gaps.map(({ cause }) => cause.subject)).toEqual(['[odd].x', '[odd].y', '[odd].z']);
  expect(after).toMatchObject({ status: 1, findings: [{ ruleId: 'command-injection' }] });
});

it.each(['pretty', 'markdown', 'sarif', 'html', 'gitlab'])(
  '%s counts the entry points and names the largest cause',
  async (format) => {
    const { stdout } = await new Sandbox({ 'app.js': APP }).run('scan', '--format', format);
    expect(stdout).toContain(COUNTS);
    expect(stdout).toContain('.tidy, which has no model');
  },
);

it('a gap in its file does not keep a fixed bug from counting as resolved', async () => {
  const box = new Sandbox({ 'app.js': `${APP}app.get('/f', (req) => eval(req.query.f));` });
  box.git('init', '-q');
  box.git('add', '.');
  box.git('commit', '-qm', 'Start');
  box.write('app.js', APP);
  expect((await box.scan('--base', 'HEAD')).comparison).toMatchObject({
    counts: { resolved: 1 },
    notRescanned: [],
  });
});

it('models check lists matches, and fails only on a mistyped row, which a scan tells of', async () => {
  const rows = [
    { type: 'sanitizer', route: '[odd].tidy' },
    { type: 'sink', kind: 'sql', route: '[./app].run(0)' },
  ];
  const right = await new Sandbox({ 'app.js': APP, ...config(rows) }).run('models', 'check');
  expect(right).toMatchObject({ status: 0, stderr: '' });
  expect(right.stdout).toContain('  app.js:4  odd.tidy(req.query.a)\n');
  expect(right.stdout).toContain('models[1]  sink [./app].run(0)\n  matches nothing\n');

  const typo = { type: 'sink', kind: 'sql', route: '[./app].runn(0)' };
  const box = new Sandbox({ 'app.js': APP, ...config([...rows, typo]) });
  const wrong = await box.run('models', 'check', '--format', 'json');
  expect(wrong.status).toBe(2);
  expect(wrong.stderr).toMatch(/^error: models\[2\]: .*Did you mean "run"\?$/m);
  expect(JSON.parse(wrong.stdout).rows.map(({ status }) => status)).toEqual([
    'matches',
    'matches-nothing',
    'mistyped',
  ]);
  for (const when of ['cold', 'from the cache']) {
    const { status, run } = await box.scan();
    expect([status, run.notices], when).toEqual([
      0,
      [expect.stringMatching(/^models\[2\] .* mistyped/)],
    ]);
  }
});
