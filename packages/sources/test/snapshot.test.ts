import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { findEntry, resolveScope } from '../src/index.js';
import type { SnapshotView } from '../src/open-snapshot.js';
import { commit, env, folder, git, open, pathsOf, textOf, write } from './repository.js';

const VIEWS: SnapshotView[] = ['working-tree', 'index', { commit: 'HEAD' }];
const linux = process.platform === 'linux';

describe('Git states', () => {
  it('lists a plain folder and an unborn repository alike, in any locale', async () => {
    const root = folder({ 'a.js': 'a' });
    const options = { env: { ...env, LANG: 'fr_FR.UTF-8' } };
    expect(textOf(await open(root, options), 'a.js')).toBe('a');
    await expect(open(root, { view: 'index' })).rejects.toMatchObject({ code: 'not-a-repository' });
    git(root, 'init', '-q');
    expect(await open(root, options)).toMatchObject({ entries: [{ path: 'a.js' }], notices: [] });
    expect((await open(root, { view: 'index' })).entries).toEqual([]);
    await expect(open(root, { view: { commit: 'HEAD' } })).rejects.toMatchObject({
      code: 'unknown-commit',
    });
  });

  it('S4: ignore rules apply and untracked files count, with Git or without', async () => {
    const root = folder({
      '.gitignore': 'out/\r\n*.gen.js\n/top.js\n[\n',
      'a/.gitignore': '!keep.gen.js\n!out/\n',
      ...Object.fromEntries(
        ['top.js', 'out/x.js', 'a/top.js', 'a/out/y.js', 'a/keep.gen.js', 'a/z.gen.js'].map((p) => [
          p,
          '',
        ]),
      ),
    });
    const expected = ['a/keep.gen.js', 'a/out/y.js', 'a/top.js'];
    expect(pathsOf(resolveScope(await open(root)).files)).toEqual(expected);
    git(root, 'init', '-q');
    expect(pathsOf(resolveScope(await open(root)).files)).toEqual(expected);
    const noGit = await open(root, { env: { PATH: '' } });
    expect(pathsOf(resolveScope(noGit).files)).toEqual(expected);
    expect(noGit.notices).toEqual([expect.stringContaining('without Git')]);
    const named = await open(root, { paths: ['out', 'top.js'] });
    expect(pathsOf(resolveScope(named).files)).toEqual(['out/x.js', 'top.js']);
  });

  it('gives each view its own bytes', async () => {
    const root = commit(folder({ 'a.js': 'committed', 'empty.js': '', 'gone.js': 'g' }));
    write(root, { 'a.js': 'staged' });
    git(root, 'add', 'a.js');
    write(root, { 'a.js': 'edited' });
    rmSync(join(root, 'gone.js'));
    const views = await Promise.all(VIEWS.map((view) => open(root, { view })));
    expect(views.map((view) => textOf(view, 'a.js'))).toEqual(['edited', 'staged', 'committed']);
    expect(views.map((view) => textOf(view, 'empty.js'))).toEqual(['', '', '']);
    expect(views.map((view) => view.entries.length)).toEqual([2, 3, 3]);
  });

  it('I1: the hash is of the bytes as they are now, at any size', async () => {
    const big = Buffer.alloc(17 * 1024 * 1024, 'a');
    const root = folder({ 'a.js': 'a' });
    const snapshot = await open(root);
    write(root, { 'a.js': big });
    expect(snapshot.hash('a.js')).toEqual({
      ok: true,
      hash: createHash('sha256').update(big).digest('hex'),
    });
    expect(textOf(snapshot, 'a.js')).toBe('<too-large>');
    rmSync(join(root, 'a.js'));
    expect(snapshot.hash('a.js')).toMatchObject({ reason: 'missing' });
  });

  it('lists an uninitialised submodule as not scanned', async () => {
    const root = commit(folder({ 'a.js': 'a' }));
    git(root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/lib.js`);
    git(root, 'commit', '-qm', 'Add a submodule');
    mkdirSync(join(root, 'vendor/lib.js'), { recursive: true });
    for (const view of VIEWS) {
      expect(resolveScope(await open(root, { view }))).toMatchObject({
        files: [{ path: 'a.js' }],
        leftOut: [{ path: 'vendor/lib.js', reason: 'submodule' }],
      });
    }
  });

  it('reads a linked worktree, and tells what a sparse checkout lacks', async () => {
    const linked = join(folder(), 'linked');
    git(commit(folder({ 'a/a.js': 'a', 'b/b.js': 'b' })), 'worktree', 'add', '-q', linked);
    git(linked, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'a');
    expect(await open(linked)).toMatchObject({
      entries: [{ path: 'a/a.js' }],
      notices: [expect.stringContaining('lacks 1 tracked file')],
    });
    expect(textOf(await open(linked, { view: 'index' }), 'b/b.js')).toBe('b');
  });

  it("uses a hook's temporary index, unless it is another repository's", async () => {
    const main = commit(folder({ 'a.js': 'old' }));
    const linked = join(folder(), 'linked');
    git(main, 'worktree', 'add', '-q', linked);
    write(linked, { 'a.js': 'new' });
    git(linked, 'add', 'a.js');
    const index = join(main, '.git/worktrees/linked/index');
    copyFileSync(index, `${index}.next`);
    git(linked, 'read-tree', 'HEAD');
    const options = { view: 'index', env: { ...env, GIT_INDEX_FILE: `${index}.next` } } as const;
    expect(textOf(await open(linked, options), 'a.js')).toBe('new');
    expect(textOf(await open(commit(folder({ 'a.js': 'own' })), options), 'a.js')).toBe('own');
  });

  it('lists a conflicted file once, and gives no side of it as staged', async () => {
    const root = commit(folder({ 'a.js': 'base' }));
    git(root, 'branch', 'other');
    for (const branch of ['other', 'main']) {
      git(root, 'switch', '-q', branch);
      write(root, { 'a.js': branch });
      git(root, 'commit', '-qam', branch);
    }
    expect(() => git(root, 'merge', 'other')).toThrow();
    expect(pathsOf((await open(root)).entries)).toEqual(['a.js']);
    expect(textOf(await open(root, { view: 'index' }), 'a.js')).toBe('<unreadable>');
  });

  it('names the fetch that cures a shallow clone', async () => {
    const origin = commit(folder({ 'a.js': 'a' }));
    git(origin, 'branch', 'feature');
    const root = folder();
    git(root, 'clone', '-q', '--depth=1', '-b', 'feature', pathToFileURL(origin).href, '.');
    const view = { commit: 'main' };
    const hint = expect.stringContaining('git fetch --unshallow origin main:main') as string;
    await expect(open(root, { view })).rejects.toMatchObject({ hint });
    git(root, 'fetch', '--unshallow', 'origin', 'main:main');
    expect(textOf(await open(root, { view }), 'a.js')).toBe('a');
  });

  it('falls back, and says so, when the index is damaged', async () => {
    const root = commit(folder({ 'a.js': 'a' }));
    write(root, { '.git/index': 'damaged' });
    expect(await open(root)).toMatchObject({
      entries: [{ path: 'a.js' }],
      notices: [expect.any(String)],
    });
    await expect(open(root, { view: 'index' })).rejects.toMatchObject({ code: 'git-failed' });
  });
});

describe.runIf(linux)('an untrusted repository', () => {
  it('cannot run a program or move the root, by its config or a git of its own', async () => {
    const outside = folder({ 'secret.js': '' });
    const marker = join(outside, 'ran');
    const root = commit(folder({ 'a.js': 'a', '.gitattributes': '* filter=x diff=x' }));
    const program = join(root, 'git');
    writeFileSync(program, `#!/bin/sh\n: > ${marker}\n`, { mode: 0o755 });
    const keys = [
      'core.fsmonitor',
      'core.pager',
      'filter.x.clean',
      'filter.x.smudge',
      'diff.x.textconv',
    ];
    for (const key of keys) git(root, 'config', key, program);
    git(root, 'ls-files');
    rmSync(marker);
    git(root, 'config', 'core.worktree', outside);
    for (const view of VIEWS) {
      const snapshot = await open(root, { view, env: { PATH: `.:${root}:${env.PATH}` } });
      expect([textOf(snapshot, 'a.js'), snapshot.notices]).toEqual(['a', []]);
      expect(pathsOf(snapshot.entries)).not.toContain('secret.js');
    }
    expect(existsSync(marker)).toBe(false);
  });

  it('cannot make a partial clone fetch', async () => {
    const origin = commit(folder({ 'a.js': 'old', 'b.js': 'b' }));
    write(origin, { 'a.js': 'new' });
    git(commit(origin), 'config', 'uploadpack.allowFilter', 'true');
    const root = folder();
    const marker = join(origin, 'ran');
    git(root, 'clone', '-q', '--filter=blob:none', pathToFileURL(origin).href, '.');
    git(root, 'config', 'remote.origin.uploadpack', `touch ${marker}; git-upload-pack`);
    const snapshot = await open(root, { view: { commit: 'HEAD~1' } });
    expect([textOf(snapshot, 'a.js'), textOf(snapshot, 'b.js')]).toEqual(['<unreadable>', 'b']);
    expect(existsSync(marker)).toBe(false);
  });

  it('S3: no link or path leads outside the repository', async () => {
    const outside = folder({ 'secret.js': 'secret' });
    const root = folder({ 'a.js': 'a' });
    const links = {
      'in.js': 'a.js',
      'out.js': join(outside, 'secret.js'),
      'loop.js': 'loop.js',
      'git.js': '.git/config',
      away: outside,
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    commit(root);
    for (const view of VIEWS) {
      const snapshot = await open(root, { view });
      const texts = ['in.js', 'out.js', 'loop.js', 'git.js', 'away/secret.js'].map((p) =>
        textOf(snapshot, p),
      );
      expect(texts).toEqual(['a', '<escapes-root>', '<unreadable>', '<missing>', '<missing>']);
      expect(pathsOf(resolveScope(snapshot).files)).toEqual(['a.js']);
    }
    for (const paths of [['away'], ['out.js'], ['.', outside]]) {
      await expect(open(root, { paths })).rejects.toMatchObject({ code: 'outside-repository' });
    }
  });

  it('I3: a file that becomes a FIFO, or whose folder becomes a link, is not read', async () => {
    const root = folder({ 'a.js': 'a', 'src/b.js': 'b' });
    const snapshot = await open(root);
    for (const name of ['a.js', 'src']) rmSync(join(root, name), { recursive: true });
    execFileSync('mkfifo', [join(root, 'a.js')]);
    symlinkSync(folder({ 'b.js': 'b' }), join(root, 'src'));
    expect(textOf(snapshot, 'a.js')).toBe('<unreadable>');
    expect(snapshot.hash('src/b.js')).toMatchObject({ reason: 'escapes-root' });
    expect(pathsOf((await open(root)).entries)).toEqual(['src']);
  });

  it.skipIf(process.getuid?.() === 0)('fails a folder that cannot be listed', async () => {
    const root = folder({ 'locked/a.js': 'a' });
    chmodSync(join(root, 'locked'), 0);
    const plain = await open(root);
    git(root, 'init', '-q');
    const withGit = await open(root);
    chmodSync(join(root, 'locked'), 0o700);
    for (const snapshot of [plain, withGit]) {
      expect(resolveScope(snapshot).leftOut).toMatchObject([{ path: 'locked', outcome: 'failed' }]);
    }
  });
});

describe('file names', () => {
  it.runIf(linux)('reads odd names in every view', async () => {
    const names = [
      '-x.js',
      'a\nb.js',
      'a\tb "c".js',
      'a\\b.js',
      'e\u0301.js',
      '\u00e9.js',
      '日本/😀.js',
      '%E9.js',
    ];
    const root = folder(Object.fromEntries(names.map((name) => [name, name])));
    writeFileSync(Buffer.from(`${root}/\xe9.js`, 'latin1'), '%%E9.js');
    const snapshots = [await open(root)];
    commit(root);
    for (const view of VIEWS) snapshots.push(await open(root, { view }));
    for (const snapshot of snapshots) {
      const paths = pathsOf(resolveScope(snapshot, { include: ['*.js'] }).files);
      expect(paths).toEqual([...names, '%%E9.js'].sort());
      expect(paths.map((path) => textOf(snapshot, path))).toEqual(paths);
    }
  });

  it('resolves backslashes, a carriage return and the other Unicode form', async () => {
    const root = folder({ 'package.json': '{}', 'src/api/main.ts': '', 'e\u0301.js': '' });
    const snapshot = await open(root, { paths: ['src\\api\\main.ts', '\u00e9.js'] });
    expect(snapshot.targets).toEqual(['e\u0301.js', 'src/api/main.ts']);
    const found = ['src\\api\\main.ts', './src/api/main.ts\r', '\u00e9.js', 'x'].map(
      (p) => findEntry(snapshot, p)?.path,
    );
    expect(found).toEqual(['src/api/main.ts', 'src/api/main.ts', 'e\u0301.js', undefined]);
  });
});

describe('a Python file outside Git', () => {
  const files = {
    'app.py': 'import os, helper\nfrom shop.db import (\n  rows,\n)',
    'helper.py': '',
    'shop/__init__.py': '',
    'shop/db/rows.py': 'from ..text import trim\nfrom .... import outside',
    'shop/text.py': '',
  };

  it('brings the modules that it imports, and no others', async () => {
    const snapshot = await open(folder({ ...files, 'other.py': '' }), { paths: ['app.py'] });
    expect(pathsOf(snapshot.entries)).toEqual(Object.keys(files));
  });

  it('brings its whole project when it is in one', async () => {
    const root = folder({ ...files, 'other.py': '', 'pyproject.toml': '' });
    expect(pathsOf((await open(root, { paths: ['app.py'] })).entries)).toContain('other.py');
  });
});
