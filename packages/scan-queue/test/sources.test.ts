import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cloneRepository } from '../src/child/clone.js';
import { confine } from '../src/child/confine.js';
import type { ScanJob } from '../src/child/protocol.js';
import type { ScanRequest, SettingsInput } from '../src/index.js';
import { settingsSchema } from '../src/internal.js';
import { BUGGY, ended, gitServer, open, refused, temporaryFolder, workOptions } from './bench.js';
import { commit, git, writeFiles } from './git-server.js';

function job(request: ScanRequest, settings: SettingsInput = {}): ScanJob {
  const rest = { calls: [], workerEnv: {}, env: { PATH: process.env['PATH'] } };
  return { request, settings: settingsSchema.parse(settings), scratch: temporaryFolder(), ...rest };
}

function clone(
  request: Extract<ScanRequest, { url: string }>,
  settings?: SettingsInput,
): ReturnType<typeof cloneRepository> {
  return cloneRepository(request, job(request, settings));
}

test('a base far behind is fetched, and only what the branch added is new', async () => {
  const { url, folder } = (await gitServer()).add('app', { 'old.js': BUGGY });
  const forked = git(folder, ['rev-parse', 'HEAD']);
  git(folder, ['switch', '--quiet', '--create', 'topic/a']);
  commit(folder, { 'new.js': BUGGY.replace('ls ', 'du ') });
  const empty = 'commit refs/heads/main\ncommitter T <t@example.com> 1 +0000\ndata 0\n';
  git(folder, ['fast-import', '--quiet'], `${empty}from ${forked}\n${empty.repeat(80)}`);

  const settings = { allowHosts: [new URL(url).origin] };
  const queue = await open({ store: { folder: temporaryFolder() }, settings });
  const { id } = (await queue.submit({ url, ref: 'topic/a', base: 'main' })).scan;
  await queue.work(workOptions());
  expect(await ended(queue, id)).toMatchObject({ status: 'completed', findings: 1 });
  const report = await queue.report(id);
  expect(report.comparison?.against).toEqual({ kind: 'base', ref: 'main', commit: forked });
  expect(report.findings).toMatchObject([
    { file: 'new.js', baselineState: 'new' },
    { file: 'old.js', baselineState: 'unchanged' },
  ]);
});

test('a ref may be a tag or a commit, and a missing one is named', async () => {
  const { url, folder, commit: first } = (await gitServer()).add('app', { 'a.js': '1' });
  git(folder, ['tag', '--message=One', 'v1']);
  const second = commit(folder, { 'a.js': '2' });
  const commits = [undefined, 'v1', first].map(async (ref) => (await clone({ url, ref })).commit);
  expect(await Promise.all(commits)).toEqual([second, first, first]);
  await expect(clone({ url, ref: 'nowhere' })).rejects.toThrow("couldn't find remote ref nowhere");
});

test('no redirect, submodule or LFS pointer leads to another server', async () => {
  const [server, other] = [await gitServer(), await gitServer()];
  const target = other.add('lib', { 'lib.js': '' });
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 1\n`;
  const { url, folder } = server.add('app', {
    '.gitmodules': `[submodule "lib"]\npath = lib\nurl = ${target.url}\n`,
    '.gitattributes': '*.bin filter=lfs\n',
    '.lfsconfig': `[lfs]\nurl = ${target.url}\n`,
    'data.bin': pointer,
  });
  git(folder, ['update-index', '--add', '--cacheinfo', `160000,${target.commit},lib`]);
  git(folder, ['commit', '--quiet', '--message=Link']);
  const { root } = await clone({ url });
  expect(readdirSync(join(root, 'lib'))).toEqual([]);
  expect(readFileSync(join(root, 'data.bin'), 'utf8')).toBe(pointer);

  server.intercept = (request, response) =>
    !!response.writeHead(302, { location: other.origin + request.url }).end();
  await refused(clone({ url: `${server.origin}/lib` }), 'clone-failed');
  expect(other.requests).toEqual([]);
});

test('a password that the server repeats is masked', async () => {
  const server = await gitServer();
  server.intercept = (_, response) =>
    !!response.writeHead(403, { 'content-type': 'text/plain' }).end('No entry for made-up');
  const request = { url: `${server.origin}/a` };
  const cloning = cloneRepository(request, { ...job(request), credentials: 'u:made-up' });
  await expect(cloning).rejects.toThrow(/No entry for \*\*\*.*unable to access/);
});

test('a small pack with a large tree is refused before it is written', async () => {
  const { url } = (await gitServer()).add('app', { 'zeros.bin': Buffer.alloc(3_000_000) });
  const small = job({ url }, { limits: { cloneMb: 1 } });
  await refused(cloneRepository({ url }, small), 'clone-too-large');
  expect(existsSync(join(small.scratch, 'repository', 'zeros.bin'))).toBe(false);
});

type Pointer = (app: string, other: string) => unknown;
const link =
  (name: string): Pointer =>
  (app, other) => {
    rmSync(join(app, name), { recursive: true });
    symlinkSync(join(other, name), join(app, name));
  };

test.each<[string, Pointer]>([
  ['a linked .git', link('.git')],
  ['a linked index', link('.git/index')],
  ['linked objects', link('.git/objects')],
  [
    'a .git file',
    (app, other) => {
      rmSync(join(app, '.git'), { recursive: true });
      writeFiles(app, { '.git': `gitdir: ${other}/.git\n` });
    },
  ],
  ['commondir', (app, other) => writeFiles(app, { '.git/commondir': `${other}/.git\n` })],
  [
    'alternates, by way of others',
    (app, other) =>
      writeFiles(app, {
        '.git/objects/info/alternates': '../../hop\n',
        'hop/info/alternates': `${other}/.git/objects\n`,
      }),
  ],
  ['an include', (app, other) => git(app, ['config', 'include.path', `${other}/.git/config`])],
  ['an ignore file', (app, other) => git(app, ['config', 'core.excludesFile', `${other}/a.js`])],
])('%s may lead only into an allowed folder', async (_, point) => {
  const [app, other] = [temporaryFolder(), temporaryFolder()];
  for (const folder of [app, other]) commit(folder, { 'a.js': '' });
  point(app, other);
  const path = join(app, 'src');
  mkdirSync(path);
  await refused(confine(path, job({ path }, { allowPaths: [app] })), 'path-not-allowed');
  expect(await confine(path, job({ path }, { allowPaths: [app, other] }))).toBe(app);
  expect(await confine(path, job({ path }, { allowPaths: [path] }))).toBe(path);
});
