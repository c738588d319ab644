// Usage: node evals/service/faults.mjs [--seed N] [--scans N] [--store lmdb|postgres]
// Kills workers, servers and the database during scans. The seed picks repositories and victims.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { faultRun } from './fault-run.mjs';
import { startGitServer, startPostgres } from './servers.mjs';
import { scratch } from './set-ups.mjs';

/** @type {Record<string, import('./deployment.mjs').Victim[]>} */
const FAULTS = {
  postgres: ['worker', 'server', 'worker', 'database'],
  lmdb: ['server', 'server'],
};
const ROUNDS = 4;

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    scans: { type: 'string', default: '200' },
    store: { type: 'string' },
  },
});
const [seed, scans] = [Number(values.seed), Number(values.scans)];
if (!Number.isInteger(seed) || !Number.isInteger(scans) || scans < 1) {
  throw new Error('--seed takes a whole number, and --scans one from 1.');
}
const stores = Object.entries(FAULTS).filter(([name]) => name === (values.store ?? name));
if (stores.length === 0) throw new Error('--store takes lmdb or postgres.');

for (const [name, round] of stores) {
  const git = await startGitServer();
  const postgres = name === 'postgres' ? await startPostgres({ fsync: true }) : undefined;
  try {
    const { problems, ...figures } = await faultRun({
      ...{ seed, scans, git, postgres, repositories: 4, servers: 2, workers: 3, leaseMs: 5000 },
      faults: Array.from({ length: ROUNDS }, () => round).flat(),
      scratch: mkdtempSync(join(scratch, 'faults-')),
      say: (line) => console.error(line),
    });
    if (figures.restarted === 0) problems.push('No fault struck a running scan.');
    console.log(JSON.stringify({ store: name, seed, ...figures, problems }, null, 2));
    if (problems.length > 0) process.exitCode = 1;
  } finally {
    await git.close();
    await postgres?.stop();
  }
}
