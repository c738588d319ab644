import { readdirSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { decode, remember, unlessThrown, type SnapshotEntry } from '@bug-hunter/contracts/internal';
import { languageOf, type Language } from './catalog.js';
import { contentSkip } from './content-rules.js';
import { Disk } from './disk.js';
import { fromRaw, isWithin, toRaw } from './file-names.js';
import { leaveOut, type LeftOutFile } from './file-step.js';
import { importedBy, spellings } from './imported-files.js';
import type { OpenedSnapshot } from './open-snapshot.js';
import { PathRules } from './path-rules.js';

const MOST_LINKS = 40;
const MOST_IGNORED = 200;
const RELATIVE = /^\.\.?(?:\/|$)/;
const ALIAS = /^[@~]\//;
/** A bundler's loader, a library, or a file that holds no script. */
const NO_SCRIPT =
  /[?!]|(?:^|\/)(?:node_modules|\.git)(?:\/|$)|\.(?:json\w?|s?[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|html?|mdx?|txt|csv|ya?ml|toml|xml|g(?:raph)?ql|sql|wasm|node)$/i;
const IS_MODULE = /\bmodule\.exports\b|\bexports\.\w+ ?=|\brequire\(['"]/;
const OUTPUT = /(?:^|\/)(?:\.[\w-]+|_*(?:dist|build|out|output|gen|generated)_*)\/|\.gen\.\w+$/;
const SETTINGS = /config|settings|secrets?|credentials|(?:^|[/._])env[/.]/i;
const TAKES_RISKS =
  /\b(?:req|request|ctx)\.(?:query|params|body|headers|cookies|args|form|values|json|GET|POST)\b|\b(?:child_process|subprocess|os\.system|APIRouter)\b/;

const IGNORED =
  'it is imported, but Git ignores it; to scan it, name it as a path beside the others, or stop ignoring it';
const OUTSIDE =
  'it is imported, but it is a link that leads outside the repository; scan that place on its own';
const SUBMODULE = 'it is imported, but it is another repository; scan its folder on its own';

type Kind = SnapshotEntry['kind'] | 'folder';

/** Where a path ends once the links inside the repository are followed. */
interface End {
  path: string;
  kind: 'listed' | 'ignored' | 'submodule' | 'outside';
}

/** What an import names: a file of the snapshot, or something that exists and is not read. */
export type Traced = { file: string } | { unread: LeftOutFile[] } | 'outside-root' | undefined;

/** Finds what an import names where a resolver, which knows only listed source files, does not. */
export class ImportTracer {
  private readonly kinds: ReadonlyMap<string, Kind>;
  private readonly disk: Disk | undefined;
  private readonly folders = new Map<string, ReadonlyMap<string, Kind>>();
  private readonly ignoredFiles = new Set<string>();
  private rules: PathRules | undefined;

  constructor(private readonly snapshot: OpenedSnapshot) {
    this.kinds = new Map(snapshot.entries.map(({ path, kind }) => [path, kind]));
    this.disk = snapshot.omitsIgnored ? new Disk(snapshot.root) : undefined;
  }

  /** `resolved` is the resolver's answer, which may be a link. */
  trace(from: string, isPython: boolean, specifier: string, resolved?: string): Traced {
    if (resolved !== undefined && this.kinds.get(resolved) === 'file') return { file: resolved };
    const folder = posix.dirname(from);
    const named = isPython ? pythonPaths(folder, specifier) : this.scriptPaths(folder, specifier);
    for (const path of resolved === undefined ? named : [resolved]) {
      if (isWithin(path, '..')) return 'outside-root';
      const end = this.follow(path);
      if (end === undefined) continue;
      if (end.kind === 'ignored') return { unread: this.ignored(end.path) };
      if (end.kind !== 'listed') return { unread: [unreadPlace(end, path)] };
      // A source file in plain sight was the resolver's to find.
      if (end.path !== path || languageOf(path) === undefined) return { file: end.path };
    }
    return undefined;
  }

  /** The language of an imported file whose name does not say. Node loads any as JavaScript. */
  languageOf(path: string): Language | undefined {
    const read = this.snapshot.read(path);
    const text = read.ok ? decode(read.bytes).text : '';
    const isScript = posix.extname(path) === '' || IS_MODULE.test(text);
    return languageOf(path, text) ?? (isScript ? 'javascript' : undefined);
  }

  private scriptPaths(folder: string, specifier: string): string[] {
    if (NO_SCRIPT.test(specifier)) return [];
    if (RELATIVE.test(specifier)) {
      const base = posix.join(folder, specifier).replace(/\/$/, '');
      return [...new Set([base, ...spellings(base)])];
    }
    if (!ALIAS.test(specifier)) return [];
    const home = ancestors(folder).find((one) => this.kinds.has(posix.join(one, 'package.json')));
    return ['src', '.'].flatMap((start) =>
      spellings(posix.join(home ?? '.', start, specifier.slice(2))),
    );
  }

  /** Goes name by name, so that nothing behind a link to the outside is touched. */
  private follow(path: string, links: number = 0): End | undefined {
    const parts = path.split('/');
    for (let at = 1; at <= parts.length; at++) {
      const place = parts.slice(0, at).join('/');
      const kind = this.kinds.get(place) ?? this.onDisk(place);
      if (kind === 'submodule') return { path: place, kind };
      if (kind === 'file') {
        return at < parts.length
          ? undefined
          : { path, kind: this.kinds.has(path) ? 'listed' : 'ignored' };
      }
      if (kind === undefined && this.disk) return undefined;
      if (kind !== 'symlink') continue;
      const link = this.snapshot.linkAt?.(place);
      if (link === undefined || links === MOST_LINKS) return undefined;
      const { root } = this.snapshot;
      const way = relative(root, resolve(root, posix.dirname(place), link));
      const next = way.replaceAll(sep, '/') || '.';
      if (isAbsolute(way) || isWithin(next, '..')) return { path: place, kind: 'outside' };
      if (/(?:^|\/)(?:node_modules|\.git)(?:\/|$)/.test(next)) return undefined;
      return this.follow(posix.join(next, ...parts.slice(at)), links + 1);
    }
    return undefined;
  }

  private onDisk(path: string): Kind | undefined {
    const { disk } = this;
    const folder = posix.dirname(path);
    const names = disk && remember(this.folders, folder, () => listFolder(disk, folder));
    return names?.get(posix.basename(path));
  }

  /**
   * An ignored file may hold real secrets, so its text goes nowhere. It is read only to tell a
   * tool's output and settings from code that was left out by mistake, and to list what it imports.
   */
  private ignored(path: string): LeftOutFile[] {
    if (this.ignoredFiles.has(path)) return [];
    this.ignoredFiles.add(path);
    const read = this.disk?.read(toRaw(path), () => false);
    const text = read?.ok ? decode(read.bytes).text : '';
    const language = languageOf(path, text) ?? (IS_MODULE.test(text) ? 'javascript' : undefined);
    if (language === undefined) return [];
    const file = { path, language };
    this.rules ??= new PathRules(this.snapshot.entries);
    const skip = this.rules.skipOf(path, '.') ?? contentSkip(file, text, false);
    const isOutput = OUTPUT.test(path) || text.includes('//# sourceMappingURL=');
    if (isOutput || (skip && skip.reason !== 'test' && skip.reason !== 'example')) {
      const detail = "it is imported, but Git ignores it, and it looks like a tool's output";
      return [leaveOut(file, 'skipped', skip?.reason ?? 'generated', detail)];
    }
    const isCode = TAKES_RISKS.test(text) && !SETTINGS.test(posix.basename(path));
    const further = importedBy(toRaw(path), text).flatMap((next) => {
      const isOpen = this.ignoredFiles.size < MOST_IGNORED && !NO_SCRIPT.test(next);
      const end = isOpen && !isWithin(next, '..') ? this.follow(fromRaw(next)) : undefined;
      return end?.kind === 'ignored' ? this.ignored(end.path) : [];
    });
    return [
      leaveOut(file, 'not-analysed', isCode ? 'ignored-code' : 'ignored', IGNORED),
      ...further,
    ];
  }
}

function unreadPlace({ path, kind }: End, imported: string): LeftOutFile {
  const place = { path, language: languageOf(path) };
  if (kind === 'submodule') return leaveOut(place, 'not-analysed', kind, SUBMODULE);
  const reason = SETTINGS.test(imported) || OUTPUT.test(imported) ? 'symlink' : 'linked-code';
  return leaveOut(place, 'not-analysed', reason, OUTSIDE);
}

function listFolder(disk: Disk, folder: string): Map<string, Kind> {
  const options = { withFileTypes: true, encoding: 'latin1' } as const;
  // The listing has reported a folder that cannot be read.
  const children = unlessThrown(() => readdirSync(disk.absolute(toRaw(folder)), options)) ?? [];
  return new Map(
    children.map((child) => [
      fromRaw(child.name),
      child.isSymbolicLink() ? 'symlink' : child.isDirectory() ? 'folder' : 'file',
    ]),
  );
}

/** A folder and those above it, nearest first. */
export function ancestors(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...ancestors(posix.dirname(folder))];
}

/** An absolute import may start from any folder above the file. */
function pythonPaths(folder: string, specifier: string): string[] {
  const [, dots = '', name = ''] = /^(\.*)([\w.]*)$/.exec(specifier) ?? [];
  if (name === '') return [];
  const above = ancestors(folder);
  return (dots ? above.slice(dots.length - 1, dots.length) : above).flatMap((start) => {
    const base = posix.join(start, ...name.split('.'));
    return [`${base}/__init__.py`, `${base}.py`];
  });
}
