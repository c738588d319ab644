import { NONE, Op, type Fault, type ModuleIr } from './module-ir.js';

export interface Span {
  start: number;
  end: number;
}

export const NOWHERE: Span = { start: 0, end: 0 };

/** Ordinary code needs under one step for a character. */
const STEPS_PER_CHARACTER = 8;
const SPARE_STEPS = 1_000_000;

/** Collects the nodes of one file. Each new node takes the current `owner` and `guard`. */
export class IrBuilder {
  owner: number = NONE;
  guard: number = NONE;

  private readonly ops: Op[] = [];
  private readonly flags: number[] = [];
  private readonly names: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly owners: number[] = [];
  private readonly guards: number[] = [];
  private readonly operands: (number[] | undefined)[] = [];
  private readonly strings: Map<string, number> = new Map();
  private readonly texts: string[] = [];
  private readonly specifiers: Set<string> = new Set();
  private stepsLeft: number;

  constructor(characters: number) {
    this.stepsLeft = characters * STEPS_PER_CHARACTER + SPARE_STEPS;
  }

  /**
   * Counts work, and throws a RangeError when the file's size no longer explains it. Some code has
   * a graph of quadratic size, such as a loop with a `break` after each of many assignments.
   */
  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw new RangeError('over the lowering budget');
  }

  add(op: Op, span: Span, operands?: number[], name?: string, flag: number = 0): number {
    this.spend(1 + (operands?.length ?? 0));
    if (op === Op.Import && name !== undefined) this.specifiers.add(name);
    this.flags.push(flag);
    this.names.push(name === undefined ? NONE : this.intern(name));
    this.starts.push(span.start);
    this.ends.push(span.end);
    this.owners.push(this.owner);
    this.guards.push(this.guard);
    this.operands.push(operands);
    return this.ops.push(op) - 1;
  }

  /** For operands that are known only later, such as a loop's back edge. */
  append(node: number, operand: number): void {
    this.spend(1);
    (this.operands[node] ??= []).push(operand);
  }

  /** Makes a node a plain use of another value. */
  redirect(node: number, value: number): void {
    this.ops[node] = Op.Read;
    this.names[node] = NONE;
    this.operands[node] = [value];
  }

  addFlag(node: number, flag: number): void {
    this.flags[node] = (this.flags[node] ?? 0) | flag;
  }

  get size(): number {
    return this.ops.length;
  }

  flagOf(node: number): number {
    return this.flags[node] ?? 0;
  }

  opOf(node: number): Op | undefined {
    return this.ops[node];
  }

  nameOf(node: number): string {
    return this.texts[this.names[node] ?? NONE] ?? '';
  }

  ownerOf(node: number): number {
    return this.owners[node] ?? NONE;
  }

  guardOf(node: number): number {
    return this.guards[node] ?? NONE;
  }

  operandsOf(node: number): readonly number[] {
    return this.operands[node] ?? [];
  }

  spanOf(node: number): Span {
    return { start: this.starts[node] ?? 0, end: this.ends[node] ?? 0 };
  }

  finish(language: string, exports: number, faults: Fault[]): ModuleIr {
    const firstOperand = new Int32Array(this.ops.length + 1);
    const flat: number[] = [];
    this.operands.forEach((operands, node) => {
      if (operands) for (const operand of operands) flat.push(operand);
      firstOperand[node + 1] = flat.length;
    });
    return {
      language,
      op: new Uint8Array(this.ops),
      flag: new Uint8Array(this.flags),
      name: new Int32Array(this.names),
      start: new Int32Array(this.starts),
      end: new Int32Array(this.ends),
      owner: new Int32Array(this.owners),
      guard: new Int32Array(this.guards),
      firstOperand,
      operands: new Int32Array(flat),
      strings: this.texts,
      exports,
      specifiers: [...this.specifiers],
      faults,
    };
  }

  private intern(text: string): number {
    let id = this.strings.get(text);
    if (id === undefined) this.strings.set(text, (id = this.texts.push(text) - 1));
    return id;
  }
}
