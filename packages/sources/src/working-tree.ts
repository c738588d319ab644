import { BugHunterError, compareText } from '@bug-hunter/contracts/internal';
import { Disk } from './disk.js';
import { fromRaw, isWithin, nameEntries, toRaw } from './file-names.js';
import type { Git } from './git.js';
import { listIndex } from './git-listing.js';
import { listImported } from './imported-files.js';
import { PROJECT_FILES } from './locate.js';
import type { Place } from './locate.js';
import type { OpenedSnapshot } from './open-snapshot.js';
import { notListed } from './read-limits.js';
import { walk } from './walk.js';
import type { Listing } from './walk.js';

export async function openWorkingTree(
  { root, targets, loose }: Place,
  git: Git | undefined,
  signal?: AbortSignal,
): Promise<OpenedSnapshot> {
  const disk = new Disk(root);
  const listing: Listing = { found: new Map(), unlisted: [], notices: [] };
  const sparse: string[] = [];
  if (loose) {
    for (const raw of PROJECT_FILES) {
      const kind = disk.kindOf(raw);
      if (kind === 'file' || kind === 'symlink') listing.found.set(raw, { raw, kind });
    }
  } else if (git === undefined || !(await listWithGit(disk, git, listing, sparse))) {
    await walk(disk, '', listing, signal);
  }
  // Naming an ignored file or folder is a request to scan it.
  for (const raw of targets.map(toRaw)) {
    if (raw === '.' || listing.found.has(raw) || /(^|\/)\.git(\/|$)/.test(raw)) continue;
    if (disk.kindOf(raw) !== 'folder') listing.found.set(raw, { raw, kind: 'file' });
    else if (!holdsEntry(listing, raw)) await walk(disk, `${raw}/`, listing, signal);
  }
  if (loose) {
    await listImported(disk, listing, signal);
    listing.notices.push(
      'These paths are in no project, so only they and their relative imports were read. To follow their callers too, scan the folder that holds them.',
    );
  }

  const { entries, byPath } = nameEntries(listing.found.values());
  const isListed = (raw: string): boolean => listing.found.has(raw);
  return {
    root,
    entries,
    targets,
    notices: listing.notices,
    unlisted: [...new Set(listing.unlisted)].map(fromRaw).sort(compareText),
    sparse,
    omitsIgnored: !loose,
    linkAt: (path) => disk.linkAt(byPath.get(path)?.raw ?? toRaw(path)),
    read(path) {
      const entry = byPath.get(path);
      return entry ? disk.read(entry.raw, isListed) : notListed();
    },
    hash(path) {
      const entry = byPath.get(path);
      return entry ? disk.hash(entry.raw, isListed) : notListed();
    },
  };
}

function holdsEntry(listing: Listing, folder: string): boolean {
  for (const raw of listing.found.keys()) if (isWithin(raw, folder)) return true;
  return false;
}

/** False when Git is absent or cannot read the repository. */
async function listWithGit(
  disk: Disk,
  git: Git,
  listing: Listing,
  lacking: string[],
): Promise<boolean> {
  const answers = await Promise.all([
    listIndex(git),
    git.output(['ls-files', '-z', '--others', '--exclude-standard']),
  ]).catch((error: unknown) => {
    if (!BugHunterError.is(error)) throw error;
    listing.notices.push(`Files were listed without Git, by .gitignore alone. ${error.message}`);
  });
  if (!answers) return false;
  const [tracked, untracked] = answers;

  const add = (raw: string, repository: boolean): boolean => {
    const kind = repository ? 'submodule' : disk.kindOf(raw);
    if (kind === 'absent' || kind === 'folder') return false;
    listing.found.set(raw, { raw, kind });
    return true;
  };
  for (const { raw, kind, sparse } of tracked) {
    if (!add(raw, kind === 'submodule') && sparse) lacking.push(fromRaw(raw));
  }
  const absent = lacking.length;
  // Git ends the name of a nested repository with a slash.
  for (const name of untracked.stdout.split('\0')) {
    if (name !== '') add(name.replace(/\/$/, ''), name.endsWith('/'));
  }
  // Git tells of these only in a warning, so it runs in the C locale.
  for (const [, folder = ''] of untracked.stderr.matchAll(
    /could not open directory '(.*?)\/?': /g,
  )) {
    listing.unlisted.push(folder);
  }
  if (absent > 0) {
    const files = absent === 1 ? '1 tracked file' : `${absent} tracked files`;
    listing.notices.push(`This sparse checkout lacks ${files}, which the scan cannot cover.`);
  }
  return true;
}
