import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import type { Snapshot } from '@bug-hunter/contracts';
import { contains } from '@bug-hunter/subprocess';

/** What stands at one path of the copy. */
export type Item =
  | { kind: 'folder' }
  | { kind: 'link'; target: string }
  /** `shared` may be a hard link. `relocated` is a launcher that names the root, and must name the copy. */
  | { kind: 'own' | 'shared' | 'relocated'; source: string };

/** `linked` allows hard links, through which a write in place reaches the user's file. */
export type Dependencies = 'none' | 'linked' | 'copied';

export const DEPENDENCY_FOLDERS: readonly string[] = ['node_modules', '.venv', 'venv'];

const LAUNCHER =
  /(^|\/)(\.bin|venv\/bin|\.venv\/bin)\/[^/]+$|\.(pth|egg-link)$|\/__editable__[^/]*$/;
const MOST_LAUNCHER_BYTES = 64 * 1024;
/** Tools rewrite these in place, unlike the packages and the stores of pnpm and Bun. */
const GENERATED = /(^|\/)node_modules\/\.(?!pnpm\/|store\/|bun\/)/;
const LEFT_OUT = /(^|\/)(\.git|__pycache__|node_modules\/\.cache)$/;

/**
 * The items of a copy, parents first. Dependencies are laid out file by file: behind one symbolic
 * link, a package would resolve its imports in the user's tree and load the unpatched code.
 */
export function layOut(
  { root, entries }: Pick<Snapshot, 'root' | 'entries'>,
  copy: string,
  dependencies: Dependencies,
): Map<string, Item> {
  const items = new Map<string, Item>();
  const put = (path: string, item: Item): void => {
    const parent = posix.dirname(path);
    if (parent !== '.' && !items.has(parent)) put(parent, { kind: 'folder' });
    if (!items.has(path)) items.set(path, item);
  };
  const twinOf = (target: string, from: string, to: string): string | undefined =>
    contains(from, target) ? join(copy, to, relative(from, target)) : undefined;
  const link = (path: string, source: string, tree: Tree): Item => {
    const written = resolve(dirname(source), readlinkSync(source));
    const target = existsSync(written) ? realpathSync.native(written) : written;
    const twin = twinOf(target, tree.source, tree.path) ?? twinOf(target, root, '');
    return {
      kind: 'link',
      target: twin ? relative(dirname(join(copy, path)), twin) || '.' : target,
    };
  };
  const add = (path: string, source: string, tree: Tree): void => {
    const found = lstatSync(source, { throwIfNoEntry: false });
    if (found === undefined || LEFT_OUT.test(path)) return;
    if (found.isSymbolicLink()) put(path, link(path, source, tree));
    else if (found.isDirectory()) {
      put(path, { kind: 'folder' });
      for (const name of readdirSync(source)) add(`${path}/${name}`, join(source, name), tree);
    } else if (found.isFile()) {
      put(path, {
        kind: tree.path === '' ? 'own' : dependencyKind(path, found.size, dependencies),
        source,
      });
    }
  };

  for (const { path, kind } of entries) {
    if (kind === 'symlink' && DEPENDENCY_FOLDERS.includes(basename(path))) continue;
    add(path, join(root, path), { path: '', source: root });
  }
  if (dependencies === 'none') return items;
  const folders = [...items].filter(([, { kind }]) => kind === 'folder').map(([path]) => path);
  for (const folder of ['', ...folders]) {
    for (const path of DEPENDENCY_FOLDERS.map((name) => posix.join(folder, name))) {
      if (!statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()) continue;
      const source = realpathSync.native(join(root, path));
      if (!contains(source, root)) add(path, source, { path, source });
    }
  }
  return items;
}

/** A real folder, and its path in the copy. */
interface Tree {
  path: string;
  source: string;
}

function dependencyKind(
  path: string,
  bytes: number,
  dependencies: Dependencies,
): 'own' | 'shared' | 'relocated' {
  if (LAUNCHER.test(path) && bytes <= MOST_LAUNCHER_BYTES) return 'relocated';
  return dependencies === 'copied' || GENERATED.test(path) ? 'own' : 'shared';
}
