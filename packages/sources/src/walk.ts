import { readdirSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { decode } from '@bug-hunter/contracts';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import type { Disk } from './disk.js';
import { fromRaw } from './file-names.js';
import type { RawEntry, RawPath } from './file-names.js';

export interface Listing {
  found: Map<RawPath, RawEntry>;
  unlisted: RawPath[];
  notices: string[];
}

interface IgnoreFile {
  folder: RawPath;
  rules: Ignore;
}

const NEVER_ENTERED: ReadonlySet<string> = new Set(['.git', '.hg', '.svn', 'node_modules']);

/** Lists a folder without Git's help. `start` is empty for the root, and else ends with `/`. */
export async function walk(
  disk: Disk,
  start: RawPath,
  listing: Listing,
  signal?: AbortSignal,
): Promise<void> {
  const pending: { folder: RawPath; above: IgnoreFile[] }[] = [{ folder: start, above: [] }];
  let visited = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (++visited % 256 === 0) await nextTurn();
    signal?.throwIfAborted();
    const { folder, above } = next;
    let children: Dirent[];
    try {
      children = readdirSync(disk.absolute(folder), { withFileTypes: true, encoding: 'latin1' });
    } catch {
      listing.unlisted.push(folder.slice(0, -1) || '.');
      continue;
    }
    const own = children.some((child) => child.name === '.gitignore' && child.isFile());
    const ignoreFiles = own ? [readIgnoreFile(disk, folder), ...above] : above;
    for (const child of children) {
      if (NEVER_ENTERED.has(child.name)) continue;
      const raw = folder + child.name + (child.isDirectory() ? '/' : '');
      if (isIgnored(raw, ignoreFiles)) continue;
      if (child.isDirectory()) pending.push({ folder: raw, above: reopen(raw, ignoreFiles) });
      else if (child.isFile()) listing.found.set(raw, { raw, kind: 'file' });
      else if (child.isSymbolicLink()) listing.found.set(raw, { raw, kind: 'symlink' });
    }
  }
}

function newRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function readIgnoreFile(disk: Disk, folder: RawPath): IgnoreFile {
  const read = disk.read(`${folder}.gitignore`, () => false);
  const rules = newRules();
  for (const line of read.ok ? decode(read.bytes).text.split(/\r?\n/) : []) {
    try {
      // The library throws at first use on a malformed pattern, which Git passes over.
      newRules().add(line).test('a');
      rules.add(line);
    } catch {
      continue;
    }
  }
  return { folder, rules };
}

/** The nearest .gitignore that has an opinion decides. */
function isIgnored(raw: RawPath, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(fromRaw(raw.slice(folder.length)));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Where a nearer file brought a folder back, a farther one must stop ignoring what it holds. */
function reopen(raw: RawPath, ignoreFiles: readonly IgnoreFile[]): IgnoreFile[] {
  return ignoreFiles.map((file) => {
    const path = fromRaw(raw.slice(file.folder.length));
    if (!file.rules.ignores(path)) return file;
    const rules = newRules()
      .add(file.rules)
      .add(`!/${path.replace(/[\\*?[\]]/g, '\\$&')}`);
    return { folder: file.folder, rules };
  });
}
