import { NONE } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';

/** A value with more possible identities than this is generic plumbing; the rest are dropped. */
const MAX_ALLOCATIONS = 24;
const MAX_TOKENS = 64;
const EMPTY: readonly number[] = [];

type Listener = (token: number) => void;

/**
 * The identities that each value may have, as a flow-insensitive fixed point. A token is the node
 * that allocated an object or function, a class's `this` node for its instances, or a negative
 * library route. Slots from `program.size` on are fields and other values that no node names.
 */
export class PointsTo {
  private readonly sets: (number[] | undefined)[];
  private readonly edges: (number[] | undefined)[];
  private readonly listeners: (Listener[] | undefined)[];
  private readonly announced: number[];
  private queue: number[] = [];

  constructor(private readonly program: Program) {
    this.sets = new Array<undefined>(program.size).fill(undefined);
    this.edges = new Array<undefined>(program.size).fill(undefined);
    this.listeners = new Array<undefined>(program.size).fill(undefined);
    this.announced = new Array<number>(program.size).fill(0);
  }

  newSlot(): number {
    this.edges.push(undefined);
    this.listeners.push(undefined);
    this.announced.push(0);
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
    const slot = this.slot(node);
    const set = this.sets[slot];
    if (!set) {
      this.sets[slot] = [token];
      this.queue.push(slot);
    } else if (set.length < (token < 0 ? MAX_TOKENS : MAX_ALLOCATIONS) && !set.includes(token)) {
      if (this.announced[slot] === set.length) this.queue.push(slot);
      set.push(token);
    }
  }

  connect(from: number, to: number): void {
    if (from === NONE || to === NONE) return;
    const source = this.slot(from);
    const target = this.slot(to);
    if (source === target) return;
    (this.edges[source] ??= []).push(target);
    for (const token of this.sets[source] ?? EMPTY) this.add(target, token);
  }

  /** Calls `listener` once for each token that the value has or gains. */
  listen(node: number, listener: Listener): void {
    if (node === NONE) return;
    const slot = this.slot(node);
    (this.listeners[slot] ??= []).push(listener);
    const count = this.announced[slot] ?? 0;
    for (let at = 0; at < count; at++) listener(this.sets[slot]?.[at] ?? NONE);
  }

  /** Runs to the fixed point, telling `announce` of each new token of each slot. */
  propagate(announce: (slot: number, token: number) => void): void {
    while (this.queue.length > 0) {
      const batch = this.queue;
      this.queue = [];
      for (const slot of batch) {
        const set = this.sets[slot] ?? EMPTY;
        for (let at = this.announced[slot] ?? 0; at < set.length; at++) {
          const token = set[at] ?? NONE;
          this.announced[slot] = at + 1;
          const listeners = this.listeners[slot];
          const count = listeners?.length ?? 0;
          for (const target of this.edges[slot] ?? EMPTY) this.add(target, token);
          for (let next = 0; next < count; next++) listeners?.[next]?.(token);
          announce(slot, token);
        }
      }
    }
  }

  private slot(node: number): number {
    return node < this.program.size ? this.program.origin(node) : node;
  }
}
