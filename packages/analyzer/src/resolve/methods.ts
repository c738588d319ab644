import { NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from './resolution.js';

/** A function that is written to a field. */
export interface Method {
  fn: number;
  /** The value that it is written on. */
  holder: number;
}

/** The functions that the program keeps in fields, by name and by holder. */
export class Methods {
  private readonly byName: MultiMap<number, Method> = new MultiMap();
  private readonly names: Set<number> = new Set();
  private readonly sources: Map<number, readonly number[]> = new Map();
  private readonly byToken: Map<number, Set<number>> = new Map();

  constructor(private readonly r: Resolution) {
    const { program, pointsTo, heap } = r;
    for (const node of program.nodes(Op.Store, Op.Define)) {
      const holder = program.operand(node, 0);
      const value = program.origin(program.operand(node, 1));
      const name = program.name(node);
      // Any other value is whatever flows there, and no method of this name.
      const isWritten =
        program.op(value) === Op.Function ||
        (program.op(value) === Op.Call &&
          !pointsTo.isSaturated(value) &&
          program.arguments(value).some((at) => program.op(at) === Op.Function));
      const functions = heap.functionsAt(value);
      if (functions.length === 0) continue;
      this.names.add(name);
      for (const fn of isWritten ? functions : []) this.byName.add(name, { fn, holder });
      for (const token of pointsTo.tokens(holder))
        this.byToken.set(token, (this.byToken.get(token) ?? new Set<number>()).add(name));
    }
  }

  named(name: number): readonly Method[] {
    return this.byName.get(name);
  }

  isName(name: number): boolean {
    return this.names.has(name);
  }

  isHolder(token: number): boolean {
    return this.byToken.has(token);
  }

  owns(token: number, name: number): boolean {
    return this.byToken.get(token)?.has(name) ?? false;
  }

  /** Whether the token has such a method, of its own or from what it inherits or copies. */
  has(token: number, name: number): boolean {
    if (token < 0) return false;
    const sources = remember(this.sources, token, () =>
      this.r.heap.sourcesOf(token).filter((at) => this.isHolder(at)),
    );
    return sources.some((member) => this.owns(member, name));
  }

  /** Whether the code makes instances of exactly this class, which is given as its `this`. */
  isMade(self: number): boolean {
    const { program, calls } = this.r;
    const fn = program.op(self) === Op.This ? program.owner(self) : NONE;
    return fn === NONE || calls.callers.get(fn).some((call) => calls.constructs(call));
  }
}
