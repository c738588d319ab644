import { posix } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import type { ImportLookup } from '../import-lookup.js';
import { ancestors, nearest, type SnapshotFiles } from '../snapshot-files.js';

const CRATE_NAME = /^name[ \t]*=[ \t]*"([\w-]+)"/m;
/** Files whose modules lie beside them, and not in a folder of their name. */
const OWNS_FOLDER = /(?:^|\/)(?:mod|lib|main|build|(?:bin|examples|tests|benches)\/[^/]+)\.rs$/;

/** A path leads to the file of its last module. Here a module is the folder of its children. */
export function rustModules(files: SnapshotFiles): ImportLookup {
  const crates = groupBy(files.named('Cargo.toml'), (path) =>
    CRATE_NAME.exec(files.text(path) ?? '')?.[1]?.replaceAll('-', '_'),
  );
  const rootOf = (module: string): string | undefined =>
    files.first(['lib.rs', 'main.rs'].map((name) => posix.join(module, name)));
  const fileOf = (module: string): string | undefined =>
    files.first([`${module}.rs`, posix.join(module, 'mod.rs')]) ?? rootOf(module);

  function startOf(from: string, first: string): string | undefined {
    const own = OWNS_FOLDER.test(from) ? posix.dirname(from) : from.slice(0, -'.rs'.length);
    if (first === 'crate') return ancestors(posix.dirname(from)).find(rootOf);
    if (first === 'self') return own;
    if (first === 'super') return posix.dirname(own);
    const child = posix.join(own, first);
    if (![undefined, from].includes(fileOf(child))) return child;
    const manifest = nearest(from, crates.get(first) ?? []);
    return manifest && posix.join(posix.dirname(manifest), 'src');
  }

  return (from, specifier) => {
    const [first = '', ...rest] = specifier.split('::').filter(Boolean);
    let module = first ? startOf(from, first) : undefined;
    if (module === undefined) return undefined;
    for (const part of rest) {
      const next: string = posix.join(module, part === 'super' ? '..' : part);
      if (!fileOf(next)) break;
      module = next;
    }
    return fileOf(module);
  };
}
