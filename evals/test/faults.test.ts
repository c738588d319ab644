/* eslint-disable @nx/enforce-module-boundaries -- test helpers are no part of a package's exports */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasPostgres, startGitServer, startPostgres } from '../../apps/http/test/servers.js';
import { faultRun, type Plan } from '../service/fault-run.mjs';

async function smallRun(plan: Pick<Plan, 'scans' | 'faults' | 'postgres'>): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-faults-')));
  const git = await startGitServer();
  onTestFinished(async () => {
    await git.close();
    await plan.postgres?.stop();
    rmSync(scratch, { recursive: true, force: true });
  });
  const size = { seed: 1, repositories: 1, servers: 1, workers: 1, leaseMs: 1000 };
  const result = await faultRun({ ...size, ...plan, scratch, git });
  expect(result).toMatchObject({ accepted: plan.scans, problems: [] });
  expect(result.restarted).toBeGreaterThan(0);
}

test('every scan of an embedded store ends once after kill -9', async () => {
  await smallRun({ scans: 2, faults: ['server'] });
});

test.skipIf(!hasPostgres)('so does every scan of a fleet (needs PostgreSQL)', async () => {
  const faults: Plan['faults'] = ['worker', 'database', 'server'];
  await smallRun({ scans: 3, faults, postgres: await startPostgres() });
});
