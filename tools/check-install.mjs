// Installs the command outside the checkout in each supported way, and scans a repository with it.
// The Git form installs the last commit; the tarball holds the working tree.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runNpm } from './commands.mjs';
import { startCommand } from './service-process.mjs';
import { root } from './workspace.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const repository = join(scratch, 'repository');
cpSync(join(root, 'evals/example-app'), repository, { recursive: true });
execFileSync('git', ['init', '--quiet'], { cwd: repository });
execFileSync('git', ['add', '.'], { cwd: repository });

/**
 * @param {string} project A folder whose `node_modules/.bin` has the command.
 * @param {number} threads
 * @returns {unknown[]} The findings.
 */
function scan(project, threads) {
  const home = mkdtempSync(join(scratch, 'state-'));
  const { error, status, stdout, stderr } = spawnSync(
    join(project, 'node_modules/.bin/bug-hunter'),
    ['scan', '--format', 'json', '--threads', String(threads)],
    {
      cwd: repository,
      env: { ...process.env, XDG_STATE_HOME: home, XDG_CACHE_HOME: home },
      encoding: 'utf8',
      shell: process.platform === 'win32',
    },
  );
  if (error) throw error;
  assert.equal(status, 1, `Expected a complete scan with findings in ${project}.\n${stderr}`);
  assert.notEqual(stdout, '', `The command in ${project} wrote no report.\n${stderr}`);
  return JSON.parse(stdout).findings;
}

/** @param {string} project @returns {Promise<unknown[]>} The findings of its HTTP service. */
async function scanByService(project) {
  const state = mkdtempSync(join(scratch, 'state-'));
  const server = await startCommand(
    ['serve', '--port', '0', '--allow-path', repository, '--state-dir', state],
    { script: join(project, 'node_modules/bug-hunter/dist/bug-hunter.js') },
  );
  const { id } = await server.scan({ path: repository });
  const { findings } = await server.json(`/v1/scans/${id}/report`);
  // Only the scorer's thread can say that these are not a suite.
  const scored = await server.send('/v1/benchmark/score', { manifest: '', labels: '', runs: '' });
  assert.equal(scored.status, 422);
  assert.equal(await server.stop(), 0, server.output.stderr);
  return findings;
}

runNpm(['pack', '--loglevel=warn', '--pack-destination', scratch]);
const tarball = readdirSync(scratch).find((file) => file.endsWith('.tgz'));
assert.ok(tarball, 'npm pack wrote no tarball.');

const expected = scan(root, 1);
assert.ok(expected.length > 0, 'The checkout finds nothing in the example app.');

const forms = {
  tarball: join(scratch, tarball),
  git: `git+${pathToFileURL(root).href.replace(/\/$/, '')}`,
};
for (const [form, source] of Object.entries(forms)) {
  const project = join(scratch, form);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
  runNpm(['install', '--prefer-offline', '--allow-git=root', source], { cwd: project });
  for (const threads of [1, 2]) assert.deepEqual(scan(project, threads), expected);
  assert.deepEqual(await scanByService(project), expected);
  console.log(
    `Installed from ${form}: the same ${expected.length} findings, inline, in threads and served.`,
  );
}
