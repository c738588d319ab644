import type { Node } from 'web-tree-sitter';
import { Flag, Op } from '../../ir/module-ir.js';
import { field, lastName, parts } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { applyDecorators, inFunction } from './functions.js';
import type { ClassBody, Lowering } from './lowering.js';
import { lowerBlock } from './statements.js';

/** A class is its constructor. Its members are on `prototype`, which the class falls back on too. */
export function lowerClass(cx: Lowering, node: Node, decorators: readonly Node[]): void {
  const at = field(node, 'name') ?? node;
  const parents = parts(field(node, 'superclasses'))
    .filter(({ type, text }) => type !== 'keyword_argument' && text !== 'object')
    .map((base) => lowerExpression(cx, base.type === 'subscript' ? field(base, 'value') : base));
  const outer = cx.frame;
  const name = outer.body ? `${outer.body.name}.${at.text}` : at.text;
  const fn = cx.add(Op.Function, node, [], name, Flag.Constructor);
  const prototype = cx.member(fn, 'prototype', at);
  cx.add(Op.Inherit, at, [fn, prototype]);
  for (const parent of parents) {
    cx.add(Op.Inherit, at, [fn, parent]);
    cx.add(Op.Inherit, at, [prototype, cx.member(parent, 'prototype', at)]);
  }
  cx.write(at.text, fn, node);
  const body: ClassBody = { name, fn, prototype, parents, members: new Map() };
  cx.frame = { self: outer.self, parents, loops: [], body };
  lowerBlock(cx, field(node, 'body'));
  if (cx.ir.operandsOf(fn).length === 0) lowerImplicitConstructor(cx, node, body);
  cx.frame = outer;
  // The language's own hook, through which a model can claim the subclasses of a library's class.
  for (const parent of parents) cx.callMethod(parent, '__init_subclass__', [fn], at);
  applyDecorators(cx, fn, decorators);
}

/** The names that a class declares with a type, in order. */
function declaredFields(node: Node): Node[] {
  return parts(field(node, 'body'))
    .flatMap((statement) =>
      statement.type === 'expression_statement' ? parts(statement) : [statement],
    )
    .filter((statement) => statement.type === 'assignment' && field(statement, 'type'))
    .flatMap((statement) => field(statement, 'left') ?? []);
}

/** Data classes and the models of ORMs and validators keep their arguments as fields. */
function lowerImplicitConstructor(cx: Lowering, node: Node, { fn, parents }: ClassBody): void {
  const at = field(node, 'name') ?? node;
  inFunction(cx, fn, at, (self) => {
    const parameter = (op: Op, name: string, flag?: number): number => {
      const value = cx.add(op, at, undefined, name, flag);
      cx.ir.append(fn, value);
      return value;
    };
    const isTuple = parts(field(node, 'superclasses')).some(
      (base) => lastName(base) === 'NamedTuple',
    );
    for (const [position, target] of declaredFields(node).entries()) {
      const value = parameter(Op.Parameter, target.text);
      cx.add(Op.Store, target, [self, value], target.text);
      if (isTuple) cx.add(Op.Store, target, [self, value], `${position}`);
    }
    const rest = parameter(Op.Rest, 'args');
    const named = parameter(Op.Parameter, 'kwargs', Flag.Keywords);
    cx.add(Op.Copy, at, [self, named]);
    for (const parent of parents) {
      const keywords = cx.add(Op.Object, at, undefined, undefined, Flag.Keywords);
      cx.ir.append(keywords, cx.add(Op.Copy, at, [keywords, named]));
      cx.add(Op.Call, at, [parent, self, cx.add(Op.Spread, at, [rest]), keywords]);
    }
  });
}
