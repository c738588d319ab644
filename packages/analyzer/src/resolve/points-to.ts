import { NONE } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Program } from '../program/program.js';
import { roomsFor } from './tangles.js';

/** The room that a slot starts with. One that needs more waits for `widen`. */
const ROOM = 24;
const ROOM_WITH_SELECTORS = 64;
const SPARE = 100_000;
const EMPTY: readonly number[] = [];

/** `Mask` has a bit for each token, and tells at once that most tokens are not there. */
const Field = { Count: 0, Announced: 1, Mask: 2, FirstLink: 3, LastLink: 4, Flags: 5 } as const;
const ROW = 6;
/** `Lossy`: it has turned a token away. */
const Is = { Heard: 1, Lossy: 2, Wide: 4, Tangled: 8 } as const;

function doubled(values: Int32Array): Int32Array {
  const larger = new Int32Array(values.length * 2);
  larger.set(values);
  return larger;
}

type Listener = (token: number) => void;

/**
 * The identities that each value may have, as a flow-insensitive fixed point. A token is the node
 * that allocated an object or function, a class's `this` node for its instances, or a negative
 * library selector. Slots from `program.size` on are fields and other values that no node names.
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
  /** The slots that have filled their first room. */
  private readonly full: number[] = [];
  private readonly wide: Map<number, { members: Set<number>; room: number }> = new Map();
  /** Pairs of a slot and a token that it has turned away since the last `widen`. */
  private refused: Int32Array = new Int32Array(1024);
  private refusedEnd: number = 0;
  /** How many more tokens all widened slots may take, which keeps the work linear. */
  private spare: number;

  constructor(private readonly program: Program) {
    this.sets = new Array<undefined>(program.size).fill(undefined);
    this.spare = SPARE + program.size;
    this.slots = new Int32Array((program.size * 2 + 1) * ROW);
  }

  newSlot(): number {
    if (this.sets.length * ROW >= this.slots.length) this.slots = doubled(this.slots);
    return this.sets.push(undefined) - 1;
  }

  tokens(node: number): readonly number[] {
    return node === NONE ? EMPTY : (this.sets[this.slot(node)] ?? EMPTY);
  }

  has(node: number, token: number): boolean {
    if (node === NONE) return false;
    return this.wide.get(this.slot(node))?.members.has(token) ?? this.tokens(node).includes(token);
  }

  /** Whether the value may be almost anything, so that only some of its tokens are known. */
  isSaturated(node: number): boolean {
    return node !== NONE && this.is(this.slot(node), Is.Lossy | Is.Tangled);
  }

  /** Says that the value has too many identities to list. */
  giveUp(node: number): void {
    this.mark(this.slot(node), Is.Tangled);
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
    if (this.is(slot, Is.Heard)) this.listeners.get(slot)?.push(listener);
    else this.listeners.set(slot, [listener]);
    this.mark(slot, Is.Heard);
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

  /**
   * Gives room to the slots that need more, such as those of a long table or a much-used wrapper,
   * and tells whether there were any. A tangle gets none, and the rest of its tokens are lost.
   */
  widen(): boolean {
    const { refused, refusedEnd } = this;
    if (refusedEnd === 0) return false;
    this.refused = new Int32Array(1024);
    this.refusedEnd = 0;
    const sources = new MultiMap<number, number>();
    for (const slot of this.full) {
      for (
        let link = this.get(slot, Field.FirstLink);
        link !== 0;
        link = this.links[link + 1] ?? 0
      ) {
        const target = this.links[link] ?? 0;
        if (this.get(target, Field.Count) >= ROOM && !this.is(target, Is.Tangled))
          sources.add(target, slot);
      }
    }
    const open = this.full.filter((slot) => !this.is(slot, Is.Tangled));
    const rooms = roomsFor(open, sources, (slot) => this.is(slot, Is.Tangled));
    for (const slot of open) {
      const room = rooms.get(slot) ?? 0;
      if (room <= ROOM || this.spare <= 0) this.mark(slot, Is.Tangled);
      else if (!this.is(slot, Is.Wide)) {
        this.wide.set(slot, { members: new Set(this.sets[slot]), room });
        this.slots[slot * ROW + Field.Flags] = (this.get(slot, Field.Flags) & ~Is.Lossy) | Is.Wide;
      }
    }
    for (let at = 0; at < refusedEnd; at += 2) {
      const slot = refused[at] ?? 0;
      if (!this.is(slot, Is.Tangled)) this.addTo(slot, refused[at + 1] ?? 0);
    }
    return this.queue.length > 0;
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
      const listeners = this.is(slot, Is.Heard) ? this.listeners.get(slot) : undefined;
      const count = listeners?.length ?? 0;
      for (let next = 0; next < count; next++) listeners?.[next]?.(token);
      announce(slot, token);
    }
  }

  private addTo(slot: number, token: number): void {
    const { slots } = this;
    const row = slot * ROW;
    const count = slots[row + Field.Count] ?? 0;
    const bit = 1 << (Math.imul(token, 0x9e3779b1) >>> 27);
    const mask = slots[row + Field.Mask] ?? 0;
    if (count === 0) {
      this.sets[slot] = [token];
    } else if (count < ROOM) {
      const set = this.sets[slot] ?? [];
      if (mask & bit && set.includes(token)) return;
      if (set.push(token) === ROOM) this.full.push(slot);
    } else if (!this.addToFull(slot, token, count)) return;
    if (slots[row + Field.Announced] === count) this.queue.push(slot);
    slots[row + Field.Count] = count + 1;
    slots[row + Field.Mask] = mask | bit;
  }

  /** Tells whether the token was new, and had room. */
  private addToFull(slot: number, token: number, count: number): boolean {
    const flags = this.get(slot, Field.Flags);
    const isTangled = (flags & Is.Tangled) !== 0;
    let hasRoom = token < 0 && count < ROOM_WITH_SELECTORS;
    if (isTangled && !hasRoom) return false;
    const set = this.sets[slot] ?? [];
    const wide = flags & Is.Wide ? this.wide.get(slot) : undefined;
    if (wide ? wide.members.has(token) : set.includes(token)) return false;
    if (wide && !hasRoom) hasRoom = count < wide.room && this.spare-- > 0;
    if (hasRoom) {
      wide?.members.add(token);
      set.push(token);
      return true;
    }
    this.mark(slot, wide ? Is.Tangled : Is.Lossy);
    if (wide) return false;
    if (this.refusedEnd === this.refused.length) this.refused = doubled(this.refused);
    this.refused[this.refusedEnd++] = slot;
    this.refused[this.refusedEnd++] = token;
    return false;
  }

  private is(slot: number, flags: number): boolean {
    return (this.get(slot, Field.Flags) & flags) !== 0;
  }

  private mark(slot: number, flag: number): void {
    this.slots[slot * ROW + Field.Flags] = this.get(slot, Field.Flags) | flag;
  }

  private get(slot: number, field: number): number {
    return this.slots[slot * ROW + field] ?? 0;
  }

  private slot(node: number): number {
    return node < this.program.size ? this.program.origin(node) : node;
  }
}
