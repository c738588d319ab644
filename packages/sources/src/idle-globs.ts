import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { compileGlob } from './globs.js';

/** The files that a glob is tried on, and where the user stands. */
export interface GlobSetting {
  root: string;
  /** The current folder, from the root. */
  here: string;
  paths: readonly string[];
}

const shown = (glob: string): string => `"${glob.slice(0, 120)}"`;

export function matchesAny(glob: string, paths: readonly string[]): boolean {
  try {
    return paths.some(compileGlob(glob).matches);
  } catch (error) {
    if (BugHunterError.is(error)) return false;
    throw error;
  }
}

/** The slip that keeps a glob from matching, when undoing it makes the glob match. */
export function likelySlip(glob: string, { root, here, paths }: GlobSetting): string | undefined {
  const slashed = glob.replace(/\\+/g, '/');
  const asGlob = glob.replace(/^\^|\$$/g, '').replaceAll('.*', '*');
  const slips: [cause: string, meant: string][] = [
    ['Globs use / on every system.', slashed],
    ['It has spaces or quotes around it.', slashed.replace(/^[\s"'`]+|[\s"'`]+$/g, '')],
    ['Globs start from the root.', slashed.replace(`${root.replaceAll('\\', '/')}/`, '')],
    ['It has a needless part.', posix.normalize(slashed)],
    ['Globs start from the root, not from the current folder.', posix.join(here, slashed)],
    ['It is a regular expression, not a glob.', asGlob.replaceAll('\\.', '.')],
    ['Alternatives go in braces.', glob.replace(/@?\(([^()]*)\)/g, '{$1}').replaceAll('|', ',')],
    ['A space in braces is part of a name.', glob.replace(/\s*,\s*/g, ',')],
    ['An extension needs a star.', glob.replace(/^\.(?=\w+$)/, '*.')],
    ['One star stays inside one folder.', slashed.replace(/(^|\/)\*(?=[^*/]*$)/, '$1**/*')],
    ['A glob with a slash starts from the root.', `**/${slashed.replace(/^\.?\//, '')}`],
  ];
  const slip = slips.find(([, meant]) => meant !== glob && matchesAny(meant, paths));
  if (slip) return `${slip[0]} Write ${shown(slip[1])}.`;
  const parts = slashed.split(/[,;|\s]+/, 20);
  if (parts.length > 1 && parts.some((part) => matchesAny(part, paths))) {
    return 'It looks like a list. Give each glob on its own.';
  }
  const lower = paths.map((path) => path.toLowerCase());
  const twin = lower.findIndex(compileGlob(glob.toLowerCase()).matches);
  return twin < 0 ? undefined : `Upper and lower case differ: there is ${paths[twin]}.`;
}

/** The error for an `include` glob that matches no file. */
export function idleInclude(glob: string, origin: string, setting: GlobSetting): BugHunterError {
  const inside = posix.join('/', glob);
  const isUnlisted = !inside.includes('\0') && existsSync(join(setting.root, inside));
  const hint =
    likelySlip(glob, setting) ??
    (isUnlisted
      ? 'It is empty, or Git ignores it. To scan an ignored folder, name it as a path.'
      : 'Correct its spelling, or remove it. Globs start from the root of the repository.');
  const message = `The pattern ${shown(glob)} of ${origin} matches no file, so code would go unscanned.`;
  return new BugHunterError('invalid-glob', message, { hint });
}

/** The glob once for each alternative of the first braces that choose among folders. */
export function folderAlternatives(glob: string): string[] {
  const [, before, choices, after] =
    /^((?:[^{}]*\/)?)\{([^{}.*]*,[^{}.*]*)\}(\/.*|)$/s.exec(glob) ?? [];
  return choices?.split(',', 50).map((choice) => `${before}${choice}${after}`) ?? [];
}
