import { Branch, Flag, NONE, Op, type Fault, type ModuleIr } from '@bug-hunter/code-index/internal';
import { compareText, groupBy, memoized } from '@bug-hunter/contracts/internal';
import { linkDeclarations, type Relinking } from './declarations.js';
import { FolderPackages } from './folder-packages.js';
import { MultiMap } from './multi-map.js';
import { positionOfResult } from './results.js';

export interface SourceModule {
  path: string;
  ir: ModuleIr;
  /** The file that each specifier names, for those that name a file of the repository. */
  imports: Readonly<Record<string, string>>;
}

export interface LinkedModule {
  path: string;
  language: string;
  /** Its first node, which is the function of its body. */
  base: number;
  /** The files of one package have the same. */
  exports: number;
}

/** Every module's nodes under one numbering, with names interned and imports linked. */
export class Program {
  readonly size: number;
  readonly modules: LinkedModule[] = [];
  readonly faults: Fault[] = [];
  /** The name of each package that is a folder of files, by its exports. */
  readonly packageNames: ReadonlyMap<number, string>;

  private readonly ops: Uint8Array;
  private readonly flags: Uint8Array;
  private readonly names: Int32Array;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly owners: Int32Array;
  private readonly guards: Int32Array;
  private readonly firstOperand: Int32Array;
  private readonly flatOperands: Int32Array;
  private readonly origins: Int32Array;
  private readonly strings: string[] = [];
  private readonly ids: Map<string, number> = new Map();
  private readonly imported: Map<number, number> = new Map();
  private readonly byOp: number[][] = [];
  private readonly byOps: Map<string, number[]> = new Map();
  private readonly defines: Map<number, Map<number, number>> = new Map();
  private annotations: MultiMap<number, number> | undefined;
  private readonly returned: Map<number, number[]> = new Map();
  private dead: Uint8Array | undefined;

  constructor(sources: readonly SourceModule[]) {
    const sorted = sources.toSorted((a, b) => compareText(a.path, b.path));
    let size = 0;
    let operandCount = 0;
    for (const { path, ir } of sorted) {
      this.modules.push({ path, language: ir.language, base: size, exports: size + ir.exports });
      size += ir.op.length;
      operandCount += ir.operands.length;
    }
    this.size = size;
    this.ops = new Uint8Array(size);
    this.flags = new Uint8Array(size);
    this.names = new Int32Array(size);
    this.starts = new Int32Array(size);
    this.ends = new Int32Array(size);
    this.owners = new Int32Array(size);
    this.guards = new Int32Array(size);
    this.origins = new Int32Array(size).fill(NONE);
    this.firstOperand = new Int32Array(size + 1);
    this.flatOperands = new Int32Array(operandCount);
    const folders = new FolderPackages(sorted, this.modules);
    const byPath = new Map(this.modules.map(({ path, exports }) => [path, exports]));
    const exportsOf = (path: string): number | undefined => folders.at(path) ?? byPath.get(path);
    this.modules.forEach((module, at) => sorted[at] && this.link(sorted[at], module, exportsOf));
    this.preferOwnNames();
    this.packageNames = folders.names;
    if (folders.names.size > 0) linkDeclarations(this, (...change) => this.relink(...change));
  }

  // A typed array is many times slower once it has been read outside its range, hence the tests.
  op(node: number): Op {
    return node < 0 || node >= this.size ? Op.Unknown : (this.ops[node] ?? Op.Unknown);
  }

  flag(node: number): number {
    return node < 0 ? 0 : (this.flags[node] ?? 0);
  }

  /** Whether the node has one of these `Flag`s, for an op whose flags add up. */
  hasFlag(node: number, ...flags: number[]): boolean {
    return flags.some((flag) => (this.flag(node) & flag) !== 0);
  }

  name(node: number): number {
    return node < 0 ? NONE : (this.names[node] ?? NONE);
  }

  /** The node's name as text; empty when it has none. */
  text(node: number): string {
    return this.string(this.name(node));
  }

  string(id: number): string {
    return id < 0 ? '' : (this.strings[id] ?? '');
  }

  intern(text: string): number {
    let id = this.ids.get(text);
    if (id === undefined) this.ids.set(text, (id = this.strings.push(text) - 1));
    return id;
  }

  start(node: number): number {
    return this.starts[node] ?? 0;
  }

  end(node: number): number {
    return this.ends[node] ?? 0;
  }

  owner(node: number): number {
    return node < 0 ? NONE : (this.owners[node] ?? NONE);
  }

  guard(node: number): number {
    return node < 0 ? NONE : (this.guards[node] ?? NONE);
  }

  arity(node: number): number {
    return node < 0 ? 0 : (this.firstOperand[node + 1] ?? 0) - (this.firstOperand[node] ?? 0);
  }

  operand(node: number, position: number): number {
    if (position >= this.arity(node)) return NONE;
    return this.flatOperands[(this.firstOperand[node] ?? 0) + position] ?? NONE;
  }

  operands(node: number, from: number = 0): number[] {
    const result: number[] = [];
    const first = node < 0 ? 0 : (this.firstOperand[node] ?? 0);
    const end = first + this.arity(node);
    for (let at = first + from; at < end; at++) result.push(this.flatOperands[at] ?? NONE);
    return result;
  }

  /** The positional arguments of a call, or the parameters of a function. */
  arguments(node: number): number[] {
    const values = this.operands(node, 2);
    if (this.keywords(node) !== NONE) values.pop();
    return values;
  }

  argument(node: number, position: number): number {
    const value = this.operand(node, position + 2);
    return this.isKeywords(value) ? NONE : value;
  }

  /** The object that holds the named arguments of a call, or `NONE`. */
  keywords(call: number): number {
    const last = this.arity(call) > 2 ? this.operand(call, this.arity(call) - 1) : NONE;
    return this.isKeywords(last) ? last : NONE;
  }

  /** The argument that a call writes out under this name, or `NONE`. */
  keyword(call: number, name: string): number {
    return this.defined(this.keywords(call), this.ids.get(name) ?? NONE);
  }

  /** The argument with one of these names, or else the one at this position; or `NONE`. */
  passed(call: number, position: number, ...names: string[]): number {
    const named = names.map((name) => this.keyword(call, name));
    return named.find((node) => node !== NONE) ?? this.argument(call, position);
  }

  /** Every node with one of these operations, in order. */
  nodes(...ops: Op[]): readonly number[] {
    const key = ops.join();
    let found = this.byOps.get(key);
    if (found) return found;
    if (this.byOp.length === 0) {
      for (let op = 0; op < 256; op++) this.byOp.push([]);
      for (let node = 0; node < this.size; node++) this.byOp[this.ops[node] ?? 0]?.push(node);
    }
    const lists = [...new Set(ops)].map((op) => this.byOp[op] ?? []);
    found =
      lists.length === 1
        ? (lists[0] ?? [])
        : Array.from(new Int32Array(([] as number[]).concat(...lists)).sort());
    this.byOps.set(key, found);
    return found;
  }

  /** The nodes with this operation and name, in order. */
  named(op: Op, name: number): readonly number[] {
    return this.byName(op).get(name) ?? [];
  }

  private readonly byName = memoized((op: Op) => groupBy(this.nodes(op), (at) => this.name(at)));

  /** The values that a function returns; of several results, those at one position. */
  returns(fn: number, position: number = 0): readonly number[] {
    if (position === 0) return this.returned.get(fn) ?? [];
    const exits = this.exits().get(fn) ?? [];
    return exits
      .filter((exit) => position < this.arity(exit) && this.isDead(exit) === this.isDead(fn))
      .map((exit) => this.operand(exit, position));
  }

  private readonly exits = memoized(() => groupBy(this.nodes(Op.Return), (at) => this.owner(at)));

  /** 1 for a member that is the second result of a call, and so on; else 0. */
  resultPosition(node: number): number {
    const isOfCall = this.op(node) === Op.Member && this.op(this.operand(node, 0)) === Op.Call;
    return isOfCall && this.packageNames.size > 0 ? positionOfResult(this.text(node)) : 0;
  }

  /** What an import stands for; `NONE` for a library. */
  importTarget(node: number): number {
    return this.imported.get(node) ?? NONE;
  }

  /** The node that made this value, looking through variables that have one possible value. */
  origin(node: number): number {
    if (node < 0) return NONE;
    const known = this.origins[node];
    if (known !== NONE) return known ?? NONE;
    let at = node;
    // `const a = b, b = a` is a cycle, so the walk is bounded.
    for (let hops = 0; hops < 200; hops++) {
      const op = this.op(at);
      let next = NONE;
      if (op === Op.Read && this.arity(at) === 1) next = this.operand(at, 0);
      else if (op === Op.Import) next = this.importTarget(at);
      if (next === NONE) break;
      at = next;
    }
    return (this.origins[node] = at);
  }

  /** The origins that a value may have, looking through merges, defaults, `||` and `&&`. */
  candidates(node: number, limit: number = 16): number[] {
    const seen = new Set([this.origin(node)]);
    const found: number[] = [];
    for (const at of seen) {
      const choices = seen.size > limit ? undefined : this.writtenChoices(at);
      if (!choices) found.push(at);
      else for (const choice of choices) seen.add(this.origin(choice));
    }
    return found;
  }

  /** The operands that a node evaluates to, when it only chooses between them. */
  choices(node: number): number[] | undefined {
    const written = this.writtenChoices(node);
    if (!written || !this.dead) return written;
    if (this.isDead(node)) return [];
    return written.length === 1 ? written : written.filter((choice) => !this.isDead(choice));
  }

  /** From now on, no value comes out of the marked nodes through `choices` or `returns`. */
  leaveOut(dead: Uint8Array): void {
    this.dead = dead;
    for (const [fn, values] of this.returned) {
      if (this.isDead(fn) || !values.some((value) => this.isDead(value))) continue;
      const live = values.filter((value) => !this.isDead(value));
      this.returned.set(fn, live);
    }
  }

  isDead(node: number): boolean {
    return node >= 0 && node < this.size && this.dead?.[node] === 1;
  }

  /** Whether a type or a decorator is attached to the value. */
  isAnnotated(node: number): boolean {
    return this.annotationsOf(node).length > 0;
  }

  /** The types and decorators that are attached to the value. */
  annotationsOf(node: number): readonly number[] {
    if (!this.annotations) {
      this.annotations = new MultiMap();
      for (const at of this.nodes(Op.Annotate))
        this.annotations.add(this.operand(at, 0), this.operand(at, 1));
    }
    return this.annotations.get(node);
  }

  isCall(node: number): boolean {
    const op = this.op(node);
    return op === Op.Call || op === Op.New;
  }

  /** Whether the node has this operation and this `spelling`. */
  is(node: number, op: Op, spelling: string | RegExp): boolean {
    if (this.op(node) !== op) return false;
    const own = this.spelling(node);
    return typeof spelling === 'string' ? own === spelling : spelling.test(own);
  }

  isParameterOf(node: number, fn: number): boolean {
    return this.op(node) === Op.Parameter && this.owner(node) === fn;
  }

  /** Whether the node stands for each element of a list in turn. */
  isElement(node: number): boolean {
    return this.op(node) === Op.Index && this.arity(node) === 1;
  }

  /** Whether the node guards one side of a condition, and not what follows a call. */
  isBranch(node: number): boolean {
    return this.op(node) === Op.Guard && this.flag(node) !== Branch.Completed;
  }

  /** Whether the node is in no function but its module's. */
  isAtTop(node: number): boolean {
    return this.owner(this.owner(node)) === NONE;
  }

  isInside(node: number, fn: number): boolean {
    let at = this.owner(node);
    // A function's node comes before all that is inside it.
    while (at > fn) at = this.owner(at);
    return at === fn;
  }

  /** Whether every path to `node` has passed the guard `guard`. */
  isUnder(node: number, guard: number): boolean {
    let at = this.guard(node);
    while (at > guard) at = this.guard(at);
    return at === guard;
  }

  /** The name by which the source refers to a value: `b` for `a.b`, and for `a.b()`. */
  spelling(node: number): string {
    return this.text(this.isCall(node) ? this.operand(node, 0) : node);
  }

  moduleOf(node: number): LinkedModule {
    let low = 0;
    let high = this.modules.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.modules[middle]?.base ?? 0) <= node) low = middle;
      else high = middle - 1;
    }
    const module = this.modules[low];
    if (!module) throw new RangeError(`node ${node} is in no module`);
    return module;
  }

  private writtenChoices(node: number): number[] | undefined {
    const op = this.op(node);
    if (op === Op.Read) return this.operands(node);
    if (op !== Op.Operator) return undefined;
    const operator = this.text(node);
    if (operator === 'or') return this.operands(node);
    return operator === 'and' ? this.operands(node, 1) : undefined;
  }

  private isKeywords(node: number): boolean {
    return this.op(node) === Op.Object && this.flag(node) === Flag.Keywords;
  }

  private defined(object: number, name: number): number {
    if (name === NONE || this.op(object) !== Op.Object) return NONE;
    let defines = this.defines.get(object);
    if (!defines) {
      // Backwards, so that the first of a name stays.
      const entries = this.operands(object).reverse();
      this.defines.set(object, (defines = new Map(entries.map((at) => [this.name(at), at]))));
    }
    return this.operand(defines.get(name) ?? NONE, 1);
  }

  /** What a package defines under a name hides its file of that name, except before `import` in `from a.b import c`. */
  private preferOwnNames(): void {
    const holders = new Set(
      [...this.imported.keys()].map((node) => this.operand(this.operand(node, 0), 0)),
    );
    const hidden = [...this.imported].filter(([node, target]) => {
      const member = this.operand(node, 0);
      if (member === NONE || member === target || holders.has(node)) return false;
      let value = this.defined(this.importTarget(this.operand(member, 0)), this.name(member));
      while (this.op(value) === Op.Read && this.operand(value, 0) < value) {
        value = this.operand(value, 0);
      }
      return value !== NONE && this.importTarget(value) !== target;
    });
    for (const [node] of hidden) this.imported.set(node, this.operand(node, 0));
  }

  private relink(node: number, { value, name, flag }: Relinking): void {
    if (name !== undefined) this.names[node] = name;
    if (flag !== undefined) this.flags[node] = flag;
    if (value === undefined) return;
    this.ops[node] = Op.Read;
    this.flatOperands[this.firstOperand[node] ?? 0] = value;
  }

  private link(
    { ir, imports }: SourceModule,
    { base, exports }: LinkedModule,
    exportsOf: (path: string) => number | undefined,
  ): void {
    const shift = (node: number = NONE): number =>
      node === NONE ? NONE : node === ir.exports ? exports : node + base;
    const ids = ir.strings.map((text) => this.intern(text));
    const operandBase = this.firstOperand[base] ?? 0;
    for (const fault of ir.faults) this.faults.push({ ...fault, node: shift(fault.node) });
    this.ops.set(ir.op, base);
    this.flags.set(ir.flag, base);
    this.starts.set(ir.start, base);
    this.ends.set(ir.end, base);
    for (let at = 0; at < ir.operands.length; at++) {
      this.flatOperands[operandBase + at] = shift(ir.operands[at]);
    }
    for (let local = 0; local < ir.op.length; local++) {
      const node = base + local;
      const name = ir.name[local] ?? NONE;
      this.names[node] = name === NONE ? NONE : (ids[name] ?? NONE);
      this.owners[node] = shift(ir.owner[local]);
      this.guards[node] = shift(ir.guard[local]);
      this.firstOperand[node + 1] = operandBase + (ir.firstOperand[local + 1] ?? 0);
      if (ir.op[local] === Op.Return) {
        const values = this.returned.get(this.owner(node));
        if (values) values.push(this.operand(node, 0));
        else this.returned.set(this.owner(node), [this.operand(node, 0)]);
      } else if (ir.op[local] === Op.Import) {
        const file = Object.hasOwn(imports, this.text(node)) ? imports[this.text(node)] : '';
        const target = (file ? exportsOf(file) : undefined) ?? this.operand(node, 0);
        if (target !== NONE) this.imported.set(node, target);
      }
    }
  }
}
