import { posix } from 'node:path';
import { groupBy, unlessThrown } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { ancestors, type SnapshotFiles } from './snapshot-files.js';

const text = z.string().optional().catch(undefined);
const ranges = z.record(z.string(), z.string().catch('')).catch({});

/** A field of the wrong type counts as absent. */
const manifestSchema = z.object({
  name: text,
  private: z.unknown().optional(),
  main: text,
  module: text,
  source: text,
  browser: z.unknown().optional(),
  exports: z.unknown().optional(),
  bin: z.unknown().optional(),
  dependencies: ranges,
  peerDependencies: ranges,
  optionalDependencies: ranges,
  devDependencies: ranges,
});

export type Manifest = z.infer<typeof manifestSchema> & { dir: string };

/** A package.json here often borrows the name of a real library. */
const SAMPLE_FOLDER =
  /(?:^|\/)(?:__)?(?:tests?|fixtures?|mocks?|examples?|templates?|vendor)(?:__)?\//;

/** Every package.json outside node_modules. */
export class Manifests {
  private readonly byDir = new Map<string, Manifest>();
  private readonly byName: ReadonlyMap<string | undefined, readonly Manifest[]>;

  constructor(files: SnapshotFiles) {
    for (const path of files.paths) {
      if (posix.basename(path) !== 'package.json' || path.split('/').includes('node_modules'))
        continue;
      const manifest = readManifest(files, path);
      if (manifest) this.byDir.set(manifest.dir, manifest);
    }
    this.byName = groupBy(this.byDir.values(), ({ name }) => name || undefined);
  }

  all(): Manifest[] {
    return [...this.byDir.values()];
  }

  /** The packages that hold a folder, nearest first. */
  around(folder: string): Manifest[] {
    return ancestors(folder).flatMap((dir) => this.byDir.get(dir) ?? []);
  }

  /** The package of this repository that an install would link as `name` for code in `folder`. */
  linked(name: string, folder: string): Manifest | undefined {
    const owners = this.around(folder);
    const owner = owners.find((manifest) => rangeOf(manifest, name) !== undefined);
    const range = (owner && rangeOf(owner, name)) ?? '';
    const local = /^(?:file|link|portal):(.+)$/.exec(range)?.[1];
    if (owner && local) return this.byDir.get(posix.join(owner.dir, local, '.').replace(/\/$/, ''));
    if (range.startsWith('npm:')) return undefined;
    const candidates = this.byName.get(name) ?? [];
    // A package that depends on its own name means an earlier, published version.
    if (owner?.name === name) return undefined;
    for (const dir of ancestors(folder)) {
      const prefix = dir === '.' ? '' : `${dir}/`;
      const nearest = candidates.find(
        (candidate) =>
          `${candidate.dir}/`.startsWith(prefix) &&
          (range.startsWith('workspace:') ||
            !SAMPLE_FOLDER.test(candidate.dir.slice(prefix.length))),
      );
      if (nearest) return nearest;
    }
    return undefined;
  }
}

function rangeOf(manifest: Manifest, name: string): string | undefined {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
  const lists = [dependencies, devDependencies, optionalDependencies, peerDependencies];
  return lists.find((list) => Object.hasOwn(list, name))?.[name];
}

function readManifest(files: SnapshotFiles, path: string): Manifest | undefined {
  const json = files.text(path);
  if (json === undefined) return undefined;
  const manifest = unlessThrown(() => manifestSchema.parse(JSON.parse(json)));
  if (!manifest) files.reportBroken(path, 'it does not hold a JSON object.');
  return manifest && { ...manifest, dir: posix.dirname(path) };
}
