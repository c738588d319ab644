/* eslint-disable @nx/enforce-module-boundaries -- The providers' test server is not published. */
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportSchema } from '@bug-hunter/contracts';
import { newOwner } from '@bug-hunter/core-state/internal';
import { listDescendants } from '@bug-hunter/subprocess/internal';
import { modelServer } from '../../workers/test/model-server.js';
import { COMPATIBLE } from '../../workers/test/wire-formats.js';
import type { LogEntry } from '../src/api.js';
import type { SettingsInput } from '../src/index.js';
import { scanEventSchema, scanSchema } from '../src/internal.js';
import { scratchPrefix } from '../src/work/scratch.js';
import { BUGGY, ended, follow, gitServer, onBothStores, open, refused } from './bench.js';
import { statuses, temporaryFolder, until, workOptions } from './bench.js';
import { writeFiles } from './git-server.js';
import { lives, workerProcess } from './worker-process.js';

const HOST = 'http://127.0.0.1:1';
const WAITING = { allowHosts: [HOST] };
const named = (name: string | number): { url: string } => ({ url: `${HOST}/${name}` });

onBothStores((newStore) => {
  test('a key gives one scan, however many submit it at once, until the scan is deleted', async () => {
    const queue = await open({ store: await newStore(), settings: WAITING });
    const key = { idempotencyKey: 'nightly-1' };
    const replies = await Promise.all([1, 2, 3, 4].map(() => queue.submit(named('a'), key)));
    const { scan } = replies[0]!;
    expect(replies.filter(({ created }) => created)).toHaveLength(1);
    for (const reply of replies) expect(reply.scan).toStrictEqual(scanSchema.parse(scan));
    await refused(queue.submit(named('b'), key), 'idempotency-conflict');
    await refused(queue.delete(scan.id), 'scan-not-ended');
    await refused(queue.report(scan.id), 'scan-not-ended');
    await refused(queue.retry(scan.id), 'not-retryable');

    expect(await queue.cancel(scan.id)).toEqual(await queue.cancel(scan.id));
    await refused(queue.report(scan.id), 'no-report');
    expect(await statuses(queue, scan.id)).toEqual(['queued', 'cancelled']);
    await queue.delete(scan.id);
    for (const id of [scan.id, "'; --"]) {
      await refused(queue.get(id), 'scan-not-found');
      await refused(queue.cancel(id), 'scan-not-found');
      await refused(follow(queue, id), 'scan-not-found');
    }
    expect((await queue.submit(named('b'), key)).created).toBe(true);
    expect(await queue.counts()).toMatchObject({ queued: 1, cancelled: 0 });
  });

  test('pages hold each scan once while others come and go, and the limit holds', async () => {
    const settings = { ...WAITING, limits: { maxQueued: 6 } };
    const queue = await open({ store: await newStore(), settings });
    const ids: string[] = [];
    for (let at = 0; at < 5; at++) ids.unshift((await queue.submit(named(at % 2))).scan.id);
    const first = await queue.list({ limit: 2 });
    await queue.cancel(ids[1]!);
    await queue.delete(ids[1]!);
    await queue.cancel(ids[2]!);
    const late = await Promise.allSettled([1, 2, 3, 4, 5].map(() => queue.submit(named('late'))));
    const full = late.flatMap((one) => (one.status === 'rejected' ? [one.reason.code] : []));
    expect(full).toEqual(['queue-full', 'queue-full']);
    await refused(queue.retry(ids[2]!), 'queue-full');

    const second = await queue.list({ limit: 3, cursor: first.nextCursor });
    expect([...first.scans, ...second.scans].map(({ id }) => id)).toEqual(ids);
    expect(second.nextCursor).toBeUndefined();
    const { scans } = await queue.list({ status: 'queued', source: named(0).url });
    expect(scans.map(({ id }) => id)).toEqual([ids[0], ids[4]]);
    await refused(queue.list({ cursor: 'x' }), 'invalid-request');
    const counts = { queued: 6, running: 0, completed: 0, failed: 0, cancelled: 1 };
    expect([await queue.counts(), await queue.ready()]).toEqual([counts, true]);
    await queue.close();
    expect(await queue.ready()).toBe(false);
  });

  test('a private repository is scanned after a restart, and its password is kept nowhere', async () => {
    const server = await gitServer();
    const { url, commit } = server.add('app', { 'app.js': BUGGY });
    const password = 'made-up/p@ss';
    const header = `Basic ${btoa(`bot:${password}`)}`;
    server.intercept = ({ headers }, response) =>
      headers.authorization !== header && !!response.writeHead(401).end();
    const log: LogEntry[] = [];
    const options = { store: await newStore(), settings: { allowHosts: [server.origin] } };
    const before = await open(options);
    const request = { url: url.replace('//', `//bot:${encodeURIComponent(password)}@`) };
    const { id } = (await before.submit(request)).scan;
    await before.close();

    const queue = await open({ ...options, log: (entry) => log.push(entry) });
    const work = workOptions();
    const worker = await queue.work(work);
    await until(() => worker.active === 1);
    await worker.drain();
    const scan = await queue.get(id);
    expect(scan).toMatchObject({ status: 'completed', verdict: 'findings', findings: 1, commit });
    const report = reportSchema.parse(await queue.report(id));
    expect(report.findings).toMatchObject([{ cwe: 'CWE-78', location: { file: 'app.js' } }]);
    expect(report.excerpts?.[0]?.lines.join('\n')).toContain("exec('ls '");

    const events = (await follow(queue, id)).map((event) => scanEventSchema.parse(event));
    expect(events.map((event) => event.id)).toEqual(events.map((_, at) => at + 1));
    expect(events).toContainEqual(expect.objectContaining({ stage: 'analyze' }));
    expect(await follow(queue, id, 3)).toEqual(events.slice(3));
    expect(log.map(({ event }) => event)).toEqual(['scan-started', 'scan-completed']);
    expect(JSON.stringify([scan, report, events, log])).not.toMatch(/made-up|Ym90/);
    expect(readdirSync(work.workDir!)).toEqual([]);
    await refused(queue.cancel(id), 'scan-ended');
  });

  test('a drain queues a running scan again, a cancel stops it, and a retry restarts it', async () => {
    const server = await gitServer();
    server.intercept = () => true;
    const queue = await open({
      store: await newStore(),
      settings: { allowHosts: [server.origin] },
    });
    const { id } = (await queue.submit({ url: `${server.origin}/slow` })).scan;
    const work = workOptions();
    const leaving = await queue.work(work);
    await until(() => server.requests.length === 1);
    await leaving.drain(0);
    expect(await queue.get(id)).toMatchObject({ status: 'queued', attempts: 1 });

    const worker = await queue.work(work);
    await until(() => server.requests.length === 2);
    await queue.cancel(id);
    await until(() => worker.active === 0);
    expect(readdirSync(work.workDir!)).toEqual([]);

    server.intercept = undefined;
    await queue.retry(id);
    expect(await ended(queue, id)).toMatchObject({ attempts: 3, error: { code: 'clone-failed' } });
    expect((await statuses(queue, id)).join(' ')).toBe(
      'queued running queued running cancelled queued running failed',
    );
  });

  test('a scan that keeps killing its worker fails, and leaves no process or folder', async () => {
    const server = await gitServer();
    server.intercept = () => true;
    const settings = { allowHosts: [server.origin], limits: { maxAttempts: 2 } };
    const options = { store: await newStore(), settings };
    const before = await open(options);
    const { id } = (await before.submit({ url: `${server.origin}/slow` })).scan;
    await before.close();

    const work = workOptions({ leaseMs: 600 });
    for (const start of [1, 2]) {
      const worker = workerProcess(options, work);
      await until(() => server.requests.length === start);
      const family = listDescendants(worker.pid).map(({ pid }) => pid);
      expect(family.length).toBeGreaterThan(1);
      await worker.kill();
      await until(() => !family.some((pid) => lives(pid)));
      expect(readdirSync(work.workDir!)).toEqual([]);
      const owner = { ...newOwner(0), pid: worker.pid };
      mkdirSync(join(work.workDir!, `${scratchPrefix(owner)}left`));
    }
    const kept = [`${scratchPrefix()}in_use`, 'not-ours-1-1-a'];
    for (const name of kept) mkdirSync(join(work.workDir!, name));

    const queue = await open(options);
    await queue.work(work);
    expect((await ended(queue, id)).error?.code).toBe('too-many-crashes');
    expect(await statuses(queue, id)).toEqual(['queued', 'running', 'running', 'failed']);
    expect(readdirSync(work.workDir!).sort()).toEqual(kept);
  });

  test('a call that was under way when the worker died still counts against the budget', async () => {
    const model = await modelServer(COMPATIBLE, (_, at) =>
      at === 0 ? 'hang' : { text: '{"findings":[]}' },
    );
    const path = writeFiles(temporaryFolder(), { 'main.go': 'package main\n\nfunc main() {}\n' });
    const settings: SettingsInput = {
      allowPaths: [path],
      workers: {
        // The cap has room for one call's worst case, and not for two.
        capped: {
          ...{ type: 'model', model: COMPATIBLE.model, baseUrl: model.url },
          ...{ price: { input: 0, output: 100 }, maxOutputTokens: 1000, maxCostUsd: 0.15 },
          env: { OPENAI_COMPATIBLE_API_KEY: 'TEAM_KEY' },
        },
      },
    };
    const options = { store: await newStore(), settings };
    const before = await open(options);
    const { id } = (await before.submit({ path, worker: 'capped' })).scan;
    await before.close();
    const work = workOptions({ leaseMs: 600, env: { TEAM_KEY: 'a-made-up-key' } });
    const worker = workerProcess(options, work);
    await until(() => model.received.length === 1);
    await worker.kill();

    const queue = await open(options);
    expect((await queue.get(id)).spending).toMatchObject({ calls: 1, costUsd: 0.1 });
    await queue.work({ ...work, leaseMs: 2000 });
    expect(await ended(queue, id)).toMatchObject({ verdict: 'incomplete', attempts: 2 });
    expect(model.received).toMatchObject([{ headers: { authorization: 'Bearer a-made-up-key' } }]);
    const { run, incompleteReasons, files } = await queue.report(id);
    expect(run.usage?.total).toMatchObject({ calls: 1, unmeasuredCalls: 1, costUsd: 0.1 });
    expect(incompleteReasons.join()).toContain('maxCostUsd leaves $0.05');
    expect(JSON.stringify([incompleteReasons, files, run.notices])).not.toMatch(/--\w/);
  });
});
