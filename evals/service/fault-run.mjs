// Runs scans through real processes while they are killed, and checks what is left at the end.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { root } from '../../tools/workspace.mjs';
import { startDeployment } from './deployment.mjs';

/**
 * @typedef {import('./deployment.mjs').Deployment} Deployment
 * @typedef {import('./deployment.mjs').Victim} Victim
 * @typedef {{ url: string, folder: string, findings: unknown }} Repository
 * @typedef {{
 *   seed: number, scans: number, repositories: number, faults: Victim[],
 *   servers: number, workers: number, leaseMs: number, scratch: string,
 *   git: import('../../apps/http/test/servers.js').GitServer,
 *   postgres?: import('../../apps/http/test/servers.js').PostgresServer,
 *   say?: (line: string) => void,
 * }} Plan Without `postgres` it is one server with the embedded store.
 */

/** Few scans wait at a time, so that submissions go on while the faults strike. */
const MOST_OPEN = 12;
/** With no scan ending for this long, the rest are taken for lost. */
const STUCK_MS = 180_000;
const ENDS = ['completed', 'failed', 'cancelled'];

/** The same number in [0, 1) for the same seed and label. @param {number} seed @param {string} label */
function chance(seed, label) {
  return createHash('sha256').update(`${seed} ${label}`).digest().readUInt32BE() / 2 ** 32;
}

/** Each has another number of bugs, so a report of the wrong scan shows. @param {Plan} plan */
function addRepositories({ git, repositories, scratch }) {
  return Array.from({ length: repositories }, (_, at) => {
    const routes = Array.from(
      { length: at + 1 },
      (_, n) => `app.get('/${n}', (req) => require('child_process').exec('ls ' + req.query.d));\n`,
    );
    const source = `const app = require('express')();\n${routes.join('')}`;
    const { url, folder } = git.add(`app-${at}`, { 'app.js': source });
    const places = ['--out-dir', join(scratch, 'out'), '--state-dir', join(scratch, 'cli')];
    const args = [join(root, 'apps/cli/bin/bug-hunter.js'), 'scan', '--format', 'json', ...places];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder });
    if (status !== 1) throw new Error(`The CLI gave exit code ${status}. ${stderr}`);
    return { url, folder, findings: JSON.parse(String(stdout)).findings };
  });
}

/** @param {Deployment} deployment @returns {Promise<{ id: string, status: string }[]>} */
async function listAll(deployment) {
  const scans = [];
  for (let cursor = ''; ;) {
    const page = JSON.parse(await deployment.ask(`/v1/scans?limit=200${cursor}`));
    scans.push(...page.scans);
    if (page.nextCursor === undefined) return scans;
    cursor = `&cursor=${page.nextCursor}`;
  }
}

/** @param {Deployment} deployment @param {string} id @param {Repository} repository */
async function inspect(deployment, id, repository) {
  const scan = JSON.parse(await deployment.ask(`/v1/scans/${id}`));
  const { attempts, status, error } = scan;
  if (status !== 'completed') return { attempts, problem: `is ${status}: ${error?.message}` };
  const stream = await deployment.ask(`/v1/scans/${id}/events`);
  const events = [...stream.matchAll(/^data: (.*)$/gm)].map(([, json = '']) => JSON.parse(json));
  const ends = events.filter((event) => ENDS.includes(event.status)).length;
  const { findings } = JSON.parse(await deployment.ask(`/v1/scans/${id}/report?format=json`));
  const problem =
    (ends !== 1 && `ended ${ends} times`) ||
    (events.some((event, at) => event.id !== at + 1) && 'has a gap in its events') ||
    (!isDeepStrictEqual(findings, repository.findings) && "lacks the CLI's findings");
  return { attempts, problem };
}

/** @param {Plan} plan @param {Deployment} deployment @param {Repository[]} repositories */
async function drive({ seed, scans, faults, say }, deployment, repositories) {
  /** @type {Map<string, Repository>} */
  const accepted = new Map();
  let [ended, endedAt] = [0, Date.now()];
  const going = () => ended < scans && Date.now() - endedAt < STUCK_MS;
  let struck = 0;

  const submit = async () => {
    for (let at = 0; at < scans && going(); at++) {
      while (at - ended >= MOST_OPEN && going()) await sleep(100);
      const which = Math.floor(chance(seed, `scan ${at}`) * repositories.length);
      const repository = /** @type {Repository} */ (repositories[which]);
      const request = at % 4 === 3 ? { path: repository.folder } : { url: repository.url };
      const { id } = JSON.parse(await deployment.ask('/v1/scans', request, `scan-${at}`));
      accepted.set(id, repository);
    }
  };
  const watch = async () => {
    for (; going(); await sleep(500)) {
      const now = (await listAll(deployment)).filter(({ status }) => ENDS.includes(status)).length;
      if (now > ended) [ended, endedAt] = [now, Date.now()];
    }
  };
  const strike = async () => {
    for (const [at, victim] of faults.entries()) {
      const due = Math.floor(((at + chance(seed, `due ${at}`)) / (faults.length + 1)) * scans);
      while (going() && (ended < due || !deployment.busy())) await sleep(20);
      if (!going()) return;
      say?.(`${ended} of ${scans} ended: kill -9 on a ${victim}`);
      await deployment.kill(victim, chance(seed, `victim ${at}`));
      struck += 1;
    }
  };
  await Promise.all([submit(), watch(), strike()]);
  return { accepted, struck };
}

/** `problems` is empty when every accepted scan ended once, with the CLI's findings. @param {Plan} plan */
export async function faultRun(plan) {
  const repositories = addRepositories(plan);
  const [settings, workDir] = [join(plan.scratch, 'settings.json'), join(plan.scratch, 'work')];
  const allowPaths = repositories.map(({ folder }) => dirname(folder));
  // One scan may be struck by every fault, and that is not the scan's doing.
  const limits = { maxAttempts: Math.min(100, plan.faults.length + 3), niceness: 0 };
  writeFileSync(settings, JSON.stringify({ allowPaths, allowHosts: [plan.git.origin], limits }));
  mkdirSync(workDir);
  const startedAt = Date.now();
  const deployment = await startDeployment(plan, ['--settings', settings, '--work-dir', workDir]);
  try {
    const { accepted, struck } = await drive(plan, deployment, repositories);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    const stored = (await listAll(deployment)).length;
    const problems = [];
    let restarted = 0;
    for (const [id, repository] of accepted) {
      const { attempts, problem } = await inspect(deployment, id, repository);
      if (attempts > 1) restarted += 1;
      if (problem) problems.push(`Scan ${id} ${problem}.`);
    }
    if (stored !== plan.scans || accepted.size !== plan.scans) {
      problems.push(`Of ${plan.scans} scans, ${accepted.size} were accepted and ${stored} stored.`);
    }
    const exits = await deployment.stop('SIGTERM');
    if (exits.some((code) => code !== 0)) problems.push(`SIGTERM gave exit codes ${exits}.`);
    problems.push(...readdirSync(workDir).map((name) => `The folder ${name} was left.`));
    const figures = { accepted: accepted.size, kills: struck, restarted, seconds };
    return { ...figures, repeatedRequests: deployment.repeats(), problems };
  } finally {
    await deployment.stop('SIGKILL');
  }
}
