import { posix, win32 } from 'node:path';
import { groupBy, normalizePath, type IndexArtifact } from '@bug-hunter/contracts/internal';
import { rangeOf } from './hypotheses.js';
import type { Slice } from './schema.js';

export type IndexedFile = IndexArtifact['files'][string];

export interface CodeSymbol {
  name: string;
  qualifiedName: string | undefined;
  kind: string | null;
  exported: boolean;
  range: Slice | undefined;
}

export function isOutside(path: string): boolean {
  return win32.isAbsolute(path) || path === '..' || path.startsWith('../');
}

export function symbolsOf(file: IndexedFile | undefined): CodeSymbol[] {
  return (file?.symbols ?? []).map((given) => {
    const symbol = typeof given === 'string' ? { name: given } : given;
    const start = symbol.lineStart ?? symbol.startLine;
    const end = symbol.lineEnd ?? symbol.endLine;
    return {
      name: symbol.name ?? symbol.symbol ?? '',
      qualifiedName: symbol.qualifiedName,
      kind: symbol.kind ?? null,
      exported: symbol.exported ?? false,
      range: start && end ? rangeOf(start, end) : undefined,
    };
  });
}

/** An index of either shape, with one spelling for each path. */
export class Graph {
  readonly files = new Map<string, IndexedFile>();
  readonly dependencies = new Map<string, Set<string>>();
  readonly dependents = new Map<string, Set<string>>();
  private readonly roots: string[];
  private readonly aliases = new Map<string, string>();
  private definitions: Map<string, { path: string }[]> | undefined;

  constructor(index: IndexArtifact, root: string | undefined) {
    this.roots = [index.root, index.repoRoot, root].flatMap((folder) =>
      folder && win32.isAbsolute(folder) ? [posix.join(normalizePath(folder), '/')] : [],
    );
    for (const [key, file] of Object.entries(index.files)) {
      const own = this.pathOf(key);
      const path = isOutside(own) && file.relativePath ? normalizePath(file.relativePath) : own;
      this.aliases.set(normalizePath(key), path);
      this.files.set(path, file);
    }
    for (const [path, file] of this.files) {
      for (const other of file.dependencies) this.link(path, this.pathOf(other));
      for (const other of file.dependents ?? []) this.link(this.pathOf(other), path);
    }
    for (const [path, others] of Object.entries(index.reverseDependencies ?? {})) {
      for (const other of others) this.link(this.pathOf(other), this.pathOf(path));
    }
  }

  /** Relative to the root, unless it lies outside. */
  pathOf(given: string): string {
    const path = normalizePath(given);
    // Windows tools disagree on the case of a drive letter.
    const fold = (text: string): string => text.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
    const root = this.roots.find((folder) => fold(path).startsWith(fold(folder)));
    return this.aliases.get(path) ?? (root ? path.slice(root.length) : path);
  }

  filesDefining(name: string): string[] {
    this.definitions ??= groupBy(
      [...this.files].flatMap(([path, file]) =>
        symbolsOf(file)
          .flatMap((symbol) => [symbol.name, symbol.qualifiedName ?? symbol.name])
          .map((spelling) => ({ spelling, path })),
      ),
      ({ spelling }) => spelling,
    );
    return [...new Set(this.definitions.get(name)?.map(({ path }) => path))];
  }

  private link(importer: string, imported: string): void {
    this.dependencies.set(importer, (this.dependencies.get(importer) ?? new Set()).add(imported));
    this.dependents.set(imported, (this.dependents.get(imported) ?? new Set()).add(importer));
  }
}
