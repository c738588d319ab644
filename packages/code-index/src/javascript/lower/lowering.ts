import { BaseLowering } from '../../ir/base-lowering.js';
import type { Join } from '../../ir/control-flow.js';
import { NOWHERE, type Span } from '../../ir/ir-builder.js';
import { NONE, Op } from '../../ir/module-ir.js';
import { lastName, literalText } from '../syntax.js';
import { ts } from '../typescript.js';

const SYMBOL_NAME = /^k[A-Z]|^[$A-Z]|[sS]ymbol$/;

export interface JumpTarget {
  labels: readonly string[];
  /** A labelled block is left only by a `break` that names it. */
  needsLabel?: boolean;
  exit: Join;
  repeat?: Join;
}

/** What `this`, `arguments`, `super`, `break` and `continue` mean at the point being lowered. */
export interface Frame {
  self: number;
  arguments: number;
  parentClass: number;
  targets: JumpTarget[];
}

/** The state of lowering one JavaScript or TypeScript file. */
export class Lowering extends BaseLowering<ts.Node> {
  /** Function declarations get their node when their scope starts, and their body later. */
  readonly hoisted: Map<ts.Node, number> = new Map();
  readonly functions: Map<ts.Node, number> = new Map();
  readonly module: number;
  readonly exports: number;
  frame: Frame;

  constructor(
    readonly file: ts.SourceFile,
    readonly callFlags: ReadonlyMap<ts.Node, number>,
  ) {
    super(file.end);
    this.module = this.ir.add(Op.Object, NOWHERE);
    this.exports = this.ir.add(Op.Object, NOWHERE);
    this.ir.add(Op.Define, NOWHERE, [this.module, this.exports], 'exports');
    this.variables.write(this.variables.declare('module', true), this.module);
    this.variables.write(this.variables.declare('exports'), this.exports);
    this.frame = { self: this.exports, arguments: NONE, parentClass: NONE, targets: [] };
  }

  span(node: ts.Node): Span {
    return { start: Math.min(node.getStart(this.file), node.end), end: node.end };
  }

  /** The field that `[key]` names, when the key is written out or is a symbol kept in a constant. */
  fieldName(key: ts.Expression): string | undefined {
    const text = literalText(key);
    const name = lastName(key);
    if (text !== undefined || name === undefined) return text;
    const variable = ts.isIdentifier(key) ? this.variables.find(name) : undefined;
    const isFixed = variable?.constant && variable.owner === 0 && !variable.closed;
    const isWellKnown = ts.isPropertyAccessExpression(key) && lastName(key.expression) === 'Symbol';
    return isWellKnown || (isFixed && SYMBOL_NAME.test(name)) ? `[${name}]` : undefined;
  }

  propertyName(name: ts.PropertyName): string | undefined {
    return ts.isComputedPropertyName(name) ? this.fieldName(name.expression) : name.text;
  }

  read(name: string, at: ts.Node): number {
    const variable = this.variables.find(name);
    if (variable) return this.variables.read(variable, this.span(at));
    if (name === 'undefined') return this.none(at);
    if (name === 'arguments' && this.frame.arguments !== NONE) {
      return this.add(Op.Read, at, [this.frame.arguments], name);
    }
    return this.add(Op.Global, at, undefined, name);
  }

  write(name: string, value: number, at: ts.Node): void {
    // An undeclared name is a global; later uses in this scope are taken to see this value.
    if (!this.variables.find(name)) {
      this.add(Op.Store, at, [this.add(Op.Global, at, undefined, 'globalThis'), value], name);
    }
    this.variables.write(this.variables.find(name) ?? this.variables.declare(name), value);
  }
}
