import type { AccessPolicy } from '@bug-hunter/contracts/internal';
import { expect, it } from 'vitest';
import type { ScanResult } from '../src/index.js';
import { repository } from './git-project.js';
import { Project } from './project.js';

const CONFIG = 'bug-hunter.config.json';
const config = (access: AccessPolicy): string => JSON.stringify({ access });

const EXPRESS = `const express = require('express');
const { requireAuth } = require('some-gate');
const app = express();
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
const admin = (req, res, next) => (req.user.isAdmin ? next() : res.sendStatus(403));
app.get('/health', (req, res) => res.send('ok'));
app.post('/admin/login', (req, res) => res.send('ok'));
app.get('/export', (req, res) => {
  res.send('all');
});
app.get('/admin', signedIn, (req, res) => res.send('ok'));
app.get('/admin/logs', signedIn, admin, (req, res) => res.send('ok'));
app.get('/admin/keys', requireAuth, (req, res) => res.send('ok'));
app.get('/users/:userId', signedIn, (req, res) => res.send('ok'));
app.delete('/users/:userId', signedIn, (req, res) => res.send('ok'));
`;

const FLASK = `from flask import Flask
from flask_login import login_required

app = Flask(__name__)

@app.get('/docs/<page>')
def docs(page):
    return 'ok'

@app.get('/reports/')
def reports():
    return 'ok'

@app.delete('/users/<int:uid>')
@login_required
def remove(uid):
    return 'ok'
`;

const POLICY = {
  public: ['/health', 'POST /admin/login', '/docs/*'],
  role: ['/admin/*', 'DELETE /users/:id'],
};

const breaches = ({ report }: ScanResult): string[] =>
  report.findings
    .filter(
      ({ ruleId, baselineState }) => ruleId === 'access-policy' && baselineState !== 'unchanged',
    )
    .map(({ file, lines, cwe, runtimeTrigger }) => `${file}:${lines} ${cwe} ${runtimeTrigger}`)
    .sort();

it('reports each route that is more open than the policy, and asks about an unknown one', async () => {
  const project = new Project({ 'app.js': EXPRESS, 'app.py': FLASK, [CONFIG]: config(POLICY) });
  const result = await project.scan();
  expect(breaches(result)).toEqual([
    'app.js:11 CWE-862 As any signed-in user, GET /admin',
    'app.js:15 CWE-862 As any signed-in user, DELETE /users/{userId}',
    'app.js:8 CWE-306 With no session or key, GET /export',
    'app.py:10 CWE-306 With no session or key, GET /reports/',
    'app.py:14 CWE-862 As any signed-in user, DELETE /users/{uid}',
  ]);
  expect(result.report.hypotheses.filter(({ ruleId }) => ruleId === 'access-policy')).toMatchObject(
    [{ lines: '13', question: 'Does it refuse a user who has no role?' }],
  );
  expect(result.report.run.notices).toEqual([]);
});

it('follows the policy from one warm scan to the next', async () => {
  const project = new Project({ 'app.js': EXPRESS });
  expect(breaches(await project.scan())).toEqual([]);
  project.write(CONFIG, config({ role: ['/export'] }));
  expect(breaches(await project.scan())).toHaveLength(1);
  project.write(CONFIG, config({ public: [] }));
  expect(breaches(await project.scan())).toHaveLength(3);
});

it('matches procedures by name', async () => {
  const router = `import { initTRPC } from '@trpc/server';
import { createHTTPServer } from '@trpc/server/adapters/standalone';
const t = initTRPC.create();
const router = t.router({
  ping: t.procedure.query(() => 'ok'),
  billing: t.router({ refund: t.procedure.mutation(() => 'ok') }),
});
createHTTPServer({ router }).listen(3000);
`;
  const project = new Project({ 'api.ts': router, [CONFIG]: config({ role: ['billing.*'] }) });
  expect(breaches(await project.scan())).toEqual([
    'api.ts:6 CWE-306 With no session or key, billing.refund',
  ]);
});

it('tells of a pattern that matches nothing, but not of one whose route is out of scope', async () => {
  const policy = config({ role: ['/admin/*', '/amdin/*'] });
  const project = new Project({ 'app.js': EXPRESS, 'py/app.py': FLASK, [CONFIG]: policy });
  const { report } = await project.scan({ paths: ['py'] });
  expect(report.run.notices).toEqual([
    expect.stringContaining('No entry point matches "/amdin/*" of "access.role"'),
  ]);
});

it.each([
  ['', 'needs a path'],
  ['GET', 'needs a path'],
  ['FETCH /a', 'one of GET'],
  ['GET,POST /a', 'one of GET'],
  ['POST login', 'starts with "/"'],
  ['https://example.com/a', 'no host'],
  ['^/admin/.*', 'no regular expression'],
  ['/a, /b', 'one path'],
  ['!/a', 'cannot start'],
])('refuses the pattern "%s"', async (pattern, why) => {
  const project = new Project({ 'app.js': EXPRESS, [CONFIG]: config({ role: ['/a', pattern] }) });
  const error: unknown = await project.scan().catch((thrown: unknown) => thrown);
  expect(error).toMatchObject({ code: 'invalid-config', message: expect.stringContaining(why) });
  expect(String(error)).toContain('access.role');
});

it("counts only a change's own breach, which its own policy cannot excuse", async () => {
  const repo = repository({ 'app.js': EXPRESS, [CONFIG]: config(POLICY) });
  const added = "app.get('/dump', (req, res) => {\n  res.send('all');\n});\n";
  repo.write('app.js', EXPRESS.replace("'all'", "'some'") + added);
  repo.write(CONFIG, config({ public: ['*'] }));
  expect(breaches(await repo.scan({ base: 'main' }))).toEqual([
    'app.js:16 CWE-306 With no session or key, GET /dump',
  ]);
});
