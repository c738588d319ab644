import { posix } from 'node:path';
import { compareText } from '@bug-hunter/contracts/internal';
import type { Manifest, Manifests } from './manifests.js';
import type { ModuleLookup } from './module-lookup.js';

export interface PackageInfo {
  /** The folder of the package.json; `.` for the root. */
  dir: string;
  /** Empty when it has none. */
  name: string;
  private: boolean;
  /** The source files behind `main`, `module`, `browser` and `exports`, else `index.*`. */
  entries: string[];
  /** The source files behind `bin`. */
  bins: string[];
  /** What it needs at run time: plain, peer and optional dependencies. */
  dependencies: string[];
}

const MAX_CONDITION_DEPTH = 16;

export function listPackages(manifests: Manifests, modules: ModuleLookup): PackageInfo[] {
  return manifests
    .all()
    .map((manifest) => ({
      dir: manifest.dir,
      name: manifest.name ?? '',
      private: manifest.private === true || manifest.private === 'true',
      entries: sortedSet(entriesOf(manifest, modules)),
      bins: sortedSet(
        targetsIn(manifest.bin).flatMap((path) => modules.target(manifest, path) ?? []),
      ),
      dependencies: sortedSet(
        [manifest.dependencies, manifest.peerDependencies, manifest.optionalDependencies].flatMap(
          Object.keys,
        ),
      ),
    }))
    .sort((a, b) => compareText(a.dir, b.dir));
}

function entriesOf(manifest: Manifest, modules: ModuleLookup): string[] {
  const { main, module, source, browser, exports, dir } = manifest;
  // As an object, `browser` swaps inner files and names no entry.
  const targets = targetsIn([
    main,
    module,
    source,
    typeof browser === 'string' && browser,
    exports,
  ]);
  const entries = [...new Set(targets)].flatMap((path) => {
    if (!path.includes('*')) return modules.target(manifest, path) ?? [];
    // `./*` only lifts the ban on deep imports. It does not make every file an entry.
    return path.startsWith('./*') ? [] : modules.sources.matching(posix.join(dir, path));
  });
  const isImplicit = main === undefined && exports === undefined;
  const index = isImplicit || entries.length === 0 ? modules.target(manifest, 'index') : undefined;
  if (index !== undefined) return [...entries, index];
  // A bundle is often named after its package, not after its source.
  const isBundled = targets.some((path) => modules.sources.isOutput(posix.join(dir, path)));
  if (entries.length > 0 || !isBundled) return entries;
  const bundled = ['src/index', 'src/main', 'source/index', 'lib/index'];
  return bundled.flatMap((path) => modules.target(manifest, path) ?? []).slice(0, 1);
}

function targetsIn(value: unknown, depth: number = 0): string[] {
  if (typeof value === 'string') return value === '' || /\.d\.[cm]?ts$/.test(value) ? [] : [value];
  if (typeof value !== 'object' || value === null || depth > MAX_CONDITION_DEPTH) return [];
  return Object.values(value).flatMap((inner) => targetsIn(inner, depth + 1));
}

function sortedSet(values: readonly string[]): string[] {
  return [...new Set(values)].sort(compareText);
}
