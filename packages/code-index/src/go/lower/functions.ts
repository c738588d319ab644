import { Flag, NONE, Op, laterResult } from '../../ir/module-ir.js';
import { lastName, statementsOf, type Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Frame, Lowering } from './lowering.js';
import { lowerStatement } from './statements.js';
import {
  containerFlag,
  declare,
  declareArguments,
  isScalarType,
  lowerType,
  withTypeParameters,
  zeroOf,
} from './types.js';

interface Parameter {
  name: Syntax | undefined;
  type: Syntax | undefined;
  isRest: boolean;
}

/** Those of a list, which may also be a function's results or the one type that it gives. */
export function parametersOf(list: Syntax | undefined): Parameter[] {
  if (!list) return [];
  if (list.type !== 'parameter_list') return [{ name: undefined, type: list, isRest: false }];
  return list.parts.flatMap((node) => {
    const names = node.fields('name');
    const shared = { type: node.field('type'), isRest: node.type.startsWith('variadic') };
    return (names.length > 0 ? names : [undefined]).map((name) => ({ name, ...shared }));
  });
}

/** Runs `body` inside the function `fn`, which has no operands yet. It is given its `this`. */
export function inFunction(
  cx: Lowering,
  fn: number,
  at: Syntax,
  body: (self: number, frame: Frame) => void,
): void {
  const outer = cx.frame;
  cx.flow.inFunction(fn, () => {
    const self = cx.add(Op.This, at);
    cx.ir.append(fn, self);
    cx.ir.append(fn, NONE);
    body(self, (cx.frame = { results: [], breakables: [] }));
  });
  cx.frame = outer;
}

export function lowerFunction(cx: Lowering, node: Syntax, name: string | undefined): number {
  const fn = cx.add(Op.Function, node, [], name);
  const body = node.field('body');
  const lowerBody = (self: number, frame: Frame): void => {
    const [receiver] = parametersOf(node.field('receiver'));
    if (receiver?.name) cx.bind(receiver.name, self);
    for (const parameter of parametersOf(node.field('parameters'))) {
      const value = lowerParameter(cx, parameter, node);
      cx.ir.append(fn, value);
      if (parameter.name) cx.bind(parameter.name, value);
    }
    frame.results = parametersOf(node.field('result')).map(({ name, type }) => ({
      type,
      variable: name && cx.bind(name, zeroOf(cx, type, name)),
    }));
    for (const statement of statementsOf(body)) lowerStatement(cx, statement);
    if (!cx.flow.reachable || (body && frame.results.length > 0)) return;
    // A function with no body is written in another language.
    const end = { start: node.end - 1, end: node.end };
    const value = body ? cx.ir.add(Op.Literal, end, undefined, 'null') : cx.add(Op.Unknown, node);
    cx.ir.add(Op.Return, end, [value]);
  };
  withTypeParameters(cx, node, () => inFunction(cx, fn, node, lowerBody));
  return fn;
}

function lowerParameter(cx: Lowering, { name, type, isRest }: Parameter, fn: Syntax): number {
  const at = name ?? type ?? fn;
  if (isRest) return cx.add(Op.Rest, at, undefined, name?.text);
  const value = cx.add(
    Op.Parameter,
    at,
    undefined,
    name?.text,
    isScalarType(type) ? Flag.Scalar : containerFlag(type),
  );
  declare(cx, value, type);
  declareArguments(cx, value, type);
  return value;
}

/** A function of the package, or a method. */
export function lowerFunctionDeclaration(cx: Lowering, node: Syntax): number {
  const name = node.field('name') ?? node;
  const owner = parametersOf(node.field('receiver'))[0]?.type;
  const fn = lowerFunction(cx, node, owner ? `${lastName(owner)}.${name.text}` : name.text);
  const type = lowerType(cx, owner);
  if (type !== NONE) cx.add(Op.Define, node, [cx.member(type, 'prototype', name), fn], name.text);
  else if (name.text !== 'init') cx.bind(name, fn);
  return fn;
}

export function lowerReturn(cx: Lowering, node: Syntax): void {
  const { results = [] } = cx.frame ?? {};
  const written = node.parts[0]?.parts ?? [];
  const values = written.map((value) => lowerExpression(cx, value));
  const [call = NONE] = values;
  results.forEach(({ type, variable }, at) => {
    if (written.length === 0)
      values.push(variable ? cx.variables.read(variable, node) : zeroOf(cx, type, node));
    else if (at >= written.length) values.push(cx.member(call, laterResult(at), node));
    declare(cx, values[at] ?? NONE, type);
  });
  cx.add(Op.Return, written[0] ?? node, values.length > 0 ? values : [cx.none(node)]);
  cx.flow.jump(undefined);
}
