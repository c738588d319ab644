import type { ReadResult } from '@bug-hunter/contracts/internal';
import { isPage, languageOf, mayHaveShebang } from './catalog.js';
import type { Git } from './git.js';
import type { GitEntry } from './git-listing.js';
import { MAX_READ_BYTES, tooLarge, unread } from './read-limits.js';

const PAGE_BYTES = 4 * 1024 * 1024;
const KEPT_BYTES = 128 * 1024 * 1024;

/** Reads Git blobs synchronously. One process fetches a page of neighbours that will be wanted too. */
export class BlobStore {
  private readonly pageOf = new Map<string, string[]>();
  private readonly kept = new Map<string, Uint8Array>();
  private keptBytes = 0;

  private constructor(
    private readonly git: Git,
    private readonly sizes: ReadonlyMap<string, number>,
    entries: readonly GitEntry[],
  ) {
    let page: string[] = [];
    let bytes = 0;
    for (const { raw, id } of entries) {
      const size = sizes.get(id) ?? Infinity;
      const likely =
        languageOf(raw) !== undefined ||
        mayHaveShebang(raw) ||
        isPage(raw) ||
        raw.endsWith('.json');
      if (!likely || size > PAGE_BYTES || this.pageOf.has(id)) continue;
      if (bytes + size > PAGE_BYTES) [page, bytes] = [[], 0];
      page.push(id);
      bytes += size;
      this.pageOf.set(id, page);
    }
  }

  static async open(git: Git, entries: readonly GitEntry[]): Promise<BlobStore> {
    const ids = entries.filter(({ kind }) => kind !== 'submodule').map(({ id }) => `${id}\n`);
    const asked = await git.attempt(['cat-file', '--batch-check', '--buffer'], ids.join(''));
    // Git gives up at the first blob that a partial clone lacks, so list what it does have.
    const { stdout } =
      asked.exitCode === 0
        ? asked
        : await git.output(['cat-file', '--batch-check', '--batch-all-objects', '--unordered']);
    const sizes = new Map<string, number>();
    for (const [, id = '', size] of stdout.toString().matchAll(/^(\w+) blob (\d+)$/gm)) {
      sizes.set(id, Number(size));
    }
    return new BlobStore(git, sizes, entries);
  }

  read(id: string): ReadResult {
    const size = this.sizes.get(id);
    if (size === undefined) return unread('unreadable', 'this clone lacks its content');
    if (size > MAX_READ_BYTES) return tooLarge(size, MAX_READ_BYTES);
    if (!this.kept.has(id)) this.fetch(this.pageOf.get(id) ?? [id]);
    // A damaged neighbour ends the page early.
    if (!this.kept.has(id)) this.fetch([id]);
    const bytes = this.kept.get(id);
    return bytes ? { ok: true, bytes: bytes.slice() } : unread('unreadable', 'Git cannot read it');
  }

  private fetch(page: readonly string[]): void {
    for (const [id, bytes] of this.kept) {
      if (this.keptBytes <= KEPT_BYTES) break;
      this.kept.delete(id);
      this.keptBytes -= bytes.length;
    }
    const ids = page.filter((id) => !this.kept.has(id));
    const output = this.git.attemptSync(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    let offset = 0;
    for (const id of ids) {
      const size = this.sizes.get(id) ?? 0;
      const header = `${id} blob ${size}\n`;
      const start = offset + header.length;
      if (output.toString('latin1', offset, start) !== header || output[start + size] !== 10)
        return;
      this.kept.set(id, new Uint8Array(output.subarray(start, start + size)));
      this.keptBytes += size;
      offset = start + size + 1;
    }
  }
}
