import { BugHunterError } from '@bug-hunter/contracts';
import type { Git } from './git.js';

async function findCommit(git: Git, ref: string): Promise<string | undefined> {
  if (/^$|^-|\0/.test(ref)) return undefined;
  const { exitCode, stdout } = await git.attempt([
    'rev-parse',
    '--verify',
    '--quiet',
    `${ref}^{commit}`,
  ]);
  const id = stdout.toString().trim();
  return exitCode === 0 && /^[\da-f]+$/.test(id) ? id : undefined;
}

async function isShallow(git: Git): Promise<boolean> {
  const { stdout } = await git.output(['rev-parse', '--is-shallow-repository']);
  return stdout.startsWith('true');
}

/** What `git fetch origin` must be told, so that `ref` exists afterwards. */
function refspecOf(ref: string): string {
  const branch = ref.replace(/^origin\//, '');
  if (!/^(?!HEAD$)\w[\w./-]*$/.test(branch)) return '';
  if (/^[\da-f]{40,64}$/.test(ref)) return ` ${ref}`;
  return branch === ref ? ` ${ref}:${ref}` : ` ${branch}:refs/remotes/${ref}`;
}

/** The id of the commit that `ref` names. The error names the cure. */
export async function requireCommit(git: Git, ref: string): Promise<string> {
  const id = await findCommit(git, ref);
  if (id !== undefined) return id;
  const refspec = refspecOf(ref);
  let hint = `Check the name. If it is only on the remote, run: git fetch origin${refspec}`;
  if (await isShallow(git)) {
    hint = `This clone is shallow. Run: git fetch --unshallow origin${refspec}`;
  } else if (refspec !== '' && (await findCommit(git, `refs/remotes/origin/${ref}`))) {
    hint = `Name origin/${ref}, which this clone has.`;
  } else if ((await findCommit(git, 'HEAD')) === undefined) {
    hint = 'A new repository has no commit yet. Make one first.';
  }
  const message = `${JSON.stringify(ref)} is not a commit of this repository.`;
  throw new BugHunterError('unknown-commit', message, { hint });
}

/** The commit at which HEAD left `ref`. */
export async function mergeBase(git: Git, ref: string): Promise<string> {
  const ends = [await requireCommit(git, ref), await requireCommit(git, 'HEAD')];
  const { exitCode, stdout } = await git.attempt(['merge-base', ...ends]);
  if (exitCode === 0) return stdout.toString().trim();
  const hint = (await isShallow(git))
    ? 'This clone is shallow. Run: git fetch --unshallow origin'
    : 'Name a branch or commit that this one started from.';
  const message = `HEAD and ${JSON.stringify(ref)} have no commit in common in this clone.`;
  throw new BugHunterError('no-merge-base', message, { hint });
}
