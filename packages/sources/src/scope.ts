import { decode, type Snapshot } from '@bug-hunter/contracts';
import { compareText, type SnapshotEntry } from '@bug-hunter/contracts/internal';
import { isPage, languageOf, mayHaveShebang } from './catalog.js';
import type { Language } from './catalog.js';
import { isWithin } from './file-names.js';
import { leaveOut } from './file-step.js';
import type { LeftOutFile, ScopedFile } from './file-step.js';
import { globFilter } from './globs.js';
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
  /** The files, in scope or not, that a rule skips for their path. An import makes one product code. */
  skipped: SkippedFile[];
}

export interface SkippedFile extends ScopedFile {
  reason: string;
  /** Whether it would be among `files`, and not `context`, without the rule. */
  inScope: boolean;
}

type Listing = Snapshot & { targets?: readonly string[]; unlisted?: readonly string[] };

/** Applies the catalog, the targets, the globs and the skip rules that need no file's content. */
export function resolveScope(snapshot: Listing, options: ScopeOptions = {}): Scope {
  const given = options.targets ?? snapshot.targets ?? [];
  // The deepest target wins, because naming a folder lifts the rules on its own name.
  const targets = given.length === 0 ? ['.'] : given.toSorted((a, b) => depth(b) - depth(a));
  const excludedBy = globFilter(options);
  const rules = new PathRules(snapshot.entries);
  const scope: Scope = { files: [], context: [], leftOut: [], skipped: [] };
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
    const language = skip
      ? (languageOf(path) ?? (isPage(path) ? 'html' : undefined))
      : languageIn(snapshot, entry, hasPython);
    if (language === undefined) continue;
    const file: ScopedFile = { path, language };
    const excluded = excludedBy(path);
    if (kind === 'file' && !skip && (target === undefined || excluded)) scope.context.push(file);
    if (kind === 'file' && skip) {
      const inScope = target !== undefined && !excluded;
      scope.skipped.push({ ...file, reason: skip.reason, inScope });
    }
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

function languageIn(
  snapshot: Snapshot,
  { path, kind }: SnapshotEntry,
  hasPython: boolean,
): Language | undefined {
  const needsText = kind === 'file' && (isPage(path) || mayHaveShebang(path));
  const read = needsText ? snapshot.read(path) : undefined;
  // Nothing shows that a page which cannot be read holds no script.
  if (read?.ok === false && isPage(path)) return 'html';
  const bytes = read?.ok ? read.bytes.subarray(0, isPage(path) ? undefined : 256) : undefined;
  const text = bytes ? decode(bytes).text : '';
  return hasPython && isJinja(path, text) ? 'jinja' : languageOf(path, text);
}

function describeLink(snapshot: Snapshot, path: string): string {
  const read = snapshot.read(path);
  return read.ok ? 'a link to another file of the repository' : `a link: ${read.detail}`;
}
