import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { BugHunterError, compareText, unlessThrown } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';

export interface Place {
  root: string;
  hasGit: boolean;
  targets: string[];
  /** The root merely holds the targets, as a home or downloads folder does: it is no project. */
  loose: boolean;
}

export const PROJECT_FILES: readonly string[] = [
  'package.json',
  'bug-hunter.config.json',
  'pyproject.toml',
  'setup.py',
  'manage.py',
  'go.mod',
  'Cargo.toml',
];

/** The root comes from the file system, because a repository's own config can move Git's idea of it. */
export function locate(
  cwd: string,
  paths: readonly string[],
  mustExist: boolean,
  home?: string,
  confineTo?: string,
): Place {
  const bound = confineTo === undefined ? undefined : realPath(resolve(cwd, confineTo));
  const allows = (real: string): boolean => bound === undefined || contains(bound, real);
  const given = paths.length === 0 ? ['.'] : paths;
  const located = given.map((path) => {
    // First, so that the error does not tell which files exist outside.
    if (!allows(realPath(resolve(cwd, path)))) throw outsideFolder(path, bound);
    const real = realTarget(cwd, path, mustExist);
    if (!allows(real)) throw outsideFolder(path, bound);
    const folder = statSync(real, { throwIfNoEntry: false })?.isDirectory() ? real : dirname(real);
    const above = findGitRoot(folder);
    return {
      path,
      real,
      folder,
      gitRoot: above !== undefined && allows(above) ? above : undefined,
    };
  });
  const gitRoot = located[0]?.gitRoot;
  const stranger = located.find((target) => target.gitRoot !== gitRoot);
  if (stranger) throw differentRoots(given[0] ?? '.', stranger.path);
  const root =
    gitRoot ??
    bound ??
    plainRoot(
      cwd,
      located.map(({ folder }) => folder),
    );
  const targets = located.map(({ real }) => relative(root, real).split(sep).join('/') || '.');
  const hasGit = gitRoot !== undefined;
  // A package.json in the home folder is most often left by a stray `npm install`.
  const isHome = home !== undefined && realPath(resolve(home)) === root;
  const loose =
    !hasGit && bound === undefined && !targets.includes('.') && (isHome || !isProject(root));
  return { root, hasGit, loose, targets: [...new Set(targets)].sort(compareText) };
}

function realTarget(cwd: string, path: string, mustExist: boolean): string {
  const spellings = [path, path.replaceAll('\\', '/')].map((text) => respell(resolve(cwd, text)));
  const found = spellings.find((spelling) => existsSync(spelling));
  if (path === '' || (found === undefined && mustExist)) {
    throw new BugHunterError('path-not-found', `Cannot find ${JSON.stringify(path)}.`, {
      hint: `Give a file or folder that exists and that you may read. Relative paths start from ${cwd}.`,
    });
  }
  const absolute = found ?? resolve(cwd, path);
  const real = realPath(absolute);
  for (let above = absolute; above !== dirname(above);) {
    above = dirname(above);
    if (!isGitRoot(above)) continue;
    if (contains(realPath(above), real)) break;
    throw new BugHunterError('outside-repository', `${path} leads outside its repository.`, {
      hint: `To scan what the link points to, name ${real}.`,
    });
  }
  return real;
}

function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** A keyboard types é as one character where a file name may hold it as two. */
function respell(path: string): string {
  if (existsSync(path) || dirname(path) === path) return path;
  const parent = respell(dirname(path));
  const name = basename(path);
  const names = unlessThrown(() => readdirSync(parent));
  if (names === undefined) return path;
  return join(parent, names.find((other) => other.normalize() === name.normalize()) ?? name);
}

function isGitRoot(folder: string): boolean {
  const marker = join(folder, '.git');
  return unlessThrown(() => statSync(marker).isFile()) || existsSync(join(marker, 'HEAD'));
}

function findGitRoot(folder: string): string | undefined {
  if (isGitRoot(folder)) return folder;
  return dirname(folder) === folder ? undefined : findGitRoot(dirname(folder));
}

/** The folder that holds all targets, or the current one when it is a project around them. */
function plainRoot(cwd: string, folders: readonly string[]): string {
  let root = folders[0] ?? cwd;
  for (const folder of folders) {
    const start = root;
    while (!contains(root, folder)) {
      root = dirname(root);
      if (root === dirname(root)) throw differentRoots(start, folder);
    }
  }
  const here = realPath(resolve(cwd));
  return isProject(here) && contains(here, root) ? here : root;
}

function isProject(folder: string): boolean {
  return PROJECT_FILES.some((name) => existsSync(join(folder, name)));
}

function outsideFolder(path: string, folder: string | undefined): BugHunterError {
  return new BugHunterError('outside-folder', `${path} lies outside ${folder}.`, {
    hint: 'Name a path inside that folder.',
  });
}

function differentRoots(first: string, second: string): BugHunterError {
  return new BugHunterError(
    'outside-repository',
    `${first} and ${second} are not in one repository.`,
    {
      hint: 'Scan them one at a time.',
    },
  );
}
