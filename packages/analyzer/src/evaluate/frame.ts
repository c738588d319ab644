import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Bodies } from '../program/bodies.js';
import type { Program } from '../program/program.js';
import type { Value } from './values.js';

/** How sure it is that code runs. `Unlikely` code needs a setting that is off by default. */
export const Reach = { Dead: 0, Unlikely: 1, Maybe: 2, Sure: 3 } as const;
const REACH = 3;
/** The guard holds wherever the one around it does. */
const CERTAIN = 4;
/** The guard is that of a `try` whose block is running. */
const TRYING = 8;

/** A loop that is being run. Without a `count`, one turn stands for any number. */
export interface Loop {
  readonly opening: number;
  turn: number;
  count: number | undefined;
}

/** What has been thrown inside a `try`. */
export interface Thrown {
  reach: number;
  /** What the host has said of the first throw that it had a word for. */
  cause: number;
}

/** One run of one function. */
export class Frame {
  readonly nodes: Int32Array;
  readonly loops: Loop[] = [];
  /** `later` are the results after the first. */
  readonly results: { value: Value; later?: Value[] | undefined; reach: number }[] = [];
  /** By call: its results after the first. */
  later: Map<number, readonly Value[] | undefined> | undefined;
  /** The position in `nodes` of the node that is being run. */
  at: number = 0;
  hasEnded: boolean = false;
  /** What the call that is being run throws does not end this function. */
  isShielded: boolean = false;
  /** The parameters of which the call says nothing. */
  unfilled: number[] | undefined;
  /** By the guard of each `try`, or by a shielded call. */
  thrown: Map<number, Thrown> | undefined;

  private values: (Value | undefined)[];
  private guards: number[];
  /** For a snapshot: the frame, which has what is made after it. */
  private live: Frame | undefined;
  private readonly entryReach: number;

  constructor(
    private readonly program: Program,
    private readonly bodies: Bodies,
    readonly fn: number,
    /** The frame in which the function was made. */
    readonly scope: Frame | undefined,
    readonly caller: Frame | undefined,
  ) {
    this.nodes = bodies.of(fn);
    this.values = new Array<undefined>(this.nodes.length).fill(undefined);
    this.guards = new Array<number>(this.nodes.length).fill(Reach.Dead);
    this.entryReach = caller?.reach ?? Reach.Sure;
  }

  get node(): number {
    return this.at < this.nodes.length ? (this.nodes[this.at] ?? NONE) : NONE;
  }

  /** How sure the current node is, with the calls that lead to it. */
  get reach(): number {
    return Math.min(this.reachOf(this.node), this.entryReach);
  }

  get(node: number): Value | undefined {
    return this.values[this.bodies.position(node)] ?? this.live?.get(node);
  }

  set(node: number, value: Value | undefined): void {
    this.values[this.bodies.position(node)] = value;
  }

  /** What a closure that is made in this turn of a loop goes on seeing. */
  snapshot(): Frame {
    const copy = new Frame(this.program, this.bodies, this.fn, this.scope, undefined);
    copy.values = [...this.values];
    copy.guards = this.guards;
    copy.live = this;
    return copy;
  }

  reachOf(node: number): number {
    return this.reachUnder(this.program.guard(node));
  }

  reachUnder(guard: number): number {
    return this.owns(guard) ? this.stateOf(guard) & REACH : Reach.Sure;
  }

  isCertain(guard: number): boolean {
    return this.owns(guard) && (this.stateOf(guard) & CERTAIN) !== 0;
  }

  isTrying(guard: number): boolean {
    return this.owns(guard) && (this.stateOf(guard) & TRYING) !== 0;
  }

  owns(node: number): boolean {
    return node !== NONE && this.program.owner(node) === this.fn;
  }

  /** `reach` is that of the guard's own test. */
  decide(guard: number, reach: number, isCertain: boolean = false): void {
    this.guards[this.bodies.position(guard)] =
      Math.min(reach, this.reachOf(guard)) | (isCertain ? CERTAIN : 0);
  }

  startTry(guard: number): void {
    this.thrown?.delete(guard);
    this.guards[this.bodies.position(guard)] = this.reachOf(guard) | TRYING;
  }

  endTry(guard: number): void {
    const isCertain = !this.thrown?.has(guard);
    this.decide(guard, this.reachUnder(guard), isCertain);
  }

  /** What stops a throw at the current node from leaving this function: a key of `thrown`, or `NONE`. */
  catcher(): number {
    if (this.isShielded) return this.node;
    let guard = this.program.guard(this.node);
    while (this.owns(guard) && !this.isTrying(guard)) guard = this.program.guard(guard);
    return this.owns(guard) ? guard : NONE;
  }

  /** Whether the guard is that of a `catch`. */
  catches(guard: number): boolean {
    const { program } = this;
    const outcome = program.operand(guard, 0);
    return (
      program.op(guard) === Op.Guard &&
      program.flag(guard) === Branch.Completed &&
      program.op(outcome) === Op.Unknown &&
      guard !== outcome + 1
    );
  }

  /** Nothing that follows the current node on its way runs. */
  leave(): void {
    const { program } = this;
    const loop = this.loops.findLast(({ count }) => count === undefined);
    const outside = loop ? program.guard(loop.opening) : NONE;
    for (let guard = program.guard(this.node); ; guard = program.guard(guard)) {
      // A loop may not run at all.
      if (loop && guard === outside) return;
      if (!this.owns(guard)) return void (this.hasEnded = true);
      const isCertain = this.isCertain(guard);
      this.guards[this.bodies.position(guard)] = Reach.Dead;
      if (!isCertain) return;
    }
  }

  /** Goes on at the node that closes the loop which `opening` opens. */
  skipLoop(opening: number): void {
    const { program } = this;
    const closes = (node: number): boolean =>
      program.op(node) === Op.Region && program.operand(node, 0) === opening;
    while (this.at + 1 < this.nodes.length && !closes(this.nodes[this.at + 1] ?? NONE)) {
      this.at++;
      if (program.op(this.node) === Op.Guard || program.op(this.node) === Op.Either)
        this.decide(this.node, Reach.Dead);
    }
  }

  private stateOf(guard: number): number {
    return this.guards[this.bodies.position(guard)] ?? Reach.Dead;
  }
}
