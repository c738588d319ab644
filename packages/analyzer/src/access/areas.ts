import { MultiMap } from '../program/multi-map.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';

/** What starts the paths of a whole application, and so says nothing of one of them. */
const OF_ALL = /^(?:api|rest|v\d+(?:\.\d+)?|Query|Mutation|\{.*\}|\W*)$/;

/** The starts of a path or a procedure's name that hold the name of something, the longest first. */
function startsOf({ kind, path }: Entrance): string[] {
  const parts = path.text
    .replace(/\{\w*\}/g, '{}')
    .split(kind === 'http' ? '/' : '.')
    .filter(Boolean);
  const first = parts.findIndex((part) => !OF_ALL.test(part));
  const starts = parts.map((_, at) => [kind, ...parts.slice(0, at + 1)].join('/'));
  return first < 0 ? [] : starts.slice(first).reverse();
}

/** The entry points of each package, by the starts of their paths. */
export class Areas<T extends { entrance: Entrance }> {
  private readonly byStart: MultiMap<string, T> = new MultiMap();

  constructor(private readonly r: Resolution) {}

  add(one: T): void {
    for (const key of this.keysOf(one)) this.byStart.add(key, one);
  }

  /** The groups that hold it, the smallest first. */
  around(one: T): (readonly T[])[] {
    return this.keysOf(one).map((key) => this.byStart.get(key));
  }

  /** Those whose whole path is the longest start of its own that ends in a parameter. */
  above(one: T): T[] {
    const key = this.keysOf(one).find((start, at) => at > 0 && start.endsWith('{}'));
    return this.byStart.get(key ?? '').filter((other) => this.keysOf(other)[0] === key);
  }

  private keysOf({ entrance }: T): string[] {
    const folder = this.r.packages.folderOf(Math.max(entrance.start, 0));
    return startsOf(entrance).map((start) => `${folder} ${start}`);
  }
}
