import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { saveBaseline, type BaselineOptions, type BaselineResult } from '../src/index.js';
import { app, repository, route, states } from './git-project.js';
import { ACROSS_FILES, BUG, CLEAN, Project } from './project.js';
import { GO, WorkerProject, claim } from './worker-project.js';

const FILE = 'bug-hunter.baseline.json';
const accept = (project: Project, options?: Partial<BaselineOptions>): Promise<BaselineResult> =>
  saveBaseline({ ...project.options, ...options });
const textOf = ({ root }: Project): string => readFileSync(join(root, FILE), 'utf8');

it('accepts old findings through moves and renames, and counts a new one', async () => {
  const project = new Project({ 'a.js': app(route('/old')) });
  expect((await accept(project)).saved?.findings).toBe(1);
  const text = textOf(project);
  await accept(project);
  expect(textOf(project)).toBe(text);
  expect((await project.scan()).verdict).toBe('clean');
  expect((await project.scan({ baseline: false })).verdict).toBe('findings');

  rmSync(join(project.root, 'a.js'));
  project.write('src/b.js', app(route('/new'), route('/old')));
  const result = await project.scan();
  expect(states(result)).toEqual(['new src/b.js:5', 'unchanged src/b.js:8']);
  expect(result.verdict).toBe('findings');
});

it('follows a renamed file whose finding has no source, and stores no secret', async () => {
  const code = "require('mysql').createConnection({ user: 'app', password: 'Zq8!rT2vLw9x' });\n";
  const project = new Project({ 'db.js': code });
  await accept(project);
  expect(textOf(project)).not.toContain('Zq8');
  renameSync(join(project.root, 'db.js'), join(project.root, 'store.js'));
  expect(states(await project.scan())).toEqual(['unchanged store.js:1']);
});

it('resolves a finding only when its place was scanned again', async () => {
  const project = new Project({ 'package.json': '{}', 'a/x.js': BUG, 'b/y.js': CLEAN });
  await accept(project);
  project.write('a/x.js', CLEAN);
  const unknown = ['unknown a/x.js:5'];
  expect(states(await project.scan({ paths: ['b'] }))).toEqual(unknown);
  expect(states(await project.scan({ exclude: ['a'] }))).toEqual(unknown);
  expect((await accept(project, { paths: ['b'] })).saved?.findings).toBe(1);
  project.write('bug-hunter.config.json', '{"rules":{"command-injection":false}}');
  expect(states(await project.scan())).toEqual(unknown);
  project.write('bug-hunter.config.json', '{}');
  project.write('a/x.js', 'function ( {');
  expect(states(await project.scan())).toEqual(unknown);
  project.write('a/x.js', CLEAN);
  expect(states(await project.scan())).toEqual(['resolved a/x.js:5']);
  expect((await accept(project)).saved?.findings).toBe(0);
});

it('knows a finding that a path argument reports at another step', async () => {
  const project = new Project(ACROSS_FILES);
  await accept(project);
  expect(states(await project.scan({ paths: ['web'] }))).toEqual(['unchanged web/app.js:4']);
});

it("keeps a worker's finding until a worker has read its file again", async () => {
  const project = new WorkerProject({ 'a.go': GO, 'b.js': CLEAN });
  project.script({ 'a.go': [{ findings: [claim()] }] });
  const { report } = await project.hunt({}, { cache: false });
  const { formatBaseline, remember } = await import('@bug-hunter/changes');
  project.write(FILE, formatBaseline(report.findings.map(remember)));
  expect(states(await project.hunt({}, { cache: false }))).toEqual(['unchanged a.go:4']);
  expect(states(await project.scan())).toEqual(['unknown a.go:4']);
  expect(states(await project.script({}).hunt({}, { cache: false }))).toEqual(['resolved a.go:4']);
});

it('does not let an outdated entry hide a bug that a change brings back', async () => {
  const repo = repository({ 'a.js': BUG });
  await accept(repo);
  repo.write('a.js', CLEAN);
  repo.commit();
  repo.write('a.js', BUG);
  expect(states(await repo.scan({ base: 'HEAD' }))).toEqual(['new a.js:5']);
});

it('writes nothing after an incomplete scan, or over a file that it cannot read', async () => {
  const project = new Project({ 'a.rs': 'fn main() {}\n' });
  expect((await accept(project)).saved).toBeUndefined();
  expect(() => textOf(project)).toThrow('ENOENT');
  project.write('a.js', BUG);
  for (const text of ['<<<<<<< HEAD', '{"schemaVersion":2}']) {
    project.write(FILE, text);
    await expect(accept(project)).rejects.toMatchObject({ code: 'invalid-baseline' });
    expect(textOf(project)).toBe(text);
  }
});

describe('an entry of a release that saw fewer inputs', () => {
  const code = (...inputs) => app(route('/a', `let cmd = ${inputs.join(' || ')};\n  exec(cmd);`));
  /** Accepts two inputs, and forgets the second. */
  async function older(project, seenBy = undefined) {
    await accept(project);
    const baseline = JSON.parse(textOf(project));
    expect(baseline.findings[0].sources).toHaveLength(2);
    baseline.findings[0].sources.pop();
    if (!seenBy) delete baseline.findings[0].seenBy;
    project.write(FILE, JSON.stringify(baseline));
  }
  const files = { 'a.js': code('req.query.a', 'req.query.b') };

  it('stays accepted, and is new for an input that came after its commit', async () => {
    const repo = repository(files);
    await older(repo);
    repo.commit();
    const result = await repo.scan();
    expect(states(result)).toEqual(['unchanged a.js:6']);
    expect(result.report.run.notices.join()).toContain('another release');
    repo.write('a.js', code('req.query.a', 'req.query.b', 'req.query.c'));
    repo.commit();
    const later = await repo.scan();
    expect(states(later)).toEqual(['new a.js:6']);
    expect(later.report.findings[0].runtimeTrigger).toContain('?c=');
  });

  it('stays accepted without Git', async () => {
    const project = new Project(files);
    await older(project);
    expect(states(await project.scan())).toEqual(['unchanged a.js:6']);
  });

  it('is new when this release wrote it', async () => {
    const project = new Project(files);
    await older(project, true);
    expect(states(await project.scan())).toEqual(['new a.js:6']);
  });
});
