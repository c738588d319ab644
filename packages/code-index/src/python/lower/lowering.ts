import type { Node } from 'web-tree-sitter';
import { BaseLowering } from '../../ir/base-lowering.js';
import type { Join } from '../../ir/control-flow.js';
import { NOWHERE, type Span } from '../../ir/ir-builder.js';
import { NONE, Op } from '../../ir/module-ir.js';
import type { Variable } from '../../ir/variables.js';
import { field } from '../syntax.js';
import { BUILT_INS } from './built-ins.js';

const MAX_HOPS = 20;

export interface ClassBody {
  name: string;
  /** The class itself, which is its constructor. */
  fn: number;
  prototype: number;
  parents: readonly number[];
  /** The names that the body has bound so far. Its methods do not see them. */
  members: Map<string, number>;
}

/** What `super()`, `yield`, `break` and an assignment mean at the point being lowered. */
export interface Frame {
  self: number;
  parents: readonly number[];
  loops: { exit: Join; repeat: Join }[];
  /** Set directly inside a class, and not inside its methods. */
  body?: ClassBody;
  /** A context manager stands for the value that it yields, not for a list of them. */
  isContextManager?: boolean;
}

/** The state of lowering one Python file. */
export class Lowering extends BaseLowering<Node> {
  readonly exports: number = this.ir.add(Op.Object, NOWHERE);
  /** The dotted name that each imported variable stands for. */
  readonly importedAs: Map<Variable, string> = new Map();
  /** The modules that `import a.b.c` has made reachable as attributes. */
  readonly submodules: Map<string, number> = new Map();
  /** The modules of `from m import *`. */
  readonly starred: number[] = [];
  /** Where each variable was last assigned. */
  readonly assignedAt: Map<Variable, Span> = new Map();
  /** The node of each function, by the id of its syntax node. */
  readonly functions: Map<number, number> = new Map();
  /** The operands of `await`. */
  readonly awaited: number[] = [];
  frame: Frame = { self: NONE, parents: [], loops: [] };

  /** `shared` has every name of a `global` or `nonlocal` statement. */
  constructor(
    root: Node,
    readonly shared: ReadonlySet<string>,
  ) {
    super(root.endIndex);
  }

  span(node: Node): Span {
    return { start: node.startIndex, end: node.endIndex };
  }

  callMethod(receiver: number, name: string, values: readonly number[], at: Node): number {
    return this.add(Op.Call, at, [this.member(receiver, name, at), receiver, ...values]);
  }

  read(name: string, at: Node): number {
    const member = this.frame.body?.members.get(name);
    if (member !== undefined) return this.add(Op.Read, at, [member], name);
    const variable = this.variables.find(name);
    if (variable) return this.variables.read(variable, this.span(at));
    if (this.starred.length === 0 || BUILT_INS.has(name))
      return this.add(Op.Global, at, undefined, name);
    const candidates = this.starred.map((module) => this.member(module, name, at));
    return this.add(Op.Read, at, candidates, name);
  }

  write(name: string, value: number, at: Node): void {
    const { body } = this.frame;
    if (body) {
      body.members.set(name, value);
      this.add(Op.Define, at, [body.prototype, value], name);
      return;
    }
    const variable = this.variables.find(name) ?? this.variables.declare(name);
    this.assignedAt.set(variable, this.span(at));
    this.variables.write(variable, value);
  }

  /** `os.path.join` for `join` after `from os.path import join`; a built-in has its own name. */
  qualifiedName(node: Node): string | undefined {
    let suffix = '';
    let at: Node | undefined = node;
    for (let hops = 0; at?.type === 'attribute' && hops < MAX_HOPS; hops++) {
      suffix = `.${field(at, 'attribute')?.text}${suffix}`;
      at = field(at, 'object');
    }
    if (at?.type !== 'identifier') return undefined;
    const variable = this.variables.find(at.text);
    const base = variable ? this.importedAs.get(variable) : at.text;
    return base === undefined ? undefined : base + suffix;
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
  textOf(value: number): string | undefined {
    const origin = this.origin(value);
    return this.ir.opOf(origin) === Op.String ? this.ir.nameOf(origin) : undefined;
  }

  /** The written-out start of a text that is put together. */
  prefixOf(value: number): string {
    const origin = this.origin(value);
    const [first] = this.ir.opOf(origin) === Op.Concat ? this.ir.operandsOf(origin) : [];
    return first === undefined ? '' : (this.textOf(first) ?? '');
  }
}
