import { Shelf, bytesOf, type Layout, type Removal, type ShelfOptions } from './shelf.js';

const PACKS: Layout = { folders: /^scans$/, pathOf: (key) => `scans/${key}.pack` };

/** The shelf that has one pack for each project. */
export class PackFolder extends Shelf {
  constructor(options: Pick<ShelfOptions, 'directory'> & Partial<ShelfOptions>) {
    const { directory, maxBytes = 1024 ** 3, maxAgeDays = 30, now = Date.now } = options;
    super(PACKS, { directory, maxEntries: Infinity, maxBytes, maxAgeDays, now });
  }

  stats(): { projects: number; bytes: number } {
    const packs = this.entries();
    return { projects: packs.length, bytes: bytesOf(packs) };
  }

  prune(): Removal {
    return this.evict();
  }
}
