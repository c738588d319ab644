import { SEVERITIES, everyPlace } from '@bug-hunter/contracts/internal';
import type { VerificationReport } from '@bug-hunter/verifier';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { configSchema } from '../src/config.js';
import { checkModels, routes, type Observer } from '../src/index.js';
import { analyseTaught } from '../src/learn/taught-analysis.js';
import { withVerification } from '../src/stages/run-verification.js';
import { repository, states } from './git-project.js';
import { APP, CLEANS, LEARNED, TIDY, learnedFile, statuses } from './learning-app.js';
import { Project } from './project.js';

const POLICY = { 'bug-hunter.config.json': '{"access":{"public":["/tidy"],"role":["/admin/*"]}}' };

it('uses a learned row in a scan, in the routes and in the check of rows', async () => {
  const project = new Project({ ...APP, [LEARNED]: learnedFile({ rows: [TIDY] }) });
  expect(statuses((await project.scan()).report)).toContain('command-injection 11 confirmed');
  const { entryPoints } = (await routes(project.options)).artifact;
  expect(entryPoints.find(({ path }) => path === '/tidy')?.input).toBe('followed');
  const { rows } = (await checkModels(project.options)).artifact;
  expect(rows).toMatchObject([{ status: 'matches', learned: 0 }]);
});

it.each([
  ['a sanitizer', { rows: [TIDY, CLEANS] }, 'command-injection 7', '[./checks].clean'],
  [
    'a guard',
    { rows: [{ type: 'guard', route: '[./checks].isFine' }] },
    'command-injection 7',
    '[./checks].isFine',
  ],
  ['a public pattern', { public: ['GET /run'] }, 'access-policy 6', 'public "GET /run"'],
  [
    'an access row',
    { rows: [{ type: 'access', route: '[./checks].signedIn', means: 'role' }] },
    'access-policy 14',
    '[./checks].signedIn',
  ],
])('%s only demotes, and is named', async (_, entries, place, name) => {
  const files = { ...APP, ...POLICY };
  const { report } = await new Project({ ...files, [LEARNED]: learnedFile(entries) }).scan();
  const demoted = everyPlace(report.findings).filter(({ status }) => status !== 'confirmed');
  expect(demoted.map((one) => `${one.ruleId} ${one.lines} ${one.status}`)).toEqual([
    `${place} needs-review`,
  ]);
  expect(demoted[0]?.statusReason).toContain(name);
  expect(demoted[0]?.statusReason).not.toContain('tidy');
});

it('a learned sanitizer only demotes what a learned row shows', async () => {
  const app = APP['app.js'].replace('text.tidy(req.query.cmd)', 'clean($&)');
  const files = { ...APP, 'app.js': app, [LEARNED]: learnedFile({ rows: [TIDY, CLEANS] }) };
  const { report } = await new Project(files).scan();
  expect(statuses(report)).toContain('command-injection 11 needs-review');
});

it('a disproof does not dismiss a finding that a learned entry has demoted', async () => {
  const project = new Project({ ...APP, [LEARNED]: learnedFile({ rows: [CLEANS] }) });
  const { report } = await project.scan();
  const findings = report.findings
    .filter(({ lines }) => lines === '7')
    .map((one) => ({ ...one, category: 'type-safety' as const }));
  const findingIds = findings.map(({ bugId }) => bugId);
  const check = { id: 'tsc', kind: 'typecheck', status: 'PASS', passed: true, findingIds };
  const checked = {
    ok: true,
    failures: [],
    checks: [{ ...check, exitCode: 0, confidenceDelta: 0 }],
  };
  expect(
    withVerification({ ...report, findings }, checked as unknown as VerificationReport).findings,
  ).toMatchObject([{ status: 'needs-review', verification: { status: 'disproved' } }]);
});

it('a resume is refused when the entries have changed', async () => {
  const project = new Project({ ...APP, [LEARNED]: learnedFile({ rows: [TIDY] }) });
  const abort = new AbortController();
  const onProgress: Observer = (event) => event.type === 'run' && abort.abort();
  await expect(project.scan({ onProgress, signal: abort.signal })).rejects.toThrow(/abort/);
  project.write(LEARNED, learnedFile({ rows: [CLEANS] }));
  await expect(project.scan({ resume: true })).rejects.toThrow('other settings: learned');
});

it('no set of learned entries removes a finding, lowers it or changes the verdict', async () => {
  const project = new Project({ ...APP, ...POLICY });
  const plain = everyPlace((await project.scan()).report.findings);
  expect(plain.length).toBeGreaterThanOrEqual(4);
  const route = fc.constantFrom(
    ...['clean', 'isFine', 'signedIn'].map((name) => `[./checks].${name}`),
    ...['[our-text].tidy', '[child_process].exec', '*.trim', '[express]().get', '[express]'],
  );
  const fact = fc.constantFrom<object>(
    { type: 'sanitizer' },
    { type: 'sanitizer', kinds: ['command'] },
    ...['safe', 'vets', 'throws'].map((test) => ({ type: 'guard', test })),
    { type: 'flow', flow: '(1) -> ()' },
    { type: 'flow', flow: '(0) -> ()', effect: 'maybe' },
    { type: 'flow', flow: '(0) -> ()', cleans: ['command'] },
    { type: 'source', cleans: ['command'] },
    { type: 'write', store: 'jobs', data: '(0)' },
    { type: 'alias', name: 'ExpressResponse' },
    ...['inert', 'handler'].map((mark) => ({ type: 'mark', mark })),
    ...['role', 'user', 'open'].map((means) => ({ type: 'access', means })),
  );
  const row = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(route, fact).map(([at, one]) => ({ ...one, route: at })) },
    route.map((at) => ({ type: 'sink', route: `${at}(0)`, kind: 'command' })),
  );
  const patterns = fc.subarray(['/*', '/run', 'POST /admin/jobs']);
  const rows = fc.array(row, { minLength: 1, maxLength: 6 });
  let demotions = 0;
  await fc.assert(
    fc.asyncProperty(fc.record({ rows, public: patterns, role: patterns }), async (entries) => {
      project.write(LEARNED, learnedFile(entries));
      const { report, verdict } = await project.scan({ failOn: 'critical' });
      expect(verdict).toBe('findings');
      const found = new Map(everyPlace(report.findings).map((one) => [one.fingerprint, one]));
      for (const { fingerprint, severity } of plain) {
        const kept = found.get(fingerprint);
        expect(kept?.status).toMatch(/^(?:confirmed|needs-review)$/);
        const rank = SEVERITIES.findIndex((one) => one === kept?.severity);
        expect(rank).toBeGreaterThanOrEqual(SEVERITIES.indexOf(severity));
        if (kept?.status === 'confirmed') continue;
        demotions++;
        expect(kept?.statusReason).toMatch(/learned\.json .* entr(?:y|ies) [{pr]/);
      }
    }),
    { seed: 18, numRuns: 25 },
  );
  expect(demotions).toBeGreaterThan(5);
});

it('analyses once when there is no learned file', async () => {
  const analysis = {} as Awaited<ReturnType<typeof analyseTaught>>;
  const analyzer = { analyse: vi.fn(() => Promise.resolve(analysis)), check: vi.fn() };
  expect(await analyseTaught(configSchema.parse({}), analyzer)).toBe(analysis);
  expect(analyzer.analyse).toHaveBeenCalledOnce();
  expect(analyzer.check).not.toHaveBeenCalled();
});

it('a diff scan takes the file from the base', async () => {
  const project = repository({ ...APP, [LEARNED]: learnedFile({ rows: [TIDY] }) });
  project.write(LEARNED, learnedFile({ rows: [CLEANS] }));
  const more = "app.get('/more', (req) => exec(clean(text.tidy(req.query.more))));\n";
  project.write('app.js', APP['app.js'] + more);
  const result = await project.scan({ base: 'main' });
  expect(states(result)).toContain('new app.js:19');
  expect(statuses(result.report)).toContain('command-injection 19 confirmed');
  expect(result.report.run.notices).toContain(
    `The change to ${LEARNED} does not apply to its own scan.`,
  );
});

it.each([
  { public: ['/admin/*', '/run', '/tidy'] },
  { rows: [{ type: 'access', route: '[./checks].signedIn', means: 'open' }] },
])('a learned entry of the base does not hide weakened access: %j', async (entries) => {
  const project = repository({ ...APP, [LEARNED]: learnedFile(entries) });
  project.write('app.js', APP['app.js'].replace("jobs', signedIn,", "jobs',"));
  const { report, verdict } = await project.scan({ base: 'main' });
  expect(statuses(report)).toContain('weakened-access 14 needs-review');
  expect(verdict).toBe('findings');
});

it('a learned public pattern does not hide the loss of a guard that only a learned row shows', async () => {
  const checks = APP['checks.js'].replace(
    /signedIn = .*/,
    'signedIn = (req, res, next) => next();',
  );
  const rows = [{ type: 'access', route: '[./checks].signedIn', means: 'user' }];
  const entries = { rows, public: ['/*'] };
  const project = repository({ ...APP, 'checks.js': checks, [LEARNED]: learnedFile(entries) });
  project.write('app.js', APP['app.js'].replace("jobs', signedIn,", "jobs',"));
  const { report } = await project.scan({ base: 'main' });
  expect(statuses(report)).toContain('weakened-access 14 needs-review');
});

it('a bug that a wrong row shows in the base does not make a real one old', async () => {
  const checks = APP['checks.js'].replace('value.trim()', "'date'");
  const rows = [{ ...TIDY, route: '[./checks].clean' }];
  const project = repository({ ...APP, 'checks.js': checks, [LEARNED]: learnedFile({ rows }) });
  project.write('checks.js', APP['checks.js']);
  const result = await project.scan({ base: 'main' });
  expect([states(result), result.verdict]).toEqual([
    expect.arrayContaining(['new app.js:7']),
    'findings',
  ]);
});

it('says which entries no longer fit the code', async () => {
  const rows = [{ ...CLEANS, route: '[./checks].cleen' }];
  const project = new Project({ ...APP, [LEARNED]: learnedFile({ rows, role: ['/gone'] }) });
  expect((await project.scan()).report.run.notices).toEqual([
    expect.stringContaining(`models[0] of ${LEARNED} does not fit the code.`),
    `No entry point matches role "/gone" in ${LEARNED}.`,
  ]);
});

it.each([
  ['{', 'is not JSON'],
  ['{"schemaVersion":2}', 'this release reads up to 1'],
  ['{"schemaVersion":1,"exclude":["*"]}', 'unknown key "exclude"'],
  [JSON.stringify({ schemaVersion: 1, models: [{ row: TIDY }] }), 'models[0].reason'],
  [learnedFile({ public: ['^/x$'] }), 'access.public[0].pattern'],
])('refuses the file %s', async (text, problem) => {
  const scanning = new Project({ ...APP, [LEARNED]: text }).scan();
  await expect(scanning).rejects.toThrow(problem);
  await expect(scanning).rejects.toThrow(LEARNED);
});
