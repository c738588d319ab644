// Usage: npm run check:release
// Dry runs of `nx release`, which change nothing and ask no registry.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { listPackages, readManifest, root } from './workspace.mjs';

const SCORER = 'packages/benchmark';
const nx = join(root, 'node_modules/nx');

/** @param {string} filter @returns {string[]} The folders that would get a new version. */
function released(filter) {
  const command = join(nx, /** @type {{ nx: string }} */ (readManifest(nx).bin).nx);
  const flags = [filter, '--dry-run', '--skip-publish', '--first-release'];
  const args = [command, 'release', 'patch', ...flags];
  const result = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const output = result.stdout + result.stderr;
  assert.equal(result.status, 0, output);
  const updates = stripVTControlCharacters(output).matchAll(/^UPDATE (\S+)\/package\.json/gm);
  return [...updates].map(([, folder = '']) => folder).sort();
}

const others = listPackages()
  .map(({ folder }) => folder)
  .filter((folder) => folder !== SCORER);
assert.deepEqual(released('--groups=scorer'), [SCORER], 'The scorer is not released alone.');
assert.deepEqual(released('--groups=product'), others, 'The product is not all but the scorer.');
console.log(`nx release would version ${others.length} packages, and the scorer apart from them.`);
