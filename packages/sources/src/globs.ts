import { BugHunterError } from '@bug-hunter/contracts';
import picomatch from 'picomatch';
import { isWithin } from './file-names.js';

interface Globs {
  include?: readonly string[];
  exclude?: readonly string[];
}

/** Gives the reason why the globs leave a path out. */
export function globFilter(options: Globs): (path: string) => string | undefined {
  const include = (options.include ?? []).map(compileGlob);
  const exclude = (options.exclude ?? []).map(compileGlob);
  return (path) => {
    const hit = exclude.find(({ matches }) => matches(path));
    if (hit) return `matches the exclude pattern ${hit.glob}`;
    if (include.length === 0 || include.some(({ matches }) => matches(path))) return undefined;
    return 'matches no include pattern';
  };
}

/** Globs come from the repository's config, and each wildcard multiplies the time of a match. */
function isCostly(glob: string): boolean {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const crowded = glob.split('/').some((part) => count(part, /\*+/g) > 3);
  return crowded || glob.length > 1024 || count(glob, /\*+/g) > 6 || count(glob, /\{/g) > 4;
}

/** As in .gitignore: a bare name matches at any depth, and a folder stands for all that it holds. */
export function compileGlob(glob: string): { glob: string; matches: (path: string) => boolean } {
  const trimmed = glob.normalize('NFC').replace(/\/+$/, '');
  const body = trimmed.replace(/^\.?\//, '');
  if (body === '' || body.startsWith('!') || isCostly(body)) {
    const message = `${JSON.stringify(glob.slice(0, 80))} is not a usable include or exclude pattern.`;
    throw new BugHunterError('invalid-glob', message, {
      hint: 'Write a pattern such as src/**/*.ts, with few wildcards. In place of "!", use exclude.',
    });
  }
  // picomatch would read these as a regular expression.
  const plain = body.replace(/\\.|[()|+]/g, (text) => (text.length === 1 ? `[${text}]` : text));
  const pattern = body === '.' ? '**' : trimmed.includes('/') ? plain : `**/${plain}`;
  const test = picomatch([pattern, `${pattern}/**`], {
    dot: true,
    windows: false,
    flags: 's',
    literalBrackets: false,
  });
  const matches = (path: string): boolean => {
    const normal = path.normalize('NFC');
    // Folders such as `app/(shop)` and `pages/[id]` are names, although they look like globs.
    return isWithin(normal, body) || test(normal);
  };
  return { glob, matches };
}
