import { NONE } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';

/** A value with more possible identities than this is generic plumbing; the rest are dropped. */
const MAX_ALLOCATIONS = 24;
const MAX_TOKENS = 64;
const EMPTY: readonly number[] = [];

/** `Mask` has a bit for each token, and tells at once that most tokens are not there. */
const Field = { Count: 0, Announced: 1, Mask: 2, FirstLink: 3, LastLink: 4, IsHeard: 5 } as const;
const ROW = 6;

function doubled(values: Int32Array): Int32Array {
  const larger = new Int32Array(values.length * 2);
  larger.set(values);
  return larger;
}

type Listener = (token: number) => void;

/**
 * The identities that each value may have, as a flow-insensitive fixed point. A token is the node
 * that allocated an object or function, a class's `this` node for its instances, or a negative
 * library route. Slots from `program.size` on are fields and other values that no node names.
 */
export class PointsTo {
  private readonly sets: (number[] | undefined)[];
  private readonly listeners: Map<number, Listener[]> = new Map();
  /** A row of `Field`s for each slot. Most work is on these alone, and stays in the cache. */
  private slots: Int32Array;
  /** Pairs of a target and the next link, from 2 on. */
  private links: Int32Array = new Int32Array(1024);
  private linksEnd: number = 2;
  private queue: number[] = [];

  constructor(private readonly program: Program) {
    this.sets = new Array<undefined>(program.size).fill(undefined);
    this.slots = new Int32Array((program.size * 2 + 1) * ROW);
  }

  newSlot(): number {
    if (this.sets.length * ROW >= this.slots.length) this.slots = doubled(this.slots);
    return this.sets.push(undefined) - 1;
  }

  tokens(node: number): readonly number[] {
    return node === NONE ? EMPTY : (this.sets[this.slot(node)] ?? EMPTY);
  }

  /** Whether tokens may have been dropped from this value. */
  isSaturated(node: number): boolean {
    return this.tokens(node).length >= MAX_ALLOCATIONS;
  }

  add(node: number, token: number): void {
    if (node !== NONE) this.addTo(this.slot(node), token);
  }

  connect(from: number, to: number): void {
    if (from === NONE || to === NONE) return;
    const source = this.slot(from);
    const target = this.slot(to);
    if (source === target) return;
    const link = this.linksEnd;
    if ((this.linksEnd += 2) > this.links.length) this.links = doubled(this.links);
    this.links[link] = target;
    const last = this.get(source, Field.LastLink);
    if (last === 0) this.slots[source * ROW + Field.FirstLink] = link;
    else this.links[last + 1] = link;
    this.slots[source * ROW + Field.LastLink] = link;
    if (this.get(source, Field.Count) === 0) return;
    for (const token of this.sets[source] ?? EMPTY) this.addTo(target, token);
  }

  /** Calls `listener` once for each token that the value has or gains. */
  listen(node: number, listener: Listener): void {
    if (node === NONE) return;
    const slot = this.slot(node);
    if (this.get(slot, Field.IsHeard)) this.listeners.get(slot)?.push(listener);
    else this.listeners.set(slot, [listener]);
    this.slots[slot * ROW + Field.IsHeard] = 1;
    const count = this.get(slot, Field.Announced);
    for (let at = 0; at < count; at++) listener(this.sets[slot]?.[at] ?? NONE);
  }

  /** Runs to the fixed point, telling `announce` of each new token of each slot. */
  propagate(announce: (slot: number, token: number) => void): void {
    while (this.queue.length > 0) {
      const batch = this.queue;
      this.queue = [];
      for (const slot of batch) this.spread(slot, announce);
    }
  }

  private spread(slot: number, announce: (slot: number, token: number) => void): void {
    const set = this.sets[slot] ?? EMPTY;
    for (let at = this.get(slot, Field.Announced); at < set.length; at++) {
      const token = set[at] ?? NONE;
      this.slots[slot * ROW + Field.Announced] = at + 1;
      const { links } = this;
      for (let link = this.get(slot, Field.FirstLink); link !== 0; link = links[link + 1] ?? 0) {
        this.addTo(links[link] ?? 0, token);
      }
      const listeners = this.get(slot, Field.IsHeard) ? this.listeners.get(slot) : undefined;
      const count = listeners?.length ?? 0;
      for (let next = 0; next < count; next++) listeners?.[next]?.(token);
      announce(slot, token);
    }
  }

  private addTo(slot: number, token: number): void {
    const { slots } = this;
    const row = slot * ROW;
    const count = slots[row + Field.Count] ?? 0;
    if (count >= (token < 0 ? MAX_TOKENS : MAX_ALLOCATIONS)) return;
    const bit = 1 << (Math.imul(token, 0x9e3779b1) >>> 27);
    const mask = slots[row + Field.Mask] ?? 0;
    if (count === 0) {
      this.sets[slot] = [token];
    } else {
      const set = this.sets[slot] ?? [];
      if (mask & bit && set.includes(token)) return;
      set.push(token);
    }
    if (slots[row + Field.Announced] === count) this.queue.push(slot);
    slots[row + Field.Count] = count + 1;
    slots[row + Field.Mask] = mask | bit;
  }

  private get(slot: number, field: number): number {
    return this.slots[slot * ROW + field] ?? 0;
  }

  private slot(node: number): number {
    return node < this.program.size ? this.program.origin(node) : node;
  }
}
