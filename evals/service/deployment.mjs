// The servers and workers of a fault run, each of which is replaced once it has been killed.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCommand } from '../../tools/service-process.mjs';

/**
 * @typedef {'worker' | 'server' | 'database'} Victim
 * @typedef {Awaited<ReturnType<typeof startDeployment>>} Deployment
 * @typedef {import('../../tools/service-process.mjs').Started} Started
 */

const TOKEN = 'the-token-of-a-fault-run';
const GIVE_UP_MS = 120_000;

/** Whether the last that it logged of any scan is a start. @param {Started} runner */
function isScanning({ output }) {
  return output.stderr.match(/"event":"scan-\w+"/g)?.at(-1) === '"event":"scan-started"';
}

/** @param {import('./fault-run.mjs').Plan} plan @param {string[]} flags */
export async function startDeployment(plan, flags) {
  const { postgres, leaseMs, scratch } = plan;
  const env = { PATH: process.env.PATH, BUG_HUNTER_TOKEN: TOKEN };
  const store = postgres
    ? ['--database', await postgres.createDatabase(), '--lease-ms', String(leaseMs)]
    : ['--state-dir', join(scratch, 'state'), '--concurrency', String(plan.workers)];
  const start = {
    server: () => startCommand(['serve', '--port', '0', ...store, ...flags], { env }),
    worker: () => startCommand(['worker', ...store, ...flags], { env }),
  };
  const [servers, workers] = await Promise.all([
    Promise.all(Array.from({ length: postgres ? plan.servers : 1 }, start.server)),
    Promise.all(Array.from({ length: postgres ? plan.workers : 0 }, start.worker)),
  ]);
  let [turn, repeats] = [0, 0];

  return {
    busy: () => (postgres ? workers : servers).some(isScanning),
    repeats: () => repeats,
    /**
     * As a careful client does: after a broken connection or a 503, the next server gets the request.
     * @param {string} path @param {object} [body] @param {string} [key]
     */
    async ask(path, body, key = '') {
      const headers = { Authorization: `Bearer ${TOKEN}`, 'Content-Type': 'application/json' };
      const post = { method: 'POST', headers: { ...headers, 'Idempotency-Key': key } };
      const init = body ? { ...post, body: JSON.stringify(body) } : { headers };
      for (const from = Date.now(); Date.now() - from < GIVE_UP_MS; await sleep(100)) {
        const { status, text } = await fetch(servers[turn++ % servers.length]?.url + path, init)
          .then(async (reply) => ({ status: reply.status, text: await reply.text() }))
          .catch(() => ({ status: 503, text: '' }));
        if (status < 300) return text;
        if (status !== 503) throw new Error(`${path} gave ${status}: ${text}`);
        repeats += 1;
      }
      throw new Error(`No server answers ${path}.`);
    },
    /** @param {Victim} victim @param {number} chance In [0, 1): picks the process or the outage. */
    async kill(victim, chance) {
      if (victim === 'database') {
        await postgres?.kill();
        // Some outages are longer than a lease, and some shorter.
        await sleep(chance * 2 * leaseMs);
        return postgres?.start();
      }
      const group = victim === 'worker' ? workers : servers;
      const choice = group.some(isScanning) ? group.filter(isScanning) : group;
      const one = /** @type {Started} */ (choice[Math.floor(chance * choice.length)]);
      await one.stop('SIGKILL');
      group[group.indexOf(one)] = await start[victim]();
    },
    /** @param {NodeJS.Signals} signal */
    stop: (signal) => Promise.all([...servers, ...workers].map((one) => one.stop(signal))),
  };
}
