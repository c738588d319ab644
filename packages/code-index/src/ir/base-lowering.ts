import { ControlFlow } from './control-flow.js';
import { IrBuilder, NOWHERE, type Span } from './ir-builder.js';
import { Flag, NONE, Op, type Operator } from './module-ir.js';
import { Variables } from './variables.js';

/** What the lowering of any language has, for syntax nodes of the type `Node`. */
export abstract class BaseLowering<Node> {
  readonly ir: IrBuilder;
  readonly variables: Variables;
  readonly flow: ControlFlow;

  constructor(characters: number) {
    this.ir = new IrBuilder(characters);
    this.variables = new Variables(this.ir);
    this.flow = new ControlFlow(this.ir, this.variables);
    this.ir.owner = this.ir.add(Op.Function, NOWHERE, [NONE, NONE]);
  }

  abstract span(node: Node): Span;

  add(op: Op, at: Node, operands?: number[], name?: string, flag?: number): number {
    return this.ir.add(op, this.span(at), operands, name, flag);
  }

  operator(operator: Operator, at: Node, operands: number[]): number {
    return this.add(Op.Operator, at, operands, operator);
  }

  member(base: number, name: string, at: Node): number {
    return this.add(Op.Member, at, [base], name);
  }

  none(at: Node): number {
    return this.add(Op.Literal, at, undefined, 'null');
  }

  /** A call that the language makes by itself, of a decorator or an accessor. */
  implicitCall(kind: 'Decorates' | 'Accessor', at: Node, operands: number[]): number {
    return this.add(Op.Call, at, operands, undefined, Flag[kind]);
  }
}
