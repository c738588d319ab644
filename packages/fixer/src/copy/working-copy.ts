import { chmodSync, constants, copyFileSync, lstatSync, mkdirSync } from 'node:fs';
import { mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BugHunterError, type Snapshot } from '@bug-hunter/contracts';
import { layOut, type Item, type Layout } from './layout.js';

const ITEMS_PER_TURN = 500;

export interface CopyOptions {
  /** Whether installed packages are copied too. */
  dependencies: boolean;
  signal?: AbortSignal | undefined;
}

/** Lends `work` a temporary copy of the snapshot, and removes it however `work` ends. */
export async function withWorkingCopy<T>(
  snapshot: Pick<Snapshot, 'root' | 'entries'>,
  { dependencies, signal }: CopyOptions,
  work: (copy: WorkingCopy) => Promise<T>,
): Promise<T> {
  let scratch: string | undefined;
  try {
    let copy: WorkingCopy;
    try {
      scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'bug-hunter-fix-')));
      const root = join(scratch, 'copy', basename(snapshot.root));
      copy = new WorkingCopy(root, scratch, layOut(snapshot, root, dependencies));
      await copy.fill(signal);
    } catch (cause) {
      signal?.throwIfAborted();
      const message = `Cannot make a temporary copy: ${(cause as Error).message}`;
      const hint =
        'Make that file readable, or set TMPDIR to a folder with room for the repository.';
      throw new BugHunterError('cannot-copy', message, { hint, cause });
    }
    return await work(copy);
  } finally {
    if (scratch !== undefined) remove(scratch);
  }
}

export class WorkingCopy {
  /** How each path of the copy, and the user's file behind it, looked when it was made. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly sourceStamps = new Map<string, string | undefined>();
  private patched: ReadonlyMap<string, string> = new Map();
  private readonly items: ReadonlyMap<string, Item>;
  /** The links that were left out, because they lead out of the repository. */
  readonly severed: readonly string[];

  constructor(
    readonly root: string,
    /** A folder beside the copy that is removed with it. */
    readonly scratch: string,
    { items, severed }: Layout,
  ) {
    this.items = items;
    this.severed = severed;
  }

  async fill(signal?: AbortSignal): Promise<void> {
    mkdirSync(this.root, { recursive: true });
    for (const [path, item] of this.items) {
      if (this.stamps.size % ITEMS_PER_TURN === 0) await nextTurn();
      signal?.throwIfAborted();
      if ('source' in item) this.sourceStamps.set(path, stampOf(item.source));
      this.make(path, item);
    }
  }

  lists(path: string): boolean {
    return this.items.has(path);
  }

  /** Whether `path` is a file of the repository itself, with no link on the way to it. */
  holds(path: string): boolean {
    return this.items.get(path)?.kind === 'own';
  }

  /** The paths that were added, removed or changed since the last `reset`. */
  changes(): string[] {
    return this.touched().filter((path) => !this.isAsMade(path));
  }

  /** Makes the copy the snapshot again, with these texts in place of their files. */
  reset(patched: ReadonlyMap<string, string>): void {
    const stale = new Set(this.touched());
    for (const path of [...this.patched.keys(), ...patched.keys()]) {
      if (this.patched.get(path) !== patched.get(path)) stale.add(path);
    }
    this.patched = patched;
    // Sorted, so that a link that took the place of a folder goes before anything below it.
    for (const path of [...stale].sort()) {
      const item = this.items.get(path);
      if (item && !patched.has(path) && this.hasDrifted(path)) throw drifted(path);
      remove(join(this.root, path));
      if (item) this.make(path, item);
    }
  }

  /** The user's own files that are no longer as they were copied. */
  drift(): string[] {
    return [...this.sourceStamps.keys()].filter((path) => this.hasDrifted(path));
  }

  private hasDrifted(path: string): boolean {
    const item = this.items.get(path);
    return (
      item !== undefined && 'source' in item && stampOf(item.source) !== this.sourceStamps.get(path)
    );
  }

  private touched(): string[] {
    const unseen = new Set(this.items.keys());
    const touched: string[] = [];
    const visit = (folder: string): void => {
      for (const name of readdirSync(join(this.root, folder))) {
        const path = folder + name;
        const stamp = this.stampAt(path);
        if (stamp !== this.stamps.get(path)) touched.push(path);
        else if (stamp === 'folder') visit(`${path}/`);
        unseen.delete(path);
      }
    };
    if (stampOf(this.root) !== 'folder') {
      const hint = 'A check or the worker removed it. Nothing was changed in your files.';
      throw new BugHunterError('copy-lost', 'The temporary copy is gone.', { hint });
    }
    visit('');
    return [...touched, ...unseen];
  }

  /** A formatter may write a file again with the same bytes. */
  private isAsMade(path: string): boolean {
    const item = this.items.get(path);
    const file = join(this.root, path);
    if (item?.kind !== 'own' || this.hasDrifted(path)) return false;
    if (!this.stampAt(path)?.startsWith('file')) return false;
    return readFileSync(file).equals(
      Buffer.from(this.patched.get(path) ?? readFileSync(item.source)),
    );
  }

  private stampAt(path: string): string | undefined {
    return stampOf(join(this.root, path), true);
  }

  private make(path: string, item: Item): void {
    const file = join(this.root, path);
    const text = this.patched.get(path);
    if (item.kind === 'folder') mkdirSync(file);
    else if (item.kind === 'link') link(item.target, file);
    else if (item.kind !== 'launcher' && text === undefined) {
      // A clone where the file system has them. Never a hard link: a write would reach the source.
      copyFileSync(item.source, file, constants.COPYFILE_FICLONE);
    } else {
      const moves = item.kind === 'launcher' ? item.moves : [];
      writeFileSync(file, text ?? relocate(readFileSync(item.source), moves));
      chmodSync(file, statSync(item.source, { throwIfNoEntry: false })?.mode ?? 0o644);
    }
    this.stamps.set(path, this.stampAt(path));
  }
}

/** Each path is replaced once, by the first move that fits. */
function relocate(bytes: Buffer, moves: readonly [string, string][]): Buffer {
  const inBytes = (path: string): string => Buffer.from(path).toString('latin1');
  const moved = (text: string, [move, ...rest]: readonly [string, string][]): string =>
    move === undefined
      ? text
      : text
          .split(inBytes(move[0]))
          .map((part) => moved(part, rest))
          .join(inBytes(move[1]));
  return bytes.includes(0) ? bytes : Buffer.from(moved(bytes.toString('latin1'), moves), 'latin1');
}

function stampOf(file: string, withChangeTime: boolean = false): string | undefined {
  try {
    const found = lstatSync(file);
    if (found.isDirectory()) return 'folder';
    const { size, mtimeMs, mode, ino, ctimeMs } = found;
    return [
      found.isFile() ? 'file' : 'other',
      size,
      mtimeMs,
      mode,
      ino,
      withChangeTime && ctimeMs,
    ].join();
  } catch {
    return undefined;
  }
}

function link(target: string, file: string): void {
  // Windows lets anyone make a junction, but not a symbolic link.
  const toFolder = !/\.\w+$/.test(basename(target));
  if (process.platform === 'win32' && toFolder)
    symlinkSync(resolve(dirname(file), target), file, 'junction');
  else symlinkSync(target, file);
}

function drifted(path: string): BugHunterError {
  return new BugHunterError('source-changed', `${path} changed during the fix.`, {
    hint: 'Run the command again.',
  });
}

/** A check may leave folders that cannot be written, as Go does. */
function remove(path: string): void {
  const unlock = (folder: string): void => {
    if (stampOf(folder) !== 'folder') return;
    chmodSync(folder, 0o700);
    for (const name of readdirSync(folder)) unlock(join(folder, name));
  };
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    rmSync(path, options);
  } catch {
    unlock(path);
    rmSync(path, options);
  }
}
