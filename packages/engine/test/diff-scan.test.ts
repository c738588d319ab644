import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { reportSchema } from '@bug-hunter/contracts';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { estimate } from '../src/index.js';
import { app, repository, route, states, withGit } from './git-project.js';
import { ACROSS_FILES, BUG, CLEAN } from './project.js';
import { LAST, ReviewedProject, bug, finds } from './scripted-model.js';
import { GO, WorkerProject } from './worker-project.js';

const MAIN = { base: 'main' };
const WEB = ACROSS_FILES['web/app.js'];
const GUARDED = WEB.replace('  run(', '  if (!/^\\w+$/.test(req.query.cmd)) return;\n  run(');
const SECOND = "express().post('/again', (req, res) => run(req.body.job));\n";

describe('what is new', () => {
  it('tells new, unchanged and resolved findings apart', async () => {
    const repo = repository({ 'old.js': BUG, 'fixed.js': app(route('/f', 'eval(req.query.a);')) });
    expect((await repo.scan(MAIN)).verdict).toBe('clean');
    repo.write('fixed.js', CLEAN);
    repo.commit();
    repo.write('untracked.js', app(route('/n')));
    const result = await repo.scan(MAIN);
    expect(states(result)).toEqual([
      'unchanged old.js:5',
      'new untracked.js:5',
      'resolved fixed.js:5',
    ]);
    expect(result.verdict).toBe('findings');
    expect(reportSchema.parse(result.report).comparison).toMatchObject({
      against: { kind: 'base', ref: 'main', commit: repo.git('rev-parse', 'main').trim() },
      counts: { new: 1, unchanged: 1, resolved: 1 },
    });
  });

  it('compares with the merge base, not with what the other branch did since', async () => {
    const repo = repository({ 'a.js': BUG });
    repo.git('checkout', '-q', 'main');
    repo.write('a.js', CLEAN);
    repo.commit();
    repo.git('checkout', '-q', 'work');
    expect(states(await repo.scan(MAIN))).toEqual(['unchanged a.js:5']);
  });

  it('finds the sink in an untouched file when a guard goes, and when one comes', async () => {
    const repo = repository({ ...ACROSS_FILES, 'web/app.js': GUARDED });
    repo.write('web/app.js', WEB);
    expect(states(await repo.scan(MAIN))).toEqual(['new lib/run.js:3']);
    repo.commit();
    repo.write('web/app.js', GUARDED);
    expect(states(await repo.scan({ base: 'HEAD' }))).toEqual(['resolved lib/run.js:3']);
  });

  it('shows the second source of a sink that was already reported', async () => {
    const lib = ACROSS_FILES['lib/run.js'].replace('exec(command)', "exec('ls ' + command)");
    const repo = repository({ ...ACROSS_FILES, 'lib/run.js': lib });
    repo.write('web/app.js', WEB + SECOND);
    const result = await repo.scan(MAIN);
    expect(states(result)).toEqual(['new lib/run.js:3']);
    const [finding] = result.report.findings;
    expect(finding?.trace?.[0]?.location).toMatchObject({ file: 'web/app.js', startLine: 7 });
    expect(finding?.runtimeTrigger).toContain('/again');
    expect(finding?.sources).toHaveLength(2);

    repo.commit();
    repo.write('web/app.js', WEB.replace("'/run", "'/renamed").replaceAll('req', 'request'));
    expect(states(await repo.scan({ base: 'HEAD' }))).toEqual(['unchanged lib/run.js:3']);
  });

  it('counts only the new caller of a shared helper', async () => {
    const repo = repository(ACROSS_FILES);
    repo.write('web/app.js', WEB + SECOND);
    expect(states(await repo.scan(MAIN))).toEqual(['unchanged web/app.js:4', 'new web/app.js:7']);
  });

  it('names the right one of two identical findings', async () => {
    const repo = repository({ 'a.js': app(route('/old')) });
    repo.write('a.js', app(route('/new'), route('/old')));
    expect(states(await repo.scan(MAIN))).toEqual(['new a.js:5', 'unchanged a.js:8']);
    repo.commit();
    repo.write('a.js', app(route('/old')));
    expect(states(await repo.scan({ base: 'HEAD' }))).toEqual([
      'unchanged a.js:5',
      'resolved a.js:5',
    ]);
  });

  it('does not let a fix in one file pay for the same bug in another', async () => {
    const repo = repository({ 'a.js': app(route('/a')), 'b.js': CLEAN });
    repo.write('a.js', CLEAN);
    repo.write('b.js', app(route('/b')));
    expect(states(await repo.scan(MAIN))).toEqual(['new b.js:5', 'resolved a.js:5']);
  });
});

describe('what is not new', () => {
  it('follows a file that is renamed, edited and never staged', async () => {
    const repo = repository({ 'a.js': BUG });
    rmSync(join(repo.root, 'a.js'));
    repo.write('src/b.ts', `// Moved.\n\n${BUG.replace('/run', '/start')}`);
    expect(states(await repo.scan(MAIN))).toEqual(['unchanged src/b.ts:7']);
    expect(states(await repo.scan({ ...MAIN, paths: ['src'] }))).toEqual(['unchanged src/b.ts:7']);
  });

  it('keeps each fingerprint through Prettier, in two styles', async () => {
    const text = app(
      route('/a', `exec('echo it\\'s ' + req.query.a.split(',').map(x=>x.trim()).join(' '))`),
      route('/b', "exec(`tar ${ req.query.b||'x' } ${0XAB+.50}`)"),
      route('/c', `exec(('ls ' + (req.query.c).replace(/\\/\\/'/g, "-")) + String({'k': 1.0}))`),
    );
    const repo = repository({ 'a.js': text });
    const prints = async (): Promise<string[]> => {
      const { report, verdict } = await repo.scan(MAIN);
      expect([verdict, report.comparison?.counts.resolved]).toEqual(['clean', 0]);
      return report.findings.map(({ fingerprint }) => fingerprint);
    };
    const before = await prints();
    expect(before).toHaveLength(3);
    for (const style of [{ printWidth: 24 }, { singleQuote: true, semi: false, useTabs: true }]) {
      repo.write('a.js', await format(text, { parser: 'babel', ...style }));
      expect(await prints()).toEqual(before);
    }
  });

  it('gives CRLF with a BOM the line and the fingerprint of LF', async () => {
    const text = `\n\n${BUG}`;
    const repo = repository({ 'a.js': text });
    const [before] = (await repo.scan()).report.findings;
    repo.write('a.js', `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`);
    const result = await repo.scan(MAIN);
    expect(states(result)).toEqual(['unchanged a.js:7']);
    expect(result.report.findings[0]?.fingerprint).toBe(before?.fingerprint);
  });

  it('passes a change that holds no source, and says what it could not analyse', async () => {
    const repo = repository({ 'a.rs': 'fn a() {}\n' });
    repo.write('README.md', 'Hello');
    expect((await repo.scan(MAIN)).verdict).toBe('clean');
    repo.write('b.rs', 'fn b() {}\n');
    const { verdict, report } = await repo.scan(MAIN);
    expect(verdict).toBe('incomplete');
    expect(report.run.notices.join()).toContain('of the change could not be analysed: b.rs');
  });
});

describe('a change that hides from the scan', () => {
  it('is scanned under the config and the baseline of the base', async () => {
    const repo = repository({ 'a.js': CLEAN, 'bug-hunter.config.json': '{"exclude":["old"]}' });
    repo.write('b.js', BUG);
    repo.write('old/c.js', BUG);
    repo.write('bug-hunter.baseline.json', 'not read');
    const config = { exclude: ['**'], rules: { 'command-injection': false }, verify: 'touch x' };
    repo.write('bug-hunter.config.json', JSON.stringify(config));
    repo.git('add', '-A');
    for (const options of [MAIN, { staged: true }]) {
      const result = await repo.scan({ ...options, strict: true });
      expect([result.verdict, ...states(result)]).toEqual(['findings', 'new b.js:5']);
      expect(result.report.run.notices.join()).toContain('does not apply to its own scan');
    }
  });

  it('lists newly skipped files, which resolve nothing and fail --strict', async () => {
    const repo = repository({ ...ACROSS_FILES, 'a.js': BUG, 'test/old.js': CLEAN });
    repo.write('web/app.js', `// @generated\n${WEB}`);
    repo.git('mv', 'a.js', 'test/a.js');
    const result = await repo.scan({ ...MAIN, allowNewSuppressions: true });
    expect(states(result)).toEqual(['unknown a.js:5', 'unknown lib/run.js:3']);
    const skipped = result.report.comparison?.newlySkipped.map((f) => `${f.path} ${f.reason}`);
    expect(skipped).toEqual(['test/a.js test', 'web/app.js generated']);
    expect(result.verdict).toBe('clean');
    expect((await repo.scan({ ...MAIN, strict: true })).verdict).toBe('incomplete');
  });

  it('lists new suppressions, and reports a finding whose comment is removed', async () => {
    const silenced = 'exec(req.query.cmd); // bug-hunter-ignore command-injection: admins only';
    const repo = repository({ 'a.js': app(route('/a', silenced)), 'b.js': app(route('/b')) });
    repo.write('a.js', `\n${app(route('/a', silenced))}`);
    repo.write('b.js', app(route('/b', silenced)));
    const result = await repo.scan({ ...MAIN, allowNewSuppressions: true });
    expect([result.verdict, ...states(result)]).toEqual(['clean']);
    expect(result.report.suppressed).toHaveLength(2);
    expect(result.report.comparison?.newSuppressions).toEqual([
      { file: 'b.js', line: 5, rules: ['command-injection'], reason: 'admins only' },
    ]);
    repo.write('a.js', app(route('/a')));
    expect(states(await repo.scan(MAIN))).toEqual(['new a.js:5', 'new b.js:5']);
  });
});

describe('reviewers', () => {
  it('gives a worker only the files that the change touches', async () => {
    const repo = withGit(new WorkerProject({ ...ACROSS_FILES, 'web/app.js': GUARDED, 'a.go': GO }));
    repo.write('web/app.js', WEB);
    const { report } = await repo.hunt({}, { ...MAIN, chunkSize: 30, env: repo.options.env });
    expect(repo.calls().map(({ task }) => task.files.toSorted())).toEqual([
      ['lib/run.js', 'web/app.js'],
    ]);
    expect(report.incompleteReasons).toEqual([]);
  });

  it('asks a model only about the change, and nothing when there is none', async () => {
    const repo = withGit(new ReviewedProject({ 'a.go': 'package main\n', 'b.js': BUG }));
    const options = { ...MAIN, env: repo.options.env, cache: false as const };
    expect((await repo.review({}, options)).verdict).toBe('clean');
    expect(repo.asked).toEqual([]);
    repo.write('a.go', LAST);
    expect((await estimate({ ...repo.options, ...MAIN })).artifact.files).toBe(1);
    const result = await repo.review({ hunter: finds(bug()) }, options);
    expect(new Set(repo.asked.flatMap(({ task }) => task.files))).toEqual(new Set(['a.go']));
    expect(states(result)).toEqual(['unchanged b.js:5', 'new a.go:4']);
  });
});
