import { RULES } from '@bug-hunter/analyzer';
import type { Finding } from '@bug-hunter/contracts';
import { renderReport } from '@bug-hunter/reporters';
import { expect, it } from 'vitest';
import type { ScanOptions, ScanResult } from '../src/index.js';
import { repository } from './git-project.js';

const RULE = 'weakened-access';
const CONFIG = 'bug-hunter.config.json';

const EXPRESS = {
  'settings.js': `module.exports = {
  pageSize: 20,
  requireLogin: true,
};
`,
  'policy.js': `exports.mayManage = function mayManage(user) {
  return user.role === 'admin';
};
`,
  'auth.js': `const settings = require('./settings');
const { mayManage } = require('./policy');
exports.signedIn = (req, res, next) => {
  if (settings.requireLogin && !req.user) return res.sendStatus(401);
  next();
};
exports.admin = (req, res, next) => {
  if (!mayManage(req.user)) return res.sendStatus(403);
  next();
};
`,
  'notes.js': `const { exec } = require('child_process');
exports.list = function list(req, res) {
  res.json({ notes: ['first', 'second'] });
};
exports.remove = function remove(req, res) {
  res.json({ removed: true, count: 1 });
};
exports.backup = function backup(req, res) {
  exec(req.query.command);
  res.end();
};
`,
  'app.js': `const express = require('express');
const { signedIn, admin } = require('./auth');
const notes = require('./notes');
const app = express();
app.get('/api/notes', signedIn, notes.list);
app.get('/api/drafts', signedIn, notes.list);
app.delete('/api/notes/:id', signedIn, admin, notes.remove);
app.post('/api/backup', signedIn, admin, notes.backup);
app.listen(3000);
`,
};

const FLASK = {
  'app.py': `from flask import Flask, abort
from flask_login import current_user, login_required

app = Flask(__name__)

@app.get('/reports')
@login_required
def reports():
    return {'open': 3}

@app.delete('/users/<int:uid>')
@login_required
def remove(uid):
    if not current_user.is_admin:
        abort(403)
    return {'removed': uid}
`,
};

type Replacement = readonly [file: string, from: string, to: string];

function changed(
  files: Record<string, string>,
  ...edits: Replacement[]
): ReturnType<typeof repository> {
  const repo = repository(files);
  const texts = { ...files };
  for (const [file, from, to] of edits) {
    expect(texts[file]).toContain(from);
    repo.write(file, (texts[file] = texts[file]?.replace(from, to) ?? ''));
  }
  return repo;
}

const scanChange = (files: Record<string, string>, ...edits: Replacement[]): Promise<ScanResult> =>
  changed(files, ...edits).scan({ base: 'main' });
const weakened = ({ report }: ScanResult): Finding[] =>
  report.findings.filter(({ ruleId }) => ruleId === RULE);
const brief = (result: ScanResult): string[] =>
  weakened(result).map(
    ({ file, lines, cwe, entryPoints = [] }) =>
      `${file}:${lines} ${cwe} ${entryPoints.map(({ method, path }) => `${method} ${path}`).join(', ')}`,
  );
const listed = ({ report }: ScanResult): string[] =>
  (report.comparison?.entryPoints ?? []).map(
    ({ path, earlier, access }) => `${path} ${earlier?.access ?? 'new'} ${access}`,
  );

const NO_ADMIN: Replacement = ['app.js', 'admin, notes.remove', 'notes.remove'];
const NO_LOGIN: Replacement = ['app.js', "notes', signedIn, ", "notes', "];

it('fails a change that takes a guard from a route, at the edited line', async () => {
  const result = await scanChange(EXPRESS, NO_ADMIN);
  expect(weakened(result)).toMatchObject([
    {
      ...{ file: 'app.js', lines: '7', severity: 'High', cwe: 'CWE-862', baselineState: 'new' },
      runtimeTrigger: 'As any signed-in user, DELETE /api/notes/{id}',
    },
  ]);
  expect(weakened(result)[0]?.evidence).toMatch(/the base checked .*(mayManage|admin)/);
  expect(listed(result)).toEqual(['/api/notes/{id} role user']);
  expect(result.verdict).toBe('findings');
  expect(renderReport(result.report, 'sarif')).toContain(`"ruleId": "${RULE}"`);
});

it('fails when an old finding is only made worse, also in the index', async () => {
  const repo = changed(EXPRESS, ['app.js', 'signedIn, admin, notes.backup', 'notes.backup']);
  repo.git('add', '-A');
  const result = await repo.scan({ staged: true, failOn: 'high' });
  expect(brief(result)).toEqual(['app.js:8 CWE-306 POST /api/backup']);
  expect(result.report.findings.find(({ cwe }) => cwe === 'CWE-78')).toMatchObject({
    baselineState: 'unchanged',
  });
  expect(result.verdict).toBe('findings');
});

it.each<[string, Replacement, string]>([
  [
    'a middleware',
    ['auth.js', '  if (!mayManage(req.user)) return res.sendStatus(403);\n', ''],
    'auth.js:8 CWE-862 POST /api/backup, DELETE /api/notes/{id}',
  ],
  [
    'a policy helper',
    ['policy.js', "user.role === 'admin'", 'true'],
    'policy.js:2 CWE-862 POST /api/backup, DELETE /api/notes/{id}',
  ],
  [
    'a setting',
    ['settings.js', 'requireLogin: true', 'requireLogin: false'],
    'settings.js:3 CWE-306 GET /api/drafts, GET /api/notes',
  ],
])('gives one finding for an edit of %s, among other edits', async (_, edit, expected) => {
  const noise: Replacement[] = [
    ['notes.js', 'count: 1', 'count: 2'],
    ['notes.js', "'second'", "'third'"],
    ['app.js', '3000', '8080'],
  ];
  expect(brief(await scanChange(EXPRESS, edit, ...noise))).toEqual([expected]);
});

it('keeps the edits of neighbouring routes apart', async () => {
  const second: Replacement = ['app.js', "drafts', signedIn, ", "drafts', "];
  expect(brief(await scanChange(EXPRESS, NO_LOGIN, second, NO_ADMIN))).toEqual([
    'app.js:5 CWE-306 GET /api/notes',
    'app.js:6 CWE-306 GET /api/drafts',
    'app.js:7 CWE-862 DELETE /api/notes/{id}',
  ]);
});

it('is silent when checks, routes and files only move', async () => {
  const repo = changed(
    EXPRESS,
    ['app.js', 'express();\n', 'express();\napp.use(signedIn);\n'],
    NO_LOGIN,
    ['app.js', "'/api/notes/:id'", "'/v2/notes/:noteId'"],
    ['app.js', "'./notes'", "'./handlers'"],
  );
  repo.git('mv', 'notes.js', 'handlers.js');
  const result = await repo.scan({ base: 'main' });
  expect([...brief(result), ...listed(result)]).toEqual([]);
  expect(result.verdict).toBe('clean');
});

it('follows a route that is renamed as it loses its guard, and lists a new one', async () => {
  const result = await scanChange(
    EXPRESS,
    ['app.js', "'/api/notes/:id', signedIn, admin", "'/v2/notes/:id', signedIn"],
    [
      'app.js',
      'app.listen(3000);',
      "app.listen(3000);\napp.get('/ping', (req, res) => res.end());",
    ],
  );
  expect(brief(result)).toEqual(['app.js:7 CWE-862 DELETE /v2/notes/{id}']);
  expect(listed(result)).toEqual(['/ping new public', '/v2/notes/{id} role user']);
});

it('reads decorators and checks in Python', async () => {
  const result = await scanChange(
    FLASK,
    ['app.py', '@login_required\ndef reports', 'def reports'],
    ['app.py', '    if not current_user.is_admin:\n        abort(403)\n', ''],
  );
  expect(brief(result)).toEqual([
    'app.py:7 CWE-306 GET /reports',
    'app.py:13 CWE-862 DELETE /users/{uid}',
  ]);
});

it('blames the decorator of many views, and not what else changes in them', async () => {
  const files = {
    'rights.py': `from functools import wraps
from flask import abort
from flask_login import current_user

def needs_role(fn):
    @wraps(fn)
    def wrapper(*args, **kwargs):
        if not current_user.is_admin:
            abort(403)
        return fn(*args, **kwargs)
    return wrapper
${'\n'.repeat(20)}
def for_admins(fn):
    return needs_role(fn)
`,
    'app.py': `from rights import for_admins\n${FLASK['app.py']}`.replace(
      'def reports',
      '@for_admins\ndef reports',
    ),
  };
  const result = await scanChange(
    files,
    ['app.py', "{'open': 3}", "{'reports': 3}"],
    ['rights.py', 'return needs_role(fn)', 'return fn'],
  );
  expect(brief(result)).toEqual(['rights.py:34 CWE-862 GET /reports']);
});

const GATE: Replacement = [
  'app.js',
  'const app',
  "const { requireAuth } = require('gate'); const app",
];
const GATED = {
  ...EXPRESS,
  'app.js': EXPRESS['app.js']
    .replace(GATE[1], GATE[2])
    .replace("notes', signedIn", "notes', requireAuth")
    .replace("drafts', signedIn", "drafts', signedIn, requireAuth"),
};

it('only lists a guard that is replaced by one that cannot be read', async () => {
  const result = await scanChange(EXPRESS, GATE, [
    'app.js',
    "notes', signedIn",
    "notes', requireAuth",
  ]);
  expect([...brief(result), ...listed(result)]).toEqual(['/api/notes user unknown']);
});

it('reports a check that is removed outright, as Medium where one side is unknown', async () => {
  const result = await scanChange(
    GATED,
    ['app.js', "notes', requireAuth, ", "notes', "],
    ['app.js', 'signedIn, requireAuth', 'requireAuth'],
  );
  expect(listed(result)).toEqual(['/api/notes unknown public', '/api/drafts user unknown']);
  expect(weakened(result).map(({ severity, lines }) => [severity, lines])).toEqual([
    ['Medium', '5'],
    ['Medium', '6'],
  ]);
});

it('lets no change excuse itself, by a comment or by the config', async () => {
  const comment = `// bug-hunter-ignore ${RULE}: members may delete now\napp.delete`;
  const repo = changed(EXPRESS, NO_ADMIN, ['app.js', 'app.delete', comment]);
  repo.write(CONFIG, JSON.stringify({ rules: { [RULE]: false } }));
  const scan = (options: Partial<ScanOptions>): Promise<ScanResult> =>
    repo.scan({ base: 'main', ...options });
  expect(brief(await scan({}))).toEqual(['app.js:8 CWE-862 DELETE /api/notes/{id}']);
  const allowed = await scan({ allowNewSuppressions: true });
  expect(allowed.report.suppressed?.map(({ finding }) => finding.ruleId)).toEqual([RULE]);
  expect(brief(allowed)).toEqual([]);
});

it.each([{ rules: { [RULE]: false } }, { access: { public: ['GET /api/notes'] } }])(
  'only lists it when the base has %j',
  async (config) => {
    const result = await scanChange({ ...EXPRESS, [CONFIG]: JSON.stringify(config) }, NO_LOGIN);
    expect([...brief(result), ...listed(result)]).toEqual(['/api/notes user public']);
  },
);

it('reports once what the policy finds too', async () => {
  const policy = JSON.stringify({ access: { role: ['DELETE *'] } });
  const edit: Replacement = ['policy.js', "user.role === 'admin'", 'true'];
  const { report } = await scanChange({ ...EXPRESS, [CONFIG]: policy }, edit);
  const fresh = report.findings.filter(({ baselineState }) => baselineState === 'new');
  expect(fresh).toMatchObject([{ ruleId: RULE, file: 'policy.js' }]);
  expect(fresh[0]?.otherPlaces?.map(({ ruleId }) => ruleId)).toContain('access-policy');
});

it('gives one finding when the file of a shared guard is deleted', async () => {
  const page = 'export async function GET() {\n  return Response.json({ ok: true });\n}\n';
  const repo = repository({
    'package.json': JSON.stringify({ private: true, dependencies: { next: '15.0.0' } }),
    'app/api/a/route.js': page,
    'app/api/b/route.js': page,
    'middleware.js': `import { NextResponse } from 'next/server';
export function middleware(request) {
  if (!request.cookies.get('session')) return new Response('no', { status: 401 });
  return NextResponse.next();
}
`,
  });
  repo.git('rm', '-q', 'middleware.js');
  expect(weakened(await repo.scan({ base: 'main' }))).toMatchObject([
    { file: 'app/api/a/route.js', otherPlaces: [{ file: 'app/api/b/route.js' }] },
  ]);
});

it('masks a secret that only the base holds', async () => {
  const secret = 'Zq8vT3nLw0xK7pRb';
  const files = {
    'keys.js': `exports.apiKey = '${secret}';\n`,
    'app.js': `const app = require('express')();
app.get('/a', (req, res) => {
  if (req.headers.authorization !== '${secret}') return res.sendStatus(401);
  res.end();
});
`,
  };
  const check = files['app.js'].split('\n')[2] ?? '';
  const result = await scanChange(files, ['app.js', check, ''], ['keys.js', `'${secret}'`, 'null']);
  expect(brief(result)).toEqual(['app.js:4 CWE-306 GET /a']);
  expect(JSON.stringify(weakened(result))).not.toContain(secret);
});

const { example, alsoFor = {} } = RULES.find(({ id }) => id === RULE) ?? {};

it.each([example, ...Object.values(alsoFor).map((one) => one.example)])(
  "reports the manual's buggy change, and not the fixed one (%#)",
  async ({ file = 'index.js', before = '', buggy = '', fixed = '' } = { buggy: '', fixed: '' }) => {
    const repo = repository({ [file]: before });
    repo.write(file, buggy);
    expect(weakened(await repo.scan({ base: 'main' }))).toHaveLength(1);
    repo.write(file, fixed);
    expect(weakened(await repo.scan({ base: 'main' }))).toEqual([]);
  },
);

it("blames a Django view's own attribute, though another edit drops the mixin's name", async () => {
  const view = (name: string): string => `
class ${name}(PermissionRequiredMixin, ListView):
    model = Bill
    permission_required = ("shop.view_${name}",)
`;
  const files = {
    'settings.py': 'ROOT_URLCONF = "urls"\n',
    'urls.py': `from django.contrib.auth.mixins import PermissionRequiredMixin
from django.urls import path
from django.views.generic import ListView
from .models import Bill
${view('Paid')}${view('Due')}
urlpatterns = [path("paid/", Paid.as_view()), path("due/", Due.as_view())]
`,
  };
  const result = await scanChange(
    files,
    ['urls.py', '("shop.view_Paid",)', '()'],
    ['urls.py', 'Due(PermissionRequiredMixin, ', 'Due('],
  );
  expect(brief(result).sort()).toEqual([
    'urls.py:10 CWE-306 GET /due/',
    'urls.py:8 CWE-306 GET /paid/',
  ]);
  expect(weakened(result)[0]?.evidence).toContain("the base checked 'PermissionRequiredMixin'");
});
