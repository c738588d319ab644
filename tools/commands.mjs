import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { root } from './workspace.mjs';

// This file runs before the first install, so it may import only Node's own modules.

/** @typedef {import('node:child_process').SpawnSyncOptions} Options */

/**
 * Runs a Node script in the workspace root, and gives its exit code as a shell would.
 * @param {string[]} args @param {Options} [options] @returns {number}
 */
export function runNode(args, options) {
  const { error, status, signal } = spawnSync(process.execPath, args, {
    cwd: root,
    stdio: 'inherit',
    ...options,
  });
  if (error) throw error;
  return status ?? 128 + (signal ? constants.signals[signal] : 0);
}

/** Ends this process when the script fails. @param {string[]} args @param {Options} [options] */
export function runNodeOrExit(args, options) {
  const status = runNode(args, options);
  if (status !== 0) process.exit(status);
}

/**
 * Runs the npm that started this script; no shell is needed, on Windows either. Its output goes
 * to stderr, so that stdout holds only a report.
 * @param {string[]} args @param {Options} [options]
 */
export function runNpm(args, options) {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('Start this script with npm, as in `npm start` or `npm test`.');
  // `npm install -g` passes these to `prepare`, and they would send our install elsewhere.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), npm_config_location: 'project' };
  runNodeOrExit([npm, ...args, '--no-audit', '--no-fund'], {
    env,
    stdio: ['ignore', 2, 2],
    ...options,
  });
}

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function lockedPackages(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

/** Installs the locked dependencies, unless `node_modules` already holds them. */
export function ensureInstalled() {
  const installed = lockedPackages(join(root, 'node_modules/.package-lock.json'));
  const current = Object.entries(lockedPackages(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      !path.includes('node_modules/') ||
      (installed[path] ? installed[path].version === version : optional),
  );
  if (current) return;
  console.error('Installing dependencies...');
  const command = Object.keys(installed).length === 0 ? ['ci'] : ['install', '--no-save'];
  runNpm([...command, '--ignore-scripts', '--include=dev', '--install-links=false']);
}
