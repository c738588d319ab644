import { entryPointsOf, reportSchema, type EntryPointRef } from '@bug-hunter/contracts/internal';
import { describe, expect, it } from 'vitest';
import { Project } from './project.js';
import { SHOP } from './shop.js';
import { WorkerProject, claim } from './worker-project.js';

const titles = (all: readonly EntryPointRef[] = []): string[] =>
  all.map(({ method, path, access }) => `${method} ${path} ${access}`);

const ALL = [
  'GET /orders/{id} user',
  'PUT /orders/{id} user',
  'DELETE /orders/{id} role',
  'GET /ping public',
];

describe("a report's entry points", () => {
  it('are in the order of their paths, each with its handler, chain and check', async () => {
    const { report } = await new Project(SHOP).scan();
    const all = entryPointsOf(reportSchema.parse(report));
    expect(titles(all)).toEqual(ALL);
    expect(all?.[2]).toMatchObject({
      handler: { file: 'orders/handlers.js', line: 5, endLine: 8 },
      chain: [
        { name: 'signedIn', file: 'app.js', line: 6 },
        { name: 'admin', file: 'app.js', line: 14 },
      ],
      check: { file: 'app.js', line: 15 },
    });
    expect(titles(report.findings[0]?.entryPoints)).toEqual(['GET /ping public']);
  });

  it('are those whose handler is in the paths', async () => {
    const { report } = await new Project(SHOP).scan({ paths: ['orders'] });
    expect(titles(report.entryPoints)).toEqual(ALL.slice(0, 3));
  });

  it('are whole in a run that was stopped between two commits', async () => {
    const project = new Project(SHOP);
    const stop = new AbortController();
    const stopped = project.scan({
      chunkSize: 1,
      signal: stop.signal,
      onProgress: (event) => event.type === 'ledger' && stop.abort(new Error('stopped')),
    });
    await expect(stopped).rejects.toThrow('stopped');
    const { report } = await project.scan({ chunkSize: 1, resume: true });
    expect(report.run.resumed).toBe(true);
    expect(entryPointsOf(report)).toEqual(entryPointsOf((await project.scan()).report));
    expect(titles(report.entryPoints)).toEqual(ALL);
  });

  it('hold no secret that another file gives away', async () => {
    const token = 'k3Jx9Qm2Zp7Lw4Rt8Vb1';
    const { report } = await new Project({
      'settings.js': `exports.password = '${token}';\n`,
      'app.js': SHOP['app.js'].replace('/ping', `/hook/${token}`).replace("'admin'", `'${token}'`),
      'orders/handlers.js': SHOP['orders/handlers.js'],
    }).scan();
    const hidden = `GET /hook/${'*'.repeat(token.length)} public`;
    expect(titles(report.entryPoints)).toContain(hidden);
    expect(report.findings.flatMap(({ entryPoints }) => titles(entryPoints))).toContain(hidden);
    expect(JSON.stringify(report)).not.toContain(token);
  });

  it('name a middleware once, however many share it', async () => {
    const times = (count: number, line: (at: number) => string): string =>
      Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
    const { report } = await new Project({
      'app.js':
        "const app = require('express')();\n" +
        times(25, (at) => `app.use(function stage${at}(req, res, next) { next(); });`) +
        times(500, (at) => `app.get('/page${at}', (req, res) => res.end());`),
    }).scan();
    expect(report.entryPointParts?.chain).toHaveLength(25);
    expect(entryPointsOf(report)?.map(({ chain }) => chain.length)).toEqual(Array(500).fill(25));
    expect(JSON.stringify(report).length).toBeLessThan(200_000);
  });
});

it("names the entry points of a worker's finding from its place, not from its word", async () => {
  const forged = [{ kind: 'http' as const, method: 'GET', path: '/x', access: 'role' as const }];
  const at = (lines: string, evidence: string) =>
    claim({
      file: 'orders/handlers.js',
      bugId: `at-${lines}`,
      lines,
      evidence,
      entryPoints: forged,
    });
  const findings = [
    { ...at('1', '`new Map();`'), category: 'resource-leak' },
    at('3', '`all.get(req.params.id)`'),
  ];
  const project = new WorkerProject(SHOP).script({ 'orders/handlers.js': [{ findings }] });
  const { report } = await project.hunt();
  const named = report.findings.map(({ bugId, entryPoints }) => [bugId, titles(entryPoints)]);
  expect(Object.fromEntries(named)).toMatchObject({ 'at-1': [], 'at-3': ALL.slice(0, 2) });
});
