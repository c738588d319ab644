import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '@bug-hunter/analyzer';
import { renderReport } from '@bug-hunter/reporters';
import { describe, expect, it } from 'vitest';
import { fix, routes, saveBaseline } from '../src/index.js';
import { repository, states } from './git-project.js';
import { GO_APP, GO_NOTES, remover } from './go-app.js';
import { Project, places } from './project.js';

const base = { base: 'main' };

describe('a diff scan of Go', () => {
  const CHECKED = {
    ...GO_APP,
    'store/remove.go': remover().replace('+ name', '+ clean(name)'),
    'store/clean.go': 'package store\n\nfunc clean(name string) string { return "fixed" }\n',
  };

  it("finds what an edit to one file opens in its package's others", async () => {
    const repo = repository(CHECKED);
    repo.write('store/clean.go', CHECKED['store/clean.go'].replace('"fixed"', 'name'));
    expect(states(await repo.scan(base))).toEqual(['new store/remove.go:6']);
  });

  it('finds what an edit to go.mod links', async () => {
    const repo = repository({ ...GO_APP, 'go.mod': 'module example.com/other\n' });
    repo.write('go.mod', GO_APP['go.mod']);
    expect(states(await repo.scan(base))).toEqual(['new store/remove.go:6']);
  });

  it('keeps a finding whose function moves to another file of its package', async () => {
    const repo = repository(GO_APP);
    rmSync(join(repo.root, 'store/remove.go'));
    repo.write('store/doc.go', `// Package store keeps files.\n${remover()}\nvar kept = 1\n`);
    expect(states(await repo.scan(base))).toEqual(['unchanged store/doc.go:7']);
  });

  it('lists a new route, and reports one that lost its check', async () => {
    const repo = repository(GO_NOTES);
    const added = 'notes.Remove)\n\tmux.HandleFunc("GET /all", notes.List)';
    repo.write('main.go', GO_NOTES['main.go'].replace('auth.SignedIn(notes.Remove))', added));
    const { findings, comparison } = (await repo.scan(base)).report;
    expect(comparison?.entryPoints?.map(({ path }) => path).sort()).toEqual([
      '/all',
      '/notes/{id}',
    ]);
    expect(findings.find(({ ruleId }) => ruleId === 'weakened-access')).toMatchObject({
      file: 'main.go',
      cwe: 'CWE-306',
    });
  });

  it('takes a renamed check for the same', async () => {
    const repo = repository(GO_NOTES);
    for (const path of ['main.go', 'auth/auth.go'] as const)
      repo.write(path, GO_NOTES[path].replaceAll('SignedIn', 'Member'));
    const { report } = await repo.scan(base);
    expect(states({ report }).filter((state) => state.startsWith('new'))).toEqual([]);
    expect([...report.hypotheses, ...(report.comparison?.entryPoints ?? [])]).toEqual([]);
  });
});

describe('a finding in Go', () => {
  it('keeps its fingerprint and its place in a baseline under gofmt', async () => {
    const rough = `package store;import "os"\nfunc Remove(name string){os.Mkdir("/srv/"+(name),0X1C0);}`;
    const tidy = `package store

import "os"

// Remove does not.
func Remove(name string) {
	os.Mkdir(
		"/srv/"+name, // below the root
		0x1C0,
	)
}
`;
    const project = new Project({ ...GO_APP, 'store/remove.go': rough });
    const [before] = (await project.scan()).report.findings;
    await saveBaseline(project.options);
    project.write('store/remove.go', tidy);
    const after = await project.scan();
    expect(after.report.findings).toMatchObject([
      { fingerprint: before?.fingerprint, baselineState: 'unchanged' },
    ]);
  });

  it.each([
    ['// bug-hunter-ignore path-traversal: only for administrators', []],
    ['//nolint:gosec', ['store/remove.go:6']],
    ['// #nosec G304', ['store/remove.go:6']],
  ])('is silenced by our comment alone: %s', async (comment, left) => {
    const text = remover().replace('+ name)', `+ name) ${comment}`);
    expect(places(await new Project({ ...GO_APP, 'store/remove.go': text }).scan())).toEqual(left);
  });

  it("has Go's advice and its trace in SARIF and Markdown", async () => {
    const { report } = await new Project(GO_APP).scan();
    const help = RULES.find(({ id }) => id === 'path-traversal')?.alsoFor?.['go']?.help ?? '?';
    const sarif = renderReport(report, 'sarif');
    expect(sarif).toContain(JSON.stringify(help).slice(1, 40));
    expect(sarif).toMatch(/"codeFlows"[^]*web\/delete\.go[^]*store\/remove\.go/);
    expect(renderReport(report, 'markdown')).toContain('```go');
  });

  it('is not fixed by a rule, and fix says what else can', async () => {
    const project = new Project(GO_APP);
    const { report, patch } = await fix({ ...project.options, confidenceThreshold: 0 });
    expect(report.outcomes).toMatchObject([
      { status: 'declined', detail: expect.stringMatching(/no mechanical fixes for Go.*model/) },
    ]);
    expect([patch, readFileSync(join(project.root, 'store/remove.go'), 'utf8')]).toEqual([
      '',
      remover(),
    ]);
  });
});

it('lists the routes of Go', async () => {
  const { artifact } = await routes(new Project(GO_NOTES).options);
  expect(artifact.complete).toBe(true);
  expect(artifact.entryPoints.map((one) => `${one.method} ${one.path} ${one.access}`)).toEqual([
    'GET /notes user',
    'DELETE /notes/{id} user',
  ]);
});
