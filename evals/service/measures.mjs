import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { openScanQueue } from '@bug-hunter/scan-queue';
import { listDescendants } from '@bug-hunter/subprocess/internal';

/** @typedef {import('../../tools/service-process.mjs').Started} Started */

const WRITERS = 4;
const PAUSE_MS = 5;
const WARM_UP = 2000;
const TICKS_PER_SECOND = 100;

/**
 * Stores scans that were cancelled, which is the quick way to an ended one.
 * @param {import('@bug-hunter/scan-queue').QueueOptions['store']} store
 * @param {string} path @param {number} count
 */
export async function fill(store, path, count) {
  const queue = await openScanQueue({ store, settings: { allowPaths: [path] } });
  /** @type {string[]} */
  const ids = [];
  let left = count;
  const write = async () => {
    while (left-- > 0) ids.push((await queue.cancel((await queue.submit({ path })).scan.id)).id);
  };
  await Promise.all(Array.from({ length: WRITERS }, write)).finally(() => queue.close());
  return ids;
}

/** @param {Started} server @param {string[]} ids @param {number} samples */
async function p95(server, ids, samples) {
  const times = [];
  for (let at = 0; at < samples; at += 1) {
    await pause(PAUSE_MS);
    const started = performance.now();
    await server.json(`/v1/scans/${ids[(at * 7919) % ids.length]}`);
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[Math.ceil(samples * 0.95) - 1] ?? NaN;
}

/**
 * The p95 of `GET /v1/scans/{id}`, idle and then with every slot scanning `path`.
 * @param {Started} server
 * @param {{ ids: string[], samples: number, path: string, slots: number }} plan
 */
export async function statusLatency(server, { ids, samples, path, slots }) {
  for (let at = 0; at < WARM_UP; at += 1) await server.json(`/v1/scans/${ids[at % ids.length]}`);
  const idle = await p95(server, ids, samples);

  /** @param {string} status @returns {Promise<{ id: string }[]>} */
  const those = async (status) => (await server.json(`/v1/scans?status=${status}&limit=200`)).scans;
  const backlog = Math.min(200, slots * Math.ceil(2 + samples / 50));
  for (let at = 0; at < backlog; at += 1) await server.json('/v1/scans', { path });
  while ((await those('running')).length < slots) await pause(20);
  const busy = await p95(server, ids, samples);
  const waiting = await those('queued');
  assert.ok(waiting.length > 0, 'The scans ran out before the samples. Name a larger folder.');
  assert.deepEqual(await those('failed'), []);
  for (const { id } of [...waiting, ...(await those('running'))]) {
    await server.send(`/v1/scans/${id}/cancel`, {});
  }
  return { idle, busy };
}

/** Of the children that it has waited for. Linux only. @param {number} pid */
function childCpuSeconds(pid) {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

/** One scan alone. @param {Started} server @param {Started} runner @param {string} path */
export async function scanCost(server, runner, path) {
  const pid = runner.child.pid ?? 0;
  const before = childCpuSeconds(pid);
  let peak = 0;
  const watch = setInterval(() => {
    const bytes = listDescendants(pid).reduce((sum, one) => sum + one.residentBytes, 0);
    peak = Math.max(peak, bytes);
  }, 100);
  const scan = await server.scan({ path }).finally(() => clearInterval(watch));
  assert.equal(scan.status, 'completed', JSON.stringify(scan.error));
  const report = await server.json(`/v1/scans/${scan.id}/report`);
  return {
    folder: basename(path),
    lines: Number(report.summary.lines.analysed),
    seconds: (Date.parse(scan.endedAt) - Date.parse(scan.startedAt)) / 1000,
    cpuSeconds: childCpuSeconds(pid) - before,
    peakMb: Math.round(peak / 2 ** 20),
    reportKb: Math.round(gzipSync(JSON.stringify(report)).length / 1024),
  };
}
