import { posix } from 'node:path';
import { memoized, remember, type SnapshotEntry } from '@bug-hunter/contracts/internal';
import { languageOf } from './catalog.js';
import { reasonFor } from './skipped-names.js';

export interface Skip {
  reason:
    | 'test'
    | 'example'
    | 'generated'
    | 'minified'
    | 'bundle'
    | 'data'
    | 'vendored'
    | 'binary'
    | 'declarations';
  detail: string;
}

const MANIFEST =
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|composer\.json|Gemfile|pom\.xml|build\.gradle(\.kts)?)$/;

const FILE_DETAILS: Readonly<Partial<Record<Skip['reason'], string>>> = {
  test: 'named like a test',
  minified: 'named like a minified file',
  data: 'named like assets that a tool wrote into code',
  binary: 'the attributes that macOS keeps beside a file',
  declarations: 'type declarations hold no code that runs',
};
const ASSET_FOLDER = /^(public|static|assets|wwwroot|js|javascripts|scripts)$/;
/** Below these, a folder's name is part of a URL. */
const ROUTING_FOLDER = /^(routes|pages|api|controllers)$/;
const ROUTE_FILE = /^(route|page|\+server|\+page(\.server)?)\.\w+$/;
const WORKSPACE_FOLDER = /^(packages|apps|services|libs)$/;
/** What a package keeps beside its product: these cannot be what dist/ was built from. */
const SUPPORT =
  /^(\.|(bin|scripts?|tools|examples?|demos?|docs?|bench(marks?)?)\/)|^[^/]*(\.conf(ig)?\.|(gulp|grunt)file)[^/]*$/i;

/** The skip rules that go by path. Where a name is ambiguous, the file is source. */
export class PathRules {
  private readonly packages = new Set<string>(['.']);
  private readonly paths: ReadonlySet<string>;

  constructor(entries: readonly SnapshotEntry[]) {
    this.paths = new Set(entries.map(({ path }) => path));
    for (const path of this.paths) {
      if (MANIFEST.test(posix.basename(path))) this.packages.add(posix.dirname(path));
    }
  }

  /** Only the part of `path` below `target` is judged: the user asked for the rest by name. */
  skipOf(path: string, target: string): Skip | undefined {
    if (path === target) return undefined;
    const parts = path.split('/');
    const first = target === '.' ? 0 : target.split('/').length;
    const skip = this.byName(parts, first);
    if (skip) return skip;
    const dist = parts.indexOf('dist', first);
    if (dist < 0 || dist === parts.length - 1 || this.isRoute(parts, dist)) return undefined;
    const folder = parts.slice(0, dist + 1).join('/');
    return this.isBuilt(folder)
      ? { reason: 'generated', detail: `build output in ${folder}/` }
      : undefined;
  }

  private byName(parts: readonly string[], first: number): Skip | undefined {
    const last = parts.length - 1;
    for (let at = first; at < last; at++) {
      const reason = this.folderReason(parts, at);
      if (reason) return { reason, detail: `in ${parts.slice(0, at + 1).join('/')}/` };
    }
    const name = parts[last] ?? '';
    const isTop = this.packages.has(parentOf(parts, last));
    const reason = reasonFor('files', name) ?? (isTop ? reasonFor('topFiles', name) : undefined);
    return reason && { reason, detail: FILE_DETAILS[reason] ?? 'named like generated code' };
  }

  private folderReason(parts: readonly string[], at: number): Skip['reason'] | undefined {
    const name = parts[at] ?? '';
    const isGo = parts.at(-1)?.endsWith('.go');
    const always = reasonFor('folders', name) ?? (isGo ? reasonFor('goFolders', name) : undefined);
    if (always) return always;
    // A virtual environment can have any name.
    if (this.paths.has(`${parentOf(parts, at + 1)}/pyvenv.cfg`)) return 'vendored';
    const parentName = parts[at - 1] ?? '';
    if (reasonFor('testFolders', name)) {
      const isPackage =
        WORKSPACE_FOLDER.test(parentName) && this.packages.has(parentOf(parts, at + 1));
      return isPackage || this.isRoute(parts, at) ? undefined : 'test';
    }
    const top = reasonFor('topFolders', name);
    if (top && this.packages.has(parentOf(parts, at))) return top;
    if (!reasonFor('vendorFolders', name) || this.isRoute(parts, at)) return undefined;
    const usual = this.packages.has(parentOf(parts, at)) || ASSET_FOLDER.test(parentName);
    return usual ? 'vendored' : undefined;
  }

  private isRoute(parts: readonly string[], at: number): boolean {
    if (this.packages.has(parentOf(parts, at))) return false;
    if (ROUTE_FILE.test(parts.at(-1) ?? '')) return true;
    for (let up = at; up > 0 && !this.packages.has(parentOf(parts, up)); up--) {
      if (ROUTING_FOLDER.test(parts[up - 1] ?? '')) return true;
    }
    return false;
  }

  /** Whether the package around a dist/ folder holds source that it could be built from. */
  private readonly isBuilt = memoized((folder: string): boolean => {
    const sources = this.sources().get(this.packageOf(folder)) ?? [];
    // A plain script at the top may be a stub that only loads dist/, unless dist/ has its twin.
    return sources.some(
      (path) =>
        path.includes('/') ||
        !/\.([cm]?js|sh)$/.test(path) ||
        (!path.startsWith('index.') && this.paths.has(`${folder}/${path}`)),
    );
  });

  /** For each package, its source files outside dist/, relative to it. */
  private readonly sources = memoized((): Map<string, string[]> => {
    const sources = new Map<string, string[]>();
    for (const path of this.paths) {
      const parts = path.split('/');
      if (!languageOf(path) || parts.includes('dist') || this.byName(parts, 0)) continue;
      const home = this.packageOf(path);
      const inner = home === '.' ? path : path.slice(home.length + 1);
      if (!SUPPORT.test(inner)) remember(sources, home, () => []).push(inner);
    }
    return sources;
  });

  private packageOf(path: string): string {
    let folder = posix.dirname(path);
    while (!this.packages.has(folder)) folder = posix.dirname(folder);
    return folder;
  }
}

function parentOf(parts: readonly string[], at: number): string {
  return parts.slice(0, at).join('/') || '.';
}
