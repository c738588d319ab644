import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BugHunterError } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { app, repository, route, states } from './git-project.js';
import { BUG, CLEAN, Project, outcomes } from './project.js';

const OTHER = app(route('/other'));

it('scans the staged bytes, and leaves the index and the files as they were', async () => {
  const repo = repository({ 'a.js': CLEAN, 'b.js': CLEAN });
  repo.write('a.js', BUG);
  repo.write('gone.js', OTHER);
  repo.git('add', '-A');
  repo.write('a.js', CLEAN);
  repo.write('b.js', BUG);
  rmSync(join(repo.root, 'gone.js'));
  const index = join(repo.root, '.git/index');
  const status = repo.git('status', '--porcelain');
  const state = (): unknown => [
    ...[index, join(repo.root, 'a.js')].flatMap((f) => [readFileSync(f), statSync(f).mtimeMs]),
    repo.git('count-objects'),
    repo.git('for-each-ref'),
  ];
  const before = state();
  expect(states(await repo.scan({ staged: true }))).toEqual(['new a.js:5', 'new gone.js:5']);
  expect(states(await repo.scan({ base: 'main' }))).toEqual(['new b.js:5']);
  expect(state()).toEqual(before);
  expect(repo.git('status', '--porcelain')).toBe(status);
});

it('scans what is staged before the first commit, in any language of Git', async () => {
  const repo = repository({ 'a.js': BUG });
  rmSync(join(repo.root, '.git'), { recursive: true });
  const env = { ...repo.options.env, LANG: 'fr_FR.UTF-8', LANGUAGE: 'fr' };
  for (const options of [{ staged: true }, { base: 'main' }]) {
    await expect(repo.scan({ ...options, env })).rejects.toMatchObject({
      code: 'not-a-repository',
    });
  }
  repo.git('init', '-q');
  expect((await repo.scan({ staged: true, env })).verdict).toBe('clean');
  repo.git('add', '-A');
  expect(states(await repo.scan({ staged: true, env }))).toEqual(['new a.js:5']);
  await expect(repo.scan({ base: 'HEAD', env })).rejects.toMatchObject({ code: 'unknown-commit' });
});

it('finds the bug beside a moved submodule that is not initialised', async () => {
  const repo = repository({ 'a.js': CLEAN });
  mkdirSync(join(repo.root, 'vendor/lib.js'), { recursive: true });
  const point = (digit: string): string =>
    repo.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},vendor/lib.js`);
  point('1');
  repo.git('commit', '-qm', 'Add a submodule');
  point('2');
  repo.write('a.js', BUG);
  repo.git('add', 'a.js');
  for (const options of [{ staged: true }, { base: 'HEAD' }]) {
    const result = await repo.scan({ ...options, strict: true });
    expect([result.verdict, ...states(result)]).toEqual(['findings', 'new a.js:5']);
    expect(outcomes(result)['vendor/lib.js']).toBe('skipped submodule');
  }
});

it.each(['main', 'origin/main', 'fetched'])(
  'names the fetch that cures a shallow clone, for %s',
  async (kind) => {
    const repo = repository({ 'old.js': BUG });
    repo.write('new.js', OTHER);
    repo.commit();
    repo.git('checkout', '-q', 'main');
    repo.commit();
    const cwd = join(repo.home, 'clone');
    repo.git('clone', '-q', '--depth=1', '--branch=work', pathToFileURL(repo.root).href, cwd);
    if (kind === 'fetched') repo.git('-C', cwd, 'fetch', '--depth=1', 'origin', 'main:fetched');

    const error = (await repo.scan({ cwd, base: kind }).catch((e: unknown) => e)) as BugHunterError;
    expect(error.code).toBe(kind === 'fetched' ? 'no-merge-base' : 'unknown-commit');
    const [, cure = ''] = /Run: git (fetch .*)/.exec(error.hint ?? '') ?? [];
    repo.git('-C', cwd, ...cure.split(' '));
    const result = await repo.scan({ cwd, base: kind });
    expect(states(result)).toEqual(['new new.js:5', 'unchanged old.js:5']);
  },
);

it('refuses a base that is no commit, or that shares no history', async () => {
  const repo = repository({ 'a.js': BUG });
  for (const base of ['nope', '', '--all', 'main:a.js']) {
    await expect(repo.scan({ base })).rejects.toMatchObject({ code: 'unknown-commit' });
  }
  repo.git('update-ref', 'refs/remotes/origin/trunk', 'main');
  await expect(repo.scan({ base: 'trunk' })).rejects.toMatchObject({
    hint: 'Name origin/trunk, which this clone has.',
  });
  repo.git('checkout', '-q', '--orphan', 'alone');
  repo.git('commit', '-qm', 'Another root');
  await expect(repo.scan({ base: 'main' })).rejects.toMatchObject({ code: 'no-merge-base' });
});

it('refuses options that contradict a diff scan', async () => {
  const project = new Project({});
  for (const other of [{ base: 'main' }, { verificationPlan: 'plan.json' }]) {
    await expect(project.scan({ staged: true, ...other })).rejects.toMatchObject({
      code: 'invalid-option',
    });
  }
});

it('uses the branch and the index of a linked worktree', async () => {
  const repo = repository({ 'src/old.js': BUG });
  const tree = join(repo.home, 'linked');
  repo.git('worktree', 'add', '-qb', 'linked', tree);
  writeFileSync(join(tree, 'src/new.js'), OTHER);
  repo.git('-C', tree, 'add', '-A');
  for (const options of [{ staged: true }, { base: 'main' }]) {
    const result = await repo.scan({ ...options, cwd: join(tree, 'src') });
    expect(states(result)).toEqual(['new src/new.js:5', 'unchanged src/old.js:5']);
  }
});

it('resolves nothing that a sparse checkout merely lacks', async () => {
  const repo = repository({ 'here/a.js': CLEAN, 'away/b.js': BUG });
  repo.git('sparse-checkout', 'set', 'here');
  expect(states(await repo.scan({ base: 'main' }))).toEqual([]);
});

it('is incomplete when the clone lacks a file of the base', async () => {
  const repo = repository({ 'a.js': BUG });
  const blob = repo.git('rev-parse', 'main:a.js').trim();
  repo.write('a.js', `\n${BUG}`);
  repo.commit();
  rmSync(join(repo.root, '.git/objects', blob.slice(0, 2), blob.slice(2)), { force: true });
  const { verdict, report } = await repo.scan({ base: 'main' });
  expect(verdict).toBe('incomplete');
  expect(report.incompleteReasons.join()).toContain('of the base commit failed: a.js');
});
