const NOTHING: readonly never[] = [];

/** A list of values for each key. */
export class MultiMap<K, V> {
  private readonly lists: Map<K, V[]> = new Map();

  add(key: K, value: V): void {
    const list = this.lists.get(key);
    if (list) list.push(value);
    else this.lists.set(key, [value]);
  }

  get(key: K): readonly V[] {
    return this.lists.get(key) ?? NOTHING;
  }

  has(key: K): boolean {
    return this.lists.has(key);
  }

  entries(): Iterable<[K, readonly V[]]> {
    return this.lists.entries();
  }
}
