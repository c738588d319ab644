// Usage: node evals/service/benchmark.mjs [--stored N] [--samples N] [--store NAME] [FOLDER...]
// Measures status latency idle and during scans of the first folder, and what a scan of each costs.
import { availableParallelism, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../../tools/workspace.mjs';
import { fill, scanCost, statusLatency } from './measures.mjs';
import { eachSetUp } from './set-ups.mjs';

const MOST_SLOWDOWN = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    stored: { type: 'string', default: '10000' },
    samples: { type: 'string', default: '2000' },
    store: { type: 'string' },
  },
});
const [stored, samples] = [Number(values.stored), Number(values.samples)];
if (!(stored >= 1 && samples >= 1)) throw new Error('--stored and --samples take numbers from 1.');
const [path = join(root, 'evals/example-app'), ...others] = positionals.map((one) => resolve(one));
const folders = [path, ...others];
const slots = availableParallelism();
let costsMeasured = false;

console.log(`${slots} cores, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}`);
await eachSetUp(values.store, async ({ name, store, start }) => {
  const ids = await fill(store, path, stored);
  const allowed = folders.flatMap((folder) => ['--allow-path', folder]);
  const { server, runner } = await start(allowed, slots);
  if (!costsMeasured) {
    const costs = [];
    for (const folder of folders) costs.push(await scanCost(server, runner, folder));
    console.table(costs.map((cost) => ({ ...cost, cpuSeconds: +cost.cpuSeconds.toFixed(1) })));
    costsMeasured = true;
  }
  const { idle, busy } = await statusLatency(server, { ids, samples, path, slots });
  const times = `${idle.toFixed(2)} ms idle, ${busy.toFixed(2)} ms during ${slots} scans`;
  console.log(`${name}, ${stored} stored: p95 ${times}: ${(busy / idle).toFixed(2)} times`);
  if (busy > MOST_SLOWDOWN * idle) process.exitCode = 1;
});
