import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { findExecutable, run } from '@bug-hunter/subprocess';
import type { Environment } from '@bug-hunter/subprocess';
import { EMPTIED, foldersToKeep, reachablePath, reachableProgram } from './emptied-folders.js';
import { realRoot } from './folders.js';

/** What bubblewrap says when AppArmor gives it a namespace with no capability. */
const APPARMOR_SIGNS = /uid map: Permission denied|RTM_NEWADDR: Operation not permitted/;

/** Throws `sandbox-unavailable` unless a program can really be run in the sandbox. */
export async function assertSandbox(options: { root: string; env: Environment }): Promise<void> {
  const root = realRoot(options.root);
  const bwrap = findBubblewrap(root, options.env);
  const jail = sandboxArguments(root, root, {}, options.env);
  const probe = [bwrap, ...jail, reachableProgram(bwrap), '--version'];
  const { exitCode, outcome, stderr } = await run(probe, { cwd: root, env: {}, timeoutMs: 30_000 });
  if (exitCode === 0) return;
  const reason = stderr.toString().trim() || outcome;
  const cure = APPARMOR_SIGNS.test(reason)
    ? 'Allow user namespaces: on Ubuntu 24.04, load the AppArmor profile bwrap-userns-restrict from the package apparmor-profiles'
    : 'Allow user namespaces';
  throw unavailable(`bubblewrap cannot start here (${reason})`, cure);
}

/** The repository's own folders are passed over: it must not supply its own jailer. */
export function findBubblewrap(root: string, env: Environment): string {
  if (process.platform !== 'linux') throw unavailable('it needs Linux', 'Use a Linux machine');
  const found = findExecutable('bwrap', env, root);
  if (found !== undefined) return found;
  throw unavailable('bwrap is not on PATH', 'Install the bubblewrap package');
}

/** `env` goes in as arguments, so that it reaches the check and never bubblewrap itself. */
export function sandboxArguments(
  root: string,
  cwd: string,
  env: Environment,
  host: Environment,
): string[] {
  const scratch = { TMPDIR: '/tmp', TMP: '/tmp', TEMP: '/tmp', XDG_CACHE_HOME: '/tmp/.cache' };
  const PATH = env['PATH'] && reachablePath(env['PATH']);
  const git = join(root, '.git');
  return [
    ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    EMPTIED.filter(existsSync).flatMap((folder) => ['--tmpfs', folder]),
    foldersToKeep(host['PATH'] ?? '', root).flatMap((folder) => ['--ro-bind', folder, folder]),
    // A hook written to .git would later run outside the sandbox.
    ['--bind', root, root, '--ro-bind-try', git, git],
    Object.entries({ ...env, ...scratch, PATH }).flatMap(([name, value]) =>
      value === undefined ? [] : ['--setenv', name, value],
    ),
    ['--chdir', cwd, '--'],
  ].flat();
}

function unavailable(reason: string, cure: string): BugHunterError {
  const message = `The sandbox is unavailable, so no check was run: ${reason}.`;
  const hint = `${cure}, or leave out --sandbox if you trust the repository's code.`;
  return new BugHunterError('sandbox-unavailable', message, { hint });
}
