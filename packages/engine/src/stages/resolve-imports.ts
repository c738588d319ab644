import { createResolver, type Resolver } from '@bug-hunter/code-index';
import type { PackageInfo } from '@bug-hunter/code-index/internal';
import { compareText, sha256, type Snapshot } from '@bug-hunter/contracts/internal';
import type { SourceFile } from '../cache/cached-files.js';
import { cachedWork } from '../cache/cached-work.js';
import type { ScanCache } from '../cache/scan-cache.js';

export interface Imports {
  /** It knows the imports of the files that were read, and no others. */
  resolver: Resolver;
  /** The hashes of what resolving read, such as package.json and tsconfig.json. */
  manifests: ReadonlyMap<string, string>;
}

export interface Resolved {
  targets: Map<string, Map<string, string>>;
  packages: readonly PackageInfo[];
  problems: string[];
  manifests: Map<string, string>;
}

type Specifiers = readonly (readonly [path: string, specifiers: readonly string[]])[];

/** Resolves the imports of these files. An edit that leaves the imports alone repeats none of it. */
export function resolveImports(
  snapshot: Snapshot,
  files: readonly SourceFile[],
  cache: ScanCache,
): Promise<Resolved> {
  const specifiers = files
    .toSorted((a, b) => compareText(a.path, b.path))
    .map(({ path, result }) => [path, result.parsed.imports] as const);
  const inputs = ['imports', snapshot.entries.map(({ path, kind }) => [path, kind]), specifiers];
  return cachedWork(cache, inputs, snapshot, (watched) => resolveEach(watched, specifiers));
}

export function joinImports(snapshot: Snapshot, parts: readonly Resolved[]): Imports {
  const targets = new Map(parts.flatMap((part) => [...part.targets]));
  const manifests = new Map(parts.flatMap((part) => [...part.manifests]));
  const problems = [...new Set(parts.flatMap((part) => part.problems))];
  const packages = parts[0]?.packages ?? [];
  const resolver: Resolver = {
    root: snapshot.root,
    resolve: (from, specifier) => targets.get(from)?.get(specifier),
    resolveAll(from, some): Map<string, string> {
      const wanted = new Set(some);
      return new Map([...(targets.get(from) ?? [])].filter(([name]) => wanted.has(name)));
    },
    packages: () => packages,
    problems: () => problems,
  };
  return { resolver, manifests };
}

function resolveEach(snapshot: Snapshot, specifiers: Specifiers): Resolved {
  const manifests = new Map<string, string>();
  const resolver = createResolver({
    ...snapshot,
    read(path) {
      const read = snapshot.read(path);
      if (read.ok) manifests.set(path, sha256(read.bytes));
      return read;
    },
  });
  const targets = new Map(
    specifiers.map(([path, some]) => [path, resolver.resolveAll(path, some)]),
  );
  return { targets, packages: resolver.packages(), problems: resolver.problems(), manifests };
}
