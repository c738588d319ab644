import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Bodies } from '../program/bodies.js';
import type { Program } from '../program/program.js';
import type { Value } from './values.js';

/** How sure it is that code runs. `Unlikely` code needs a setting that is off by default. */
export const Reach = { Dead: 0, Unlikely: 1, Maybe: 2, Sure: 3 } as const;
const REACH = 3;
/** The guard holds wherever the one around it does. */
const CERTAIN = 4;

/** A loop that is being run. Without a `count`, one turn stands for any number. */
export interface Loop {
  readonly opening: number;
  turn: number;
  count: number | undefined;
}

/** One run of one function. */
export class Frame {
  readonly nodes: Int32Array;
  readonly loops: Loop[] = [];
  readonly results: { value: Value; reach: number }[] = [];
  /** The position in `nodes` of the node that is being run. */
  at: number = 0;
  /** The `catch` blocks around that node. */
  catching: number = 0;
  hasEnded: boolean = false;

  private readonly values: (Value | undefined)[];
  private readonly guards: Uint8Array;

  constructor(
    private readonly program: Program,
    private readonly bodies: Bodies,
    readonly fn: number,
    /** The frame in which the function was made. */
    readonly scope: Frame | undefined,
    readonly caller: Frame | undefined,
  ) {
    this.nodes = bodies.of(fn);
    this.values = new Array<undefined>(this.nodes.length);
    this.guards = new Uint8Array(this.nodes.length);
  }

  get node(): number {
    return this.nodes[this.at] ?? NONE;
  }

  /** How sure the current node is, with the calls that lead to it. */
  get reach(): number {
    return Math.min(
      this.reachOf(this.node),
      this.catching > 0 ? Reach.Maybe : Reach.Sure,
      this.caller?.reach ?? Reach.Sure,
    );
  }

  get(node: number): Value | undefined {
    return this.values[this.bodies.position(node)];
  }

  set(node: number, value: Value | undefined): void {
    this.values[this.bodies.position(node)] = value;
  }

  reachOf(node: number): number {
    return this.reachUnder(this.program.guard(node));
  }

  reachUnder(guard: number): number {
    return this.owns(guard) ? (this.guards[this.bodies.position(guard)] ?? 0) & REACH : Reach.Sure;
  }

  isCertain(guard: number): boolean {
    return this.owns(guard) && ((this.guards[this.bodies.position(guard)] ?? 0) & CERTAIN) !== 0;
  }

  owns(node: number): boolean {
    return node !== NONE && this.program.owner(node) === this.fn;
  }

  /** `reach` is that of the guard's own test. `isOpen` keeps the other side of it in play. */
  decide(guard: number, reach: number, isOpen: boolean = false): void {
    const { program } = this;
    const opensTry =
      program.flag(guard) === Branch.Completed &&
      program.op(program.operand(guard, 0)) === Op.Unknown;
    const isCertain =
      reach === Reach.Sure && !opensTry && !isOpen && program.op(guard) === Op.Guard;
    this.guards[this.bodies.position(guard)] =
      Math.min(reach, this.reachOf(guard)) | (isCertain ? CERTAIN : 0);
  }

  /** Nothing that follows the current node on its way runs. */
  leave(): void {
    const { program } = this;
    const loop = this.loops.findLast(({ count }) => count === undefined);
    const outside = loop ? program.guard(loop.opening) : NONE;
    for (let guard = program.guard(this.node); ; guard = program.guard(guard)) {
      // A `catch` has no guard of its own, and a loop may not run at all.
      if (loop && guard === outside) return;
      if (this.catching > 0 && guard <= this.catchGuard()) return;
      if (!this.owns(guard)) return void (this.hasEnded = true);
      const isCertain = this.isCertain(guard);
      this.guards[this.bodies.position(guard)] = Reach.Dead;
      if (!isCertain) return;
    }
  }

  /** Goes on at the node that closes the region which `opening` opens. */
  skipRegion(opening: number): void {
    const { program } = this;
    const closes = (node: number): boolean =>
      program.op(node) === Op.Region && program.operand(node, 0) === opening;
    while (this.at + 1 < this.nodes.length && !closes(this.nodes[this.at + 1] ?? NONE)) {
      this.at++;
      if (program.op(this.node) === Op.Guard || program.op(this.node) === Op.Either)
        this.decide(this.node, Reach.Dead);
    }
  }

  private catchGuard(): number {
    const { program } = this;
    for (let at = this.at; at >= 0; at--) {
      const node = this.nodes[at] ?? NONE;
      if (
        program.op(node) === Op.Region &&
        program.text(node) === 'catch' &&
        program.arity(node) === 0
      )
        return program.guard(node);
    }
    return NONE;
  }
}
