import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import type { Snapshot } from '@bug-hunter/contracts';
import { contains } from '@bug-hunter/subprocess';
import { linkedPackages } from './linked-packages.js';

/** What stands at one path of the copy. */
export type Item =
  | { kind: 'folder' }
  | { kind: 'link'; target: string }
  | { kind: 'own' | 'dependency'; source: string }
  /** It names real folders, and must name their copies: `moves` has each pair. */
  | { kind: 'launcher'; source: string; moves: readonly [string, string][] };

export interface Layout {
  /** By their paths from the copy's root, parents first. */
  items: Map<string, Item>;
  /** The links that are not in the copy, because a write through them would leave it. */
  severed: string[];
}

export const DEPENDENCY_FOLDERS: readonly string[] = ['node_modules', '.venv', 'venv'];
/** Where linked packages from outside the repository stand, under their own absolute paths. */
const OUTSIDE = 'node_modules/.bug-hunter-linked';

const LAUNCHER =
  /(^|\/)(\.bin|venv\/bin|\.venv\/bin)\/[^/]+$|\.(pth|egg-link)$|\/__editable__[^/]*$/;
const MOST_LAUNCHER_BYTES = 64 * 1024;
/** An interpreter finds its own libraries from where it really is, so it cannot be moved. */
const INTERPRETER = /(^|\/)\.?venv\/bin\/(python|pypy)[\d.]*t?$/;
const LEFT_OUT = /(^|\/)(\.git|__pycache__|node_modules\/\.cache)$/;

/** A real folder, and its path in the copy. */
interface Tree {
  path: string;
  source: string;
}

/**
 * The items of a copy that shares no file with the user's. Dependencies are laid out file by file:
 * behind one symbolic link, a package would load the unpatched code, and could be written to.
 */
export function layOut(
  { root, entries }: Pick<Snapshot, 'root' | 'entries'>,
  copy: string,
  withDependencies: boolean,
): Layout {
  const items = new Map<string, Item>();
  const severed: string[] = [];
  const own: Tree = { path: '', source: root };
  const trees = [own];
  const brought = new Set<string>();
  const put = (path: string, item: Item): void => {
    const parent = posix.dirname(path);
    if (parent !== '.' && !items.has(parent)) put(parent, { kind: 'folder' });
    // A launcher that Git does not ignore has been listed as a plain file already.
    if (!items.has(path) || item.kind === 'launcher') items.set(path, item);
  };
  const twinOf = (target: string): string | undefined => {
    const tree = trees.findLast(({ source }) => contains(source, target));
    return tree && join(copy, tree.path, relative(tree.source, target));
  };
  const bring = (source: string): void => {
    if (brought.has(source) || twinOf(source) !== undefined) return;
    brought.add(source);
    add(outside(source), source, { path: outside(source), source });
  };
  const link = (path: string, source: string, tree: Tree): void => {
    const written = resolve(dirname(source), readlinkSync(source));
    const target = existsSync(written) ? realpathSync.native(written) : written;
    let twin = twinOf(target);
    if (twin === undefined && tree !== own) {
      if (INTERPRETER.test(path) && existsSync(target)) return put(path, { kind: 'link', target });
      const isOwnPart = contains(tree.source, target);
      const needed = isOwnPart ? [] : linkedPackages(target, root);
      needed.forEach(bring);
      if (isOwnPart || needed.length > 0) twin = join(copy, outside(target));
    }
    if (twin === undefined) severed.push(path);
    else put(path, { kind: 'link', target: relative(dirname(join(copy, path)), twin) || '.' });
  };
  const add = (path: string, source: string, tree: Tree): void => {
    const found = lstatSync(source, { throwIfNoEntry: false });
    if (found === undefined || LEFT_OUT.test(path)) return;
    if (found.isSymbolicLink()) link(path, source, tree);
    else if (found.isDirectory()) {
      put(path, { kind: 'folder' });
      for (const name of readdirSync(source)) add(`${path}/${name}`, join(source, name), tree);
    } else if (!found.isFile()) return;
    else if (tree === own) put(path, { kind: 'own', source });
    else if (LAUNCHER.test(path) && found.size <= MOST_LAUNCHER_BYTES) {
      const moves = [tree, own].map((one): [string, string] => [one.source, join(copy, one.path)]);
      put(path, { kind: 'launcher', source, moves });
    } else put(path, { kind: 'dependency', source });
  };

  for (const { path, kind } of entries) {
    if (kind === 'symlink' && DEPENDENCY_FOLDERS.includes(basename(path))) continue;
    add(path, join(root, path), own);
  }
  if (!withDependencies) return { items, severed };
  const folders = [...items].filter(([, { kind }]) => kind === 'folder').map(([path]) => path);
  const installed = ['', ...folders]
    .flatMap((folder) => DEPENDENCY_FOLDERS.map((name) => posix.join(folder, name)))
    .filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory())
    .map((path): Tree => ({ path, source: realpathSync.native(join(root, path)) }))
    .filter(({ source }) => !contains(source, root));
  trees.push(...installed);
  for (const tree of installed) add(tree.path, tree.source, tree);
  return { items, severed: severed.filter((path) => !items.has(path)) };
}

function outside(source: string): string {
  return posix.join(OUTSIDE, ...source.replace(':', '').split(/[/\\]/));
}
