import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '@bug-hunter/analyzer';
import { expect, test } from 'vitest';
import { Sandbox } from './sandbox.js';

test('rules lists every rule, explains one, and names a wrong id', async () => {
  const sandbox = new Sandbox();
  const list = await sandbox.run('rules');
  for (const { id } of RULES) expect(list.stdout).toMatch(new RegExp(`^${id} `, 'm'));
  expect((await sandbox.run('rules', 'xss')).stdout).toMatch(/CWE-79[^]*Not reported[^]*Limits/);
  const json = await sandbox.run('rules', 'xss', '--format', 'json');
  expect(JSON.parse(json.stdout)).toMatchObject({ rules: [{ id: 'xss', offByDefault: false }] });
  const wrong = await sandbox.run('rules', 'sql');
  expect([wrong.status, wrong.stderr]).toEqual([2, expect.stringContaining('sql-injection')]);
});

test('a finding in a server template names the line that writes it', async () => {
  const { findings } = await new Sandbox({
    'app.js': "exports.show = (req, res) => res.render('page', { term: req.query.q });\n",
    'views/page.ejs': '<h1>Search</h1>\n<%- term %>\n',
  }).scan();
  expect(findings).toMatchObject([{ ruleId: 'xss', file: 'app.js' }]);
  expect(findings[0]?.trace?.at(-1)?.location).toMatchObject({
    file: 'views/page.ejs',
    startLine: 2,
  });
});

// Built from parts, so that secret scanners leave this file alone.
const TOKEN = 'q7Zk'.repeat(9);
const SECRETS = /plum|orchard|q7Zk/;
const LEAKY = `const signer = require('jsonwebtoken');
const { exec } = require('child_process');
const k = 'plum orchard 41';
exports.run = (req, res) => {
  exec(req.query.a + signer.sign({}, 'orchard-plum-7'), { env: { A: '${'ghp'}_${TOKEN}' } });
  exec(req.query.b + '${'word '.repeat(41)}' + '${'ghp'}_${TOKEN}');
  exec(require('unknown')(req.query.c, 'plum orchard 41'));
  return signer.sign({}, k);
};
`;

test.each([true, false])(
  'credentials are masked in all that a scan writes (rule on: %s)',
  async (on) => {
    const sandbox = new Sandbox({
      'app.js': LEAKY,
      'bug-hunter.config.json': JSON.stringify({ rules: { 'hard-coded-credential': on } }),
    });
    const { findings } = await sandbox.scan();
    const count = (rule: string): number => findings.filter(({ ruleId }) => ruleId === rule).length;
    // The token that is written twice is one finding.
    expect([count('hard-coded-credential'), count('command-injection')]).toEqual([on ? 3 : 0, 2]);
    for (const format of on ? ['pretty', 'json', 'sarif'] : ['pretty']) {
      const { stdout, stderr } = await sandbox.run('scan', '--format', format);
      expect(stdout).toContain(format === 'sarif' ? 'command-injection' : '*****');
      expect(stdout + stderr).not.toMatch(SECRETS);
    }
    const written = readdirSync(sandbox.home, { recursive: true, encoding: 'utf8' })
      .map((path) => join(sandbox.home, path))
      .filter((path) => statSync(path).isFile() && path !== join(sandbox.root, 'app.js'));
    expect(written.length).toBeGreaterThan(1);
    expect(written.filter((path) => SECRETS.test(readFileSync(path, 'latin1')))).toEqual([]);
  },
);
