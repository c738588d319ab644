import { expect, it } from 'vitest';
import { BUG, Sandbox } from './sandbox.js';

it('writes the HTML, Markdown and GitLab reports', async () => {
  const sandbox = new Sandbox({ 'app.js': BUG });
  const print = async (format: string): Promise<string> => {
    const { status, stdout, stderr } = await sandbox.run('scan', '--format', format);
    expect(status, stderr).toBe(1);
    return stdout;
  };
  expect(await print('html')).toMatch(/^<!doctype html>[^]*" {2}res\.end\(\);"[^]*Show everything/);
  expect(await print('markdown')).toContain('### `app.js:5`');
  expect(JSON.parse(await print('gitlab'))).toMatchObject([
    { location: { path: 'app.js', lines: { begin: 5 } } },
  ]);
});

it('keeps three lines around a finding, with every secret masked', async () => {
  const source = `const { exec } = require('child_process');
const jwt = require('jsonwebtoken');
const app = require('express')();
const signer = 'Zq8 tangerine 41 walrus';
const settings = { password: 'Xk29fmQ7pLr4' };
app.get('/', (req, res) => {
  exec(req.query.cmd);
  res.end(jwt.sign({ id: 1 }, signer));
});
// ${'long '.repeat(100)}
// too far
`;
  const config = JSON.stringify({ rules: { 'hard-coded-credential': false } });
  const { excerpts } = await new Sandbox({
    'app.js': source,
    'bug-hunter.config.json': config,
  }).scan();
  expect(excerpts).toEqual([
    {
      file: 'app.js',
      startLine: 4,
      lines: [
        "const signer = '*** ********* ** ******';",
        "const settings = { password: '************' };",
        ...source.split('\n').slice(5, 9),
        expect.stringMatching(/^.{240}…$/),
      ],
    },
  ]);
});

it('gives one SARIF result for two bugs of which a comment silences one', async () => {
  const silenced = BUG.replace(
    '  exec(',
    '  // bug-hunter-ignore command-injection: admins only\n  exec(',
  );
  const sandbox = new Sandbox({ 'a.js': BUG, 'b.js': silenced });
  const [run] = JSON.parse((await sandbox.run('scan', '--format', 'sarif')).stdout).runs;
  expect(run.results).toMatchObject([
    { locations: [{ physicalLocation: { artifactLocation: { uri: 'a.js' } } }] },
  ]);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('1 suppressed');
});

it.each(['pretty', 'json'])(
  'lets no file name command a CI runner in %s triage',
  async (format) => {
    const box = new Sandbox({ '##[error]a.js': BUG });
    const { stdout } = await box.run('triage', '--format', format);
    expect(stdout).toContain('\\u0023#[error]a.js');
    expect(stdout).not.toContain('##[');
  },
);
