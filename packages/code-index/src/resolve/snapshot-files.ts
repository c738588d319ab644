import { posix } from 'node:path';
import { compareText, groupBy, memoized, type Snapshot } from '@bug-hunter/contracts/internal';
import { decode } from '@bug-hunter/sources';

/** The compiler sees the snapshot here, so a path that climbs out of it names nothing. */
const MOUNT = '/<snapshot>/';

export function toVirtual(path: string): string {
  return posix.join(MOUNT, path);
}

export function fromVirtual(virtual: string): string | undefined {
  if (`${virtual}/` === MOUNT) return '.';
  return virtual.startsWith(MOUNT) ? virtual.slice(MOUNT.length) || '.' : undefined;
}

/** A folder and those above it, nearest first. The root is `.`. */
export function ancestors(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; posix.dirname(at) !== at; at = posix.dirname(at))
    folders.push(posix.dirname(at));
  return folders;
}

/** The candidate that shares the most folders with a file; of several, the least deep. */
export function nearest(file: string, candidates: readonly string[]): string | undefined {
  for (const folder of ancestors(posix.dirname(file))) {
    const inside = candidates.filter((path) => folder === '.' || path.startsWith(`${folder}/`));
    const [best] = inside.sort((a, b) => a.split('/').length - b.split('/').length);
    if (best !== undefined) return best;
  }
  return undefined;
}

/** The only door from import resolution to the repository: listed files, each read once. */
export class SnapshotFiles {
  readonly paths: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
  private byName: ReadonlyMap<string, readonly string[]> | undefined;
  private readonly broken = new Map<string, string>();

  constructor(private readonly snapshot: Snapshot) {
    const files = snapshot.entries.filter((entry) => entry.kind !== 'submodule');
    this.paths = new Set(files.map((entry) => entry.path));
    this.folders = new Set(
      [...new Set(files.map((entry) => posix.dirname(entry.path)))].flatMap(ancestors),
    );
  }

  /** The files with this name, in any folder. */
  named(name: string): readonly string[] {
    return (this.byName ??= groupBy(this.paths, (path) => posix.basename(path))).get(name) ?? [];
  }

  /** The first of these paths that is a file. */
  first(candidates: readonly string[]): string | undefined {
    return candidates.find((path) => this.paths.has(path));
  }

  readonly text = memoized((path: string | undefined): string | undefined => {
    if (path === undefined || !this.paths.has(path)) return undefined;
    const result = this.snapshot.read(path);
    if (!result.ok) this.reportBroken(path, result.detail);
    return result.ok ? decode(result.bytes).text : undefined;
  });

  reportBroken(path: string, cause: string): void {
    if (!this.broken.has(path)) this.broken.set(path, cause);
  }

  problems(): string[] {
    return [...this.broken]
      .map(([path, cause]) => `${path} is broken, so some imports may not be followed: ${cause}`)
      .sort(compareText);
  }
}
