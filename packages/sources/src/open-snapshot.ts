import { BugHunterError, type Snapshot } from '@bug-hunter/contracts';
import type { Environment } from '@bug-hunter/subprocess';
import { mergeBase, requireCommit } from './commits.js';
import { Git } from './git.js';
import { openGitView } from './git-snapshot.js';
import { locate } from './locate.js';
import { openWorkingTree } from './working-tree.js';

/** `mergeBase` is the last commit that HEAD shares with that ref. */
export type SnapshotView = 'working-tree' | 'index' | { commit: string } | { mergeBase: string };

export interface SnapshotOptions {
  /** What relative `paths` start from. */
  cwd: string;
  /** The user's path arguments: files or folders of one repository. The default is `cwd`. */
  paths?: readonly string[];
  /** No file outside this folder is read. Inside a larger repository, it becomes the root. */
  confineTo?: string;
  /** The default is the working tree. */
  view?: SnapshotView;
  /** The user's environment. It locates Git and the user's own ignore file. */
  env?: Environment;
  signal?: AbortSignal;
}

export interface OpenedSnapshot extends Snapshot {
  /** The path arguments, relative to the root and sorted; `.` is the whole repository. */
  readonly targets: readonly string[];
  /** What the user should know, such as files that a sparse checkout lacks. */
  readonly notices: readonly string[];
  /** Folders whose entries could not be listed. */
  readonly unlisted: readonly string[];
  /** Tracked files that a sparse checkout lacks: they are neither listed nor deleted. */
  readonly sparse?: readonly string[];
  /** The disk may hold files that are not listed, because Git ignores them. */
  readonly omitsIgnored?: boolean;
  /** What the link at this path says. It is not followed. */
  linkAt?(path: string): string | undefined;
  /** The id of the commit, in a view of one. */
  readonly commit?: string;
}

/** Finds the repository that holds `paths`, and lists one view of it. */
export async function openSnapshot(options: SnapshotOptions): Promise<OpenedSnapshot> {
  const { cwd, paths = [], view = 'working-tree', env = {}, signal } = options;
  signal?.throwIfAborted();
  const home = env['HOME'] ?? env['USERPROFILE'];
  const place = locate(cwd, paths, view === 'working-tree', home, options.confineTo);
  const git = place.hasGit ? new Git(place.root, env, signal) : undefined;
  if (view === 'working-tree') return openWorkingTree(place, git, signal);
  if (git === undefined) {
    throw new BugHunterError('not-a-repository', `${place.root} is not in a Git repository.`, {
      hint: 'Staged files and commits need Git. Scan the folder as it is, or run `git init`.',
    });
  }
  if (view === 'index') return openGitView(place, git, 'the Git index');
  return 'commit' in view
    ? openGitView(place, git, view.commit, await requireCommit(git, view.commit))
    : openGitView(place, git, view.mergeBase, await mergeBase(git, view.mergeBase));
}
