import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { hasModifier } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { annotate, annotateByDecorators, isScalarType } from './annotations.js';
import { lowerExpression } from './expressions.js';
import { hoistVars } from './hoisting.js';
import type { Lowering } from './lowering.js';
import { declareAndBind, withDefault } from './patterns.js';
import { lowerStatements } from './statements.js';
import { declare, declareTypeParameters, giving } from './types.js';

const FIELD_MODIFIERS = [
  Kind.PublicKeyword,
  Kind.PrivateKeyword,
  Kind.ProtectedKeyword,
  Kind.ReadonlyKeyword,
];

export interface FunctionOptions {
  name?: string;
  /** The node to fill, when it had to exist before its body. */
  node?: number;
  /** The value of `this`, when the function is bound. */
  self?: number;
  parentClass?: number;
  isPrivate?: boolean;
  /** Runs after the parameters are bound. */
  prologue?: () => void;
}

/** Runs `body` inside the function `fn`, which has no operands yet. */
export function inFunction(
  cx: Lowering,
  fn: number,
  at: ts.Node,
  options: FunctionOptions,
  body: () => void,
): void {
  const outer = cx.frame;
  const lexical = ts.isArrowFunction(at);
  cx.flow.inFunction(fn, () => {
    // The decorators above a method are no part of where it starts.
    const self = cx.add(Op.This, ts.isMethodDeclaration(at) ? at.name : at);
    const all = lexical ? NONE : cx.add(Op.Rest, at, undefined, 'arguments');
    cx.ir.append(fn, self);
    cx.ir.append(fn, all);
    cx.frame = {
      self: options.self ?? (lexical ? outer.self : self),
      arguments: lexical ? outer.arguments : all,
      parentClass: options.parentClass ?? outer.parentClass,
      targets: [],
    };
    body();
  });
  cx.frame = outer;
}

export function lowerFunction(
  cx: Lowering,
  node: ts.FunctionLikeDeclaration,
  options: FunctionOptions = {},
): number {
  const ownName = ts.isFunctionExpression(node) ? node.name?.text : undefined;
  const flag = options.isPrivate ? Flag.Private : 0;
  const fn =
    options.node ??
    cx.hoisted.get(node) ??
    cx.add(Op.Function, node, [], ownName ?? options.name, flag);
  cx.functions.set(node, fn);
  if (hasModifier(node, Kind.AsyncKeyword) && !node.asteriskToken) cx.ir.addFlag(fn, Flag.Async);
  inFunction(cx, fn, node, options, () => {
    if (ownName !== undefined) cx.variables.write(cx.variables.declare(ownName), fn);
    declareTypeParameters(cx, node);
    for (const parameter of node.parameters) lowerParameter(cx, fn, parameter);
    declare(cx, fn, giving(cx, node.type));
    options.prologue?.();
    const { body } = node;
    if (!body) return;
    if (!ts.isBlock(body)) {
      cx.add(Op.Return, body, [lowerExpression(cx, body)]);
      return;
    }
    hoistVars(cx, body);
    lowerStatements(cx, body.statements);
    if (cx.flow.reachable) {
      const end = { start: body.end - 1, end: body.end };
      cx.ir.add(Op.Return, end, [cx.ir.add(Op.Literal, end, undefined, 'null')]);
    }
  });
  return fn;
}

function lowerParameter(cx: Lowering, fn: number, node: ts.ParameterDeclaration): void {
  const name = ts.isIdentifier(node.name) ? node.name.text : undefined;
  if (name === 'this') return annotate(cx, cx.frame.self, node.type);
  const op = node.dotDotDotToken ? Op.Rest : Op.Parameter;
  const parameter = cx.add(op, node.name, undefined, name, isScalar(node) ? Flag.Scalar : 0);
  cx.ir.append(fn, parameter);
  annotate(cx, parameter, node.type);
  annotateByDecorators(cx, parameter, node);
  const value = withDefault(cx, parameter, node.initializer);
  declareAndBind(cx, node.name, value);
  if (name !== undefined && FIELD_MODIFIERS.some((kind) => hasModifier(node, kind))) {
    cx.add(Op.Store, node, [cx.frame.self, value], name);
  }
}

function isScalar({ type, initializer }: ts.ParameterDeclaration): boolean {
  if (type) return isScalarType(type);
  const kind = initializer?.kind;
  return kind === Kind.TrueKeyword || kind === Kind.FalseKeyword;
}

/** The value of a method. A getter stands for its result, and a setter is called with its field. */
export function lowerMethod(
  cx: Lowering,
  node: ts.MethodDeclaration | ts.AccessorDeclaration,
  holder: number,
  options: FunctionOptions,
): number {
  const fn = lowerFunction(cx, node, options);
  if (ts.isMethodDeclaration(node)) return fn;
  if (ts.isGetAccessor(node)) return cx.implicitCall('Accessor', node.name, [fn, holder]);
  const written = cx.member(holder, options.name?.split('.').at(-1) ?? '', node.name);
  cx.implicitCall('Accessor', node.name, [fn, holder, written]);
  return cx.add(Op.Unknown, node.name);
}
