import { BaseLowering } from '../../ir/base-lowering.js';
import type { Join } from '../../ir/control-flow.js';
import { NOWHERE, type Span } from '../../ir/ir-builder.js';
import { Op, type Fault } from '../../ir/module-ir.js';
import type { Variable } from '../../ir/variables.js';
import type { Syntax } from '../syntax.js';

const MAX_HOPS = 20;

/** A statement that `break` leaves. `continue` goes on with one that has a `repeat`. */
export interface Breakable {
  label: string | undefined;
  exit: Join;
  repeat?: Join;
}

/** What `return` and `break` mean at the point being lowered. */
export interface Frame {
  results: { type: Syntax | undefined; variable: Variable | undefined }[];
  breakables: Breakable[];
}

/** The state of lowering one Go file. */
export class Lowering extends BaseLowering<Syntax> {
  /** Stands for the whole package, once its files are linked. */
  readonly exports: number = this.ir.add(Op.Object, NOWHERE);
  /** By the name that the file knows each under. */
  readonly imports: Map<string, number> = new Map();
  /** The packages of `import . "path"`. */
  readonly dotted: number[] = [];
  /** The texts of the constants that this file declares for the package. */
  readonly texts: Map<string, string> = new Map();
  readonly faults: Fault[] = [];
  /** The constraint of each type parameter in scope. */
  typeParameters: ReadonlyMap<string, Syntax | undefined> = new Map();
  /** Absent outside functions. */
  frame: Frame | undefined;
  iota: number = 0;

  private readonly functions: ReadonlySet<string | undefined>;

  constructor(root: Syntax, top: readonly Syntax[]) {
    super(root.end);
    const declared = top.filter(({ type }) => type === 'function_declaration');
    this.functions = new Set(declared.map((node) => node.field('name')?.text));
  }

  span(node: Syntax): Span {
    return node;
  }

  text(text: string, at: Syntax): number {
    return this.add(Op.String, at, undefined, text);
  }

  callMethod(receiver: number, name: string, values: readonly number[], at: Syntax): number {
    return this.add(Op.Call, at, [this.member(receiver, name, at), receiver, ...values]);
  }

  /** Whether the name means what the language or the imports say, and nothing nearer. */
  isFree(name: string): boolean {
    return !this.variables.find(name) && !this.functions.has(name);
  }

  /** The import that a node names. */
  packageAt(node: Syntax | undefined): number | undefined {
    const isName = node?.type === 'identifier' || node?.type === 'package_identifier';
    return isName && this.isFree(node.text) ? this.imports.get(node.text) : undefined;
  }

  /** `path/filepath.Join` for `filepath.Join`; empty for what no import has. */
  qualifiedName(node: Syntax): string {
    const [base, name] = /^(?:selector_expression|qualified_type)$/.test(node.type)
      ? node.parts
      : [];
    const imported = this.packageAt(base);
    return imported === undefined ? '' : `${this.ir.nameOf(imported)}.${name?.text}`;
  }

  /** A name that no function declares is the package's, in whichever of its files. */
  read(at: Syntax): number {
    const name = at.text;
    const variable = this.variables.find(name);
    if (variable) return this.variables.read(variable, at);
    const imported = this.imports.get(name);
    if (imported !== undefined) return imported;
    const own = this.member(this.exports, name, at);
    if (this.dotted.length === 0 || !/^\p{Lu}/u.test(name)) return own;
    const others = this.dotted.map((from) => this.member(from, name, at));
    return this.add(Op.Read, at, [own, ...others], name);
  }

  /** Gives a new name its first value. */
  bind(at: Syntax, value: number): Variable | undefined {
    const name = at.text;
    if (name === '_') return undefined;
    if (!this.frame) return void this.add(Op.Define, at, [this.exports, value], name);
    const variable = this.variables.declare(name);
    this.variables.write(variable, value);
    return variable;
  }

  /** The node that made a value, looking through the variables that have had one value so far. */
  origin(value: number): number {
    for (let hops = 0; hops < MAX_HOPS && this.ir.opOf(value) === Op.Read; hops++) {
      const { 0: only, length } = this.ir.operandsOf(value);
      if (only === undefined || length > 1) break;
      value = only;
    }
    return value;
  }

  /** The text of a value that this file writes out. */
  textOf(value: number, depth: number = 0): string | undefined {
    const { ir } = this;
    const origin = this.origin(value);
    const op = ir.opOf(origin);
    if (op === Op.String) return ir.nameOf(origin);
    if (op === Op.Member && ir.operandsOf(origin)[0] === this.exports)
      return this.texts.get(ir.nameOf(origin));
    if (op !== Op.Concat || depth > 1) return undefined;
    const parts = ir.operandsOf(origin).map((part) => this.textOf(part, depth + 1));
    const text = parts.includes(undefined) ? undefined : parts.join('');
    ir.spend(parts.length + ((text?.length ?? 0) >> 3));
    return text;
  }
}
