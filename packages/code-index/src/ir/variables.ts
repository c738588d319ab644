import { remember } from '@bug-hunter/contracts/internal';
import type { IrBuilder, Span } from './ir-builder.js';
import { Flag, NONE, Op } from './module-ir.js';

/** With more writes than this, every closure sees them all, through one shared node. */
const MAX_ORDERED_WRITES = 64;

export interface Variable {
  readonly name: string;
  /** The function that declares it. */
  readonly owner: number;
  /** It is assigned once, so branches and loops need not merge it. */
  readonly constant: boolean;
  /** Its scope has ended. */
  closed: boolean;
  readonly writes: { value: number; writer: number }[];
  /** The uses in its own function. */
  readonly reads: number[];
}

/** The assignments of one branch. A loop's layer holds the values at the top of an iteration. */
export interface Layer {
  readonly parent: Layer | undefined;
  readonly values: Map<Variable, number>;
  readonly loop?: Span;
}

interface Capture {
  variable: Variable;
  cell: number;
  /** How many writes came before the closure was made. */
  seen: number;
}

/** Scopes, and the value that each variable has at the point being lowered. */
export class Variables {
  layer: Layer = { parent: undefined, values: new Map() };

  private readonly scopes: Map<string, Variable>[] = [new Map()];
  private readonly suspended: Map<number, Layer> = new Map();
  private readonly captures: Capture[] = [];
  private readonly shared: Set<Variable> = new Set();
  /** All but those with one value, which is assigned before every use. */
  private readonly varying: Set<Variable> = new Set();

  constructor(private readonly ir: IrBuilder) {}

  inScope<T>(body: () => T): T {
    const scope = new Map<string, Variable>();
    this.scopes.push(scope);
    const result = body();
    this.scopes.pop();
    for (const variable of scope.values()) variable.closed = true;
    return result;
  }

  /** Lowers a function in place, while the values of the function around it stand still. */
  inFunction(fn: number, body: () => void): void {
    const { owner } = this.ir;
    const { layer } = this;
    this.suspended.set(owner, layer);
    this.ir.owner = fn;
    this.layer = { parent: undefined, values: new Map() };
    this.inScope(body);
    this.ir.owner = owner;
    this.layer = layer;
    this.suspended.delete(owner);
  }

  declare(name: string, constant: boolean = false): Variable {
    const scope = this.scopes.at(-1);
    const variable = scope?.get(name) ?? {
      name,
      owner: this.ir.owner,
      constant,
      closed: false,
      writes: [],
      reads: [],
    };
    scope?.set(name, variable);
    return variable;
  }

  /** The first names that the current function has assigned so far. */
  assigned(limit: number): string[] {
    const names: string[] = [];
    for (const scope of this.scopes) {
      for (const { name, owner, writes } of scope.values()) {
        if (owner !== this.ir.owner || names.length === limit) break;
        if (writes.length > 0) names.push(name);
      }
    }
    return names;
  }

  find(name: string): Variable | undefined {
    for (let depth = this.scopes.length - 1; depth >= 0; depth--) {
      const variable = this.scopes[depth]?.get(name);
      if (variable) return variable;
    }
    return undefined;
  }

  write(variable: Variable, value: number): void {
    variable.writes.push({ value, writer: this.ir.owner });
    if (variable.owner !== this.ir.owner) this.shared.add(variable);
    // Other scripts, and the markup of a component, can assign to the variables of a file.
    if (variable.writes.length > 1 || variable.owner === 0) this.vary(variable);
    this.layer.values.set(variable, value);
  }

  vary(variable: Variable): void {
    if (!variable.constant) this.varying.add(variable);
  }

  read(variable: Variable, span: Span): number {
    const value = this.valueAt(this.layer, variable, span);
    const node = this.ir.add(Op.Read, span, value === NONE ? [] : [value], variable.name);
    if (!variable.constant && variable.owner === this.ir.owner) variable.reads.push(node);
    return node;
  }

  /** `NONE` when nothing has been assigned yet. */
  valueAt(layer: Layer, variable: Variable, span: Span, owner: number = this.ir.owner): number {
    const loops: [layer: Layer, span: Span][] = [];
    let at = layer;
    for (; at.parent && !at.values.has(variable); at = at.parent) {
      if (at.loop && !variable.constant) loops.push([at, at.loop]);
    }
    let value =
      at.values.get(variable) ??
      (variable.owner === owner ? NONE : this.capture(at, variable, span));
    for (const [{ values }, loop] of loops.reverse()) {
      value = this.ir.add(Op.Read, loop, value === NONE ? [] : [value]);
      values.set(variable, value);
    }
    return value;
  }

  /** Adds the writes that a closure may see or make after the point where it was lowered. */
  linkClosures(): void {
    this.ir.guard = NONE;
    const everyWrite = new Map<Variable, number>();
    for (const variable of this.shared) this.vary(variable);
    for (const { reads } of this.varying)
      for (const read of reads) this.ir.addFlag(read, Flag.Varies);
    for (const { variable, cell, seen } of this.captures) {
      if (this.varying.has(variable)) this.ir.addFlag(cell, Flag.Varies);
      if (variable.writes.length > MAX_ORDERED_WRITES) {
        const all = remember(everyWrite, variable, () => this.anyOf(variable, variable.writes));
        this.ir.append(cell, all);
        continue;
      }
      variable.writes.forEach(({ value, writer }, position) => {
        if (position >= seen || writer !== variable.owner) this.ir.append(cell, value);
      });
    }
    for (const variable of this.shared) {
      const foreign = variable.writes.filter(({ writer }) => writer !== variable.owner);
      const cell = this.anyOf(variable, foreign);
      for (const read of variable.reads) this.ir.append(read, cell);
    }
  }

  private anyOf({ owner }: Variable, writes: Variable['writes']): number {
    const values = writes.map(({ value }) => value);
    this.ir.owner = owner;
    return this.ir.add(Op.Read, this.ir.spanOf(values[0] ?? 0), values);
  }

  private capture(root: Layer, variable: Variable, span: Span): number {
    const outer = this.suspended.get(variable.owner);
    const current = outer ? this.valueAt(outer, variable, span, variable.owner) : NONE;
    if (variable.constant && current !== NONE) return current;
    // The cell serves every use in the closure, so no guard of the first use may stick to it.
    const { guard } = this.ir;
    this.ir.guard = NONE;
    const cell = this.ir.add(Op.Read, span, current === NONE ? [] : [current]);
    this.ir.guard = guard;
    this.captures.push({ variable, cell, seen: current === NONE ? 0 : variable.writes.length });
    root.values.set(variable, cell);
    return cell;
  }
}
