import { BugHunterError, decode } from '@bug-hunter/contracts';
import { compareText } from '@bug-hunter/contracts/internal';
import type { Snapshot, SnapshotEntry } from '@bug-hunter/contracts';
import picomatch from 'picomatch';
import { languageOf, mayHaveShebang } from './catalog.js';
import type { Language } from './catalog.js';
import { isWithin } from './file-names.js';
import { leaveOut } from './file-step.js';
import type { LeftOutFile, ScopedFile } from './file-step.js';
import { PathRules } from './path-rules.js';
import { isJinja } from './templates.js';

export interface ScopeOptions {
  /** Relative to the root. The default is the snapshot's own path arguments. */
  targets?: readonly string[];
  /** When given, a file must match one of these globs. */
  include?: readonly string[];
  exclude?: readonly string[];
}

/** Each list is sorted by path. */
export interface Scope {
  /** The source files to report on. */
  files: ScopedFile[];
  /** Source files outside the targets or globs: resolve through them, but don't report on them. */
  context: ScopedFile[];
  /** Every other source file inside the targets, and submodules, each with its reason. */
  leftOut: LeftOutFile[];
}

type Listing = Snapshot & { targets?: readonly string[]; unlisted?: readonly string[] };

/** Applies the catalog, the targets, the globs and the skip rules that need no file's content. */
export function resolveScope(snapshot: Listing, options: ScopeOptions = {}): Scope {
  const given = options.targets ?? snapshot.targets ?? [];
  // The deepest target wins, because naming a folder lifts the rules on its own name.
  const targets = given.length === 0 ? ['.'] : given.toSorted((a, b) => depth(b) - depth(a));
  const excludedBy = globFilter(options);
  const rules = new PathRules(snapshot.entries);
  const scope: Scope = { files: [], context: [], leftOut: [] };
  const hasPython = snapshot.entries.some(
    ({ path }) => languageOf(path) === 'python' && !rules.skipOf(path, '.'),
  );

  for (const entry of snapshot.entries) {
    const { path, kind } = entry;
    const target = targets.find((candidate) => isWithin(path, candidate));
    if (kind === 'submodule') {
      const detail = 'another repository; scan its folder on its own';
      if (target !== undefined) scope.leftOut.push(leaveOut(entry, 'skipped', kind, detail));
      continue;
    }
    const skip = rules.skipOf(path, target ?? '.');
    const language =
      hasPython && !skip && isJinja(snapshot, entry)
        ? 'jinja'
        : (languageOf(path) ?? (skip ? undefined : scriptLanguage(snapshot, entry)));
    if (language === undefined) continue;
    const file: ScopedFile = { path, language };
    const excluded = excludedBy(path);
    if (kind === 'file' && !skip && (target === undefined || excluded)) scope.context.push(file);
    if (target === undefined) continue;

    if (excluded) scope.leftOut.push(leaveOut(file, 'skipped', 'excluded', excluded));
    else if (skip) scope.leftOut.push(leaveOut(file, 'skipped', skip.reason, skip.detail));
    else if (kind === 'file') scope.files.push(path === target ? { ...file, named: true } : file);
    else scope.leftOut.push(leaveOut(file, 'skipped', kind, describeLink(snapshot, path)));
  }

  for (const path of snapshot.unlisted ?? []) {
    if (!targets.some((target) => isWithin(path, target))) continue;
    if (rules.skipOf(`${path}/_`, '.') || globFilter({ exclude: options.exclude })(path)) continue;
    scope.leftOut.push(leaveOut({ path }, 'failed', 'unreadable', 'the folder cannot be listed'));
  }
  scope.leftOut.sort((a, b) => compareText(a.path, b.path));
  return scope;
}

function depth(target: string): number {
  return target === '.' ? 0 : target.split('/').length;
}

function scriptLanguage(snapshot: Snapshot, { path, kind }: SnapshotEntry): Language | undefined {
  if (kind !== 'file' || !mayHaveShebang(path)) return undefined;
  const read = snapshot.read(path);
  return read.ok ? languageOf(path, decode(read.bytes.subarray(0, 256)).text) : undefined;
}

function describeLink(snapshot: Snapshot, path: string): string {
  const read = snapshot.read(path);
  return read.ok ? 'a link to another file of the repository' : `a link: ${read.detail}`;
}

/** Gives the reason why the globs leave a path out. */
export function globFilter(options: ScopeOptions): (path: string) => string | undefined {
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
function compileGlob(glob: string): { glob: string; matches: (path: string) => boolean } {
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
