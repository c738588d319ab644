import { randomBytes } from 'node:crypto';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listDescendants } from '@bug-hunter/subprocess/internal';
import { settingsSchema } from '../src/internal.js';
import type { Scan, ScanQueue, ScanRequest, SettingsInput } from '../src/index.js';
import { BUGGY, ended, gitServer, open, temporaryFolder, until, workOptions } from './bench.js';
import { writeFiles } from './git-server.js';
import { lives } from './worker-process.js';

async function working(settings: SettingsInput, env = {}): Promise<ScanQueue> {
  const queue = await open({ store: { folder: temporaryFolder() }, settings });
  await queue.work(workOptions({ env }));
  return queue;
}

async function scan(queue: ScanQueue, request: ScanRequest): Promise<Scan> {
  return ended(queue, (await queue.submit(request)).scan.id);
}

function nodeWorker(source: string, env = {}): NonNullable<SettingsInput['workers']>[string] {
  const script = join(writeFiles(temporaryFolder(), { 'worker.cjs': source }), 'worker.cjs');
  return { type: 'command', command: `node ${script} {findingsJson}`, env };
}

test('a folder is scanned with a named worker and plan, and nothing else is read or written', async () => {
  const outer = temporaryFolder();
  const path = writeFiles(join(outer, 'allowed', 'app'), { 'app.js': BUGGY });
  const check = { id: 'ok', kind: 'test', command: ['node', '-e', '0'], required: true };
  writeFiles(outer, {
    'private.js': BUGGY,
    'plan.json': JSON.stringify({ schemaVersion: 1, checks: [check] }),
  });
  symlinkSync(join(outer, 'private.js'), join(path, 'link.js'));
  const seen = join(outer, 'seen.json');
  const source = `const fs = require('fs');
    fs.writeFileSync(${JSON.stringify(seen)}, JSON.stringify(process.env));
    fs.writeFileSync(process.argv[2], '[]');`;
  const settings = {
    allowPaths: [join(outer, 'allowed')],
    workers: { own: nodeWorker(source, { KEY: 'TEAM_KEY' }) },
    verifications: { unit: { plan: join(outer, 'plan.json') } },
  };
  const queue = await working(settings, { TEAM_KEY: 'named', BUG_HUNTER_TOKEN: 'not-named' });
  const { id, error } = await scan(queue, { path, worker: 'own', verification: 'unit' });
  expect(error).toBeUndefined();
  const report = await queue.report(id);
  expect(report.findings.map(({ location }) => location.file)).toEqual(['app.js']);
  expect(report.verification).toMatchObject({ ok: true, checks: [{ id: 'ok' }] });
  expect(readdirSync(path).sort()).toEqual(['app.js', 'link.js']);
  expect(readFileSync(seen, 'utf8')).toContain('"KEY":"named"');
  expect(readFileSync(seen, 'utf8')).not.toContain('not-named');
});

test('a folder that became a link while its scan waited is refused', async () => {
  const allowed = temporaryFolder();
  const path = writeFiles(join(allowed, 'app'), { 'app.js': '' });
  const queue = await open({
    store: { folder: temporaryFolder() },
    settings: { allowPaths: [allowed] },
  });
  const { id } = (await queue.submit({ path })).scan;
  rmSync(path, { recursive: true });
  symlinkSync(temporaryFolder(), path);
  await queue.work(workOptions());
  expect((await ended(queue, id)).error?.code).toBe('path-not-allowed');
});

test("the memory limit counts buffers and the scan's programs", async () => {
  const path = writeFiles(temporaryFolder(), { 'main.go': 'package main\n' });
  const hungry = nodeWorker('const kept = Buffer.alloc(450e6, 1); setInterval(() => kept, 1000);');
  const limits = { memoryMb: 450 };
  const queue = await working({ allowPaths: [path], limits, workers: { hungry } });
  expect((await scan(queue, { path, worker: 'hungry' })).error?.code).toBe('memory-limit');
});

test("the memory limit counts the scan's own process", async () => {
  const path = writeFiles(temporaryFolder(), { 'app.js': BUGGY });
  const queue = await working({ allowPaths: [path], limits: { memoryMb: 100 } });
  expect((await scan(queue, { path })).error?.code).toBe('memory-limit');
});

test("a model's faults name the service's settings, and no flag of the command", async () => {
  const server = await gitServer();
  server.intercept = (_, response) => !!response.writeHead(404).end();
  const path = writeFiles(temporaryFolder(), { 'main.go': 'package main\n' });
  const lost = { type: 'model', model: 'openai-compatible/a', baseUrl: server.origin } as const;
  const workers = { lost, unpriced: { ...lost, maxCostUsd: 1 } };
  const queue = await working({ allowPaths: [path], workers });
  for (const [worker, advice] of [
    ['lost', 'baseUrl, then retry the scan.'],
    ['unpriced', 'maxTotalTokens'],
  ]) {
    const done = await scan(queue, { path, worker });
    const said = JSON.stringify(done.error ?? (await queue.report(done.id)).incompleteReasons);
    expect(said).toContain(advice);
    expect(said).not.toMatch(/--[a-z]/);
  }
});

test('the time limit ends a clone that hangs', async () => {
  const server = await gitServer();
  server.intercept = () => true;
  const limits = { timeoutMs: 500, niceness: 10 };
  const queue = await working({ allowHosts: [server.origin], limits });
  const { error } = await scan(queue, { url: `${server.origin}/a` });
  expect(error).toMatchObject({ code: 'time-limit', hint: expect.stringContaining('niceness') });
});

test('a scan whose process is killed starts again, with no password on a command line', async () => {
  const server = await gitServer();
  const { url } = server.add('big', { 'noise.bin': randomBytes(1_200_000) });
  // The request for the pack, by which time the worker has heard of the Git process.
  server.intercept = () => server.requests.length === 3;
  const queue = await working({ allowHosts: [server.origin], limits: { cloneMb: 1, niceness: 1 } });
  const others = listDescendants(process.pid).map(({ pid }) => pid);
  const { id } = (await queue.submit({ url: url.replace('//', '//bot:made-up@') })).scan;
  await until(() => server.requests.length === 3);
  const family = listDescendants(process.pid)
    .map(({ pid }) => pid)
    .filter((pid) => !others.includes(pid));
  if (process.platform === 'linux') {
    const lines = family.map((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8')).join();
    expect(lines).toContain(url);
    expect(lines).not.toMatch(/made-up|Ym90/);
  }
  expect(getPriority(family[0])).toBeGreaterThan(0);
  process.kill(family[0]!, 'SIGKILL');
  expect(await ended(queue, id)).toMatchObject({ attempts: 2, error: { code: 'clone-too-large' } });
  await until(() => !family.some(lives));
});

test.runIf(process.platform === 'linux')(
  'a Git that the worker has not heard of ends with its killed scan',
  async () => {
    const { origin } = await gitServer();
    // An orphan in a session of its own stands for a program whose id was never sent.
    const git = `#!/bin/sh
      (setsid sleep 100 & echo $! > "$0.pid")
      until [ $(ps -o sid= -p $(cat "$0.pid")) = $(cat "$0.pid") ]; do sleep 0.1; done
      kill -9 $PPID`;
    const bin = writeFiles(temporaryFolder(), { git });
    chmodSync(join(bin, 'git'), 0o755);
    const env = { PATH: `${bin}:${process.env['PATH']}` };
    const queue = await working({ allowHosts: [origin], limits: { maxAttempts: 1 } }, env);
    expect((await scan(queue, { url: `${origin}/a` })).error?.code).toBe('too-many-crashes');
    const pid = Number(readFileSync(join(bin, 'git.pid'), 'utf8'));
    await expect.poll(() => lives(pid), { timeout: 20_000 }).toBe(false);
  },
);

test('a scan does not begin when its worker is gone before it has loaded', async () => {
  const server = await gitServer();
  const scratch = temporaryFolder();
  const request = { url: `${server.origin}/a` };
  const job = { request, scratch, env: process.env, settings: settingsSchema.parse({}) };
  const child = fork(new URL('../dist/guard-worker.js', import.meta.url), [scratch], {
    execArgv: [],
  });
  child.send({ type: 'job', job }, () => child.disconnect());
  await once(child, 'exit');
  expect([existsSync(scratch), server.requests]).toEqual([false, []]);
});
