import type { Environment } from '@bug-hunter/subprocess';
import { Git } from './git.js';
import { locate } from './locate.js';

/** The commit that `root` has checked out. There is none without Git, or before the first commit. */
export async function headCommit(
  root: string,
  env: Environment = {},
  signal?: AbortSignal,
): Promise<string | undefined> {
  const place = locate(root, [], true);
  if (!place.hasGit) return undefined;
  const git = new Git(place.root, env, signal);
  const { exitCode, stdout } = await git.attempt(['rev-parse', '--verify', '--quiet', 'HEAD']);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

/** The latest commit that has changed a file, as far back as the clone goes. */
export async function lastCommitOf(
  root: string,
  path: string,
  env: Environment = {},
  signal?: AbortSignal,
): Promise<string | undefined> {
  const head = await headCommit(root, env, signal);
  if (head === undefined) return undefined;
  const git = new Git(root, env, signal);
  const { stdout } = await git.attempt(['rev-list', '--max-count=1', head, '--', path]);
  return stdout.toString().trim() || undefined;
}
