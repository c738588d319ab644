import { isAbsolute, posix, relative } from 'node:path';
import { LineMap, decode as decodeBytes } from '@bug-hunter/contracts';
import { maskSecrets, memoized, sha256, type Mask } from '@bug-hunter/contracts/internal';
import type { FileProblem, Pin, Source, StartOptions } from './api.js';
import type { Ledger } from './ledger.js';
import type { QuotedFile } from './quotes.js';
import type { RecordOf } from './records.js';

export interface PinnedFile extends QuotedFile {
  text: string;
}

/**
 * Reads files for one operation and compares them with their pins. It remembers what it read, so
 * each operation needs its own.
 */
export class PinnedReader {
  private readonly fresh = new Map<string, string>();
  private readonly found = new Map<string, FileProblem>();

  constructor(
    private readonly ledger: Ledger,
    private readonly source: Source,
    private readonly decode: NonNullable<StartOptions['decode']> = (bytes) =>
      decodeBytes(bytes).text,
    readonly mask: Mask = maskSecrets,
  ) {}

  get problems(): FileProblem[] {
    return [...this.found.values()];
  }

  /** The pins of files that nobody had read before. The caller stores them. */
  get newPins(): RecordOf<'pin'>[] {
    return [...this.fresh].map(([path, hash]) => ({ kind: 'pin', path, hash }));
  }

  pinOf(path: string): string | undefined {
    return this.ledger.get('pin', path)?.hash ?? this.fresh.get(path);
  }

  /** Takes a hash that was just seen. The first one of a file is its baseline. */
  observe({ path, hash }: Pin): boolean {
    const pin = this.pinOf(path);
    if (pin === undefined) this.fresh.set(path, hash);
    else if (pin !== hash) {
      this.found.set(path, { path, reason: 'changed', detail: 'it changed during the run' });
    }
    return pin === undefined || pin === hash;
  }

  check(paths: Iterable<string>): void {
    for (const path of new Set(paths)) {
      const result = this.source.hash(path);
      if (result.ok) this.observe({ path, hash: result.hash });
      else this.found.set(path, { path, reason: result.reason, detail: result.detail });
    }
  }

  /** A path as a worker may spell it, relative to the root and with `/`. */
  normalise(path: string): string {
    // On Linux a backslash can be part of a name.
    if (this.pinOf(path) !== undefined) return path;
    const inRoot = isAbsolute(path) ? relative(this.source.root, path) : path;
    return posix.normalize(inRoot.replaceAll('\\', '/'));
  }

  /** The text of the pinned bytes. A file that never existed is no drift, so it is no problem. */
  readonly file = memoized((path: string): PinnedFile | undefined => {
    if (isAbsolute(path) || path.includes('\0') || path.split('/').includes('..')) return undefined;
    const result = this.source.read(path);
    if (result.ok) {
      const pinned = this.observe({ path, hash: sha256(result.bytes) });
      if (!pinned) return undefined;
      const text = this.decode(result.bytes, path);
      const [lines, masked] = [new LineMap(text), this.mask(text, path)];
      return { text, lines, shown: masked === text ? lines : new LineMap(masked) };
    }
    if (this.pinOf(path) !== undefined) {
      this.found.set(path, { path, reason: result.reason, detail: result.detail });
    }
    return undefined;
  });
}
