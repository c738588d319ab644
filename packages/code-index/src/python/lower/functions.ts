import type { Node } from 'web-tree-sitter';
import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { field, isAsync, lastName, parts } from '../syntax.js';
import { annotate, declareResult, isScalarType } from './annotations.js';
import { lowerExpression } from './expressions.js';
import type { Frame, Lowering } from './lowering.js';
import { declareLocals } from './scopes.js';
import { lowerBlock } from './statements.js';

/** The decorators that only say how a method is bound. */
const BINDING = /^(?:staticmethod|classmethod|(?:cached_)?property|setter|deleter)$/;

interface Parameter {
  at: Node;
  name: string | undefined;
  op: Op;
  flag: number;
  type: Node | undefined;
  fallback: number;
}

/** Defaults are computed where the function is defined. */
function readParameter(cx: Lowering, node: Node): Parameter {
  const type = field(node, 'type');
  const written = field(node, 'value');
  const target = type || written ? (parts(node)[0] ?? node) : node;
  const isRest = target.type === 'list_splat_pattern' || target.type === 'keyword_separator';
  const takesKeywords = target.type === 'dictionary_splat_pattern';
  const at = isRest || takesKeywords ? (parts(target)[0] ?? target) : target;
  return {
    at,
    name: at.type === 'identifier' ? at.text : undefined,
    op: isRest ? Op.Rest : Op.Parameter,
    flag: takesKeywords ? Flag.Keywords : isScalarType(type) ? Flag.Scalar : 0,
    type,
    fallback: written ? lowerExpression(cx, written) : NONE,
  };
}

/** Runs `body` inside the function `fn`, which has no operands yet. It is given its `this`. */
export function inFunction(
  cx: Lowering,
  fn: number,
  at: Node,
  body: (self: number) => void,
  frame: Partial<Frame> = {},
): void {
  const outer = cx.frame;
  cx.flow.inFunction(fn, () => {
    const self = cx.add(Op.This, at);
    cx.ir.append(fn, self);
    cx.ir.append(fn, NONE);
    const { body: owner, parents } = outer;
    cx.frame = { self: owner ? self : outer.self, parents, loops: [], ...frame };
    body(self);
  });
  cx.frame = outer;
}

/** Fills `fn` from a `def` or a `lambda`. In a class, the first parameter is the receiver. */
export function lowerFunction(
  cx: Lowering,
  node: Node,
  fn: number,
  decorators: readonly string[] = [],
): void {
  const owner = decorators.includes('staticmethod') ? undefined : cx.frame.body;
  const isBound = owner !== undefined && node.type !== 'lambda';
  const parameters = parts(field(node, 'parameters'))
    .filter(({ type }) => type !== 'positional_separator')
    .map((parameter) => readParameter(cx, parameter));
  const body = field(node, 'body') ?? node;
  const isContextManager = decorators.some((name) => name.endsWith('contextmanager'));
  cx.functions.set(node.id, fn);
  const lowerBody = (self: number): void => {
    declareLocals(
      cx,
      body,
      parameters.flatMap(({ name }) => name ?? []),
    );
    parameters.forEach((parameter, position) => {
      const isReceiver = isBound && position === 0 && parameter.op === Op.Parameter;
      const receiver = owner && decorators.includes('classmethod') ? owner.fn : self;
      const value = isReceiver ? receiver : lowerParameter(cx, fn, parameter);
      if (parameter.name !== undefined) cx.write(parameter.name, value, parameter.at);
    });
    if (node.type === 'lambda') {
      cx.add(Op.Return, body, [lowerExpression(cx, body)]);
      return;
    }
    declareResult(cx, fn, field(node, 'return_type'));
    lowerBlock(cx, body);
    if (!cx.flow.reachable) return;
    const end = { start: body.endIndex - 1, end: body.endIndex };
    cx.ir.add(Op.Return, end, [cx.ir.add(Op.Literal, end, undefined, 'null')]);
  };
  inFunction(cx, fn, node, lowerBody, { isContextManager });
}

function lowerParameter(cx: Lowering, fn: number, parameter: Parameter): number {
  const { at, name, op, flag, type, fallback } = parameter;
  const value = cx.add(op, at, undefined, name, flag);
  cx.ir.append(fn, value);
  annotate(cx, value, type);
  if (fallback === NONE) return value;
  // A default such as `Depends(…)` or `Query(…)` tells a framework what to pass.
  if (cx.ir.opOf(fallback) === Op.Call) cx.add(Op.Annotate, at, [value, fallback]);
  const isFalse = cx.ir.opOf(fallback) === Op.Literal && cx.ir.nameOf(fallback) !== 'true';
  if (isFalse || cx.textOf(fallback) === '') return value;
  return cx.add(Op.Operator, at, [value, fallback], 'or', Flag.Default);
}

/** Each decorator is called with the definition, and the name keeps meaning the definition. */
export function applyDecorators(cx: Lowering, value: number, decorators: readonly Node[]): void {
  for (const decorator of decorators) {
    if (BINDING.test(lastName(decorator))) continue;
    cx.implicitCall('Decorates', decorator, [lowerExpression(cx, decorator), NONE, value]);
  }
}

export function lowerDefinition(cx: Lowering, node: Node, decorators: readonly Node[]): void {
  const name = field(node, 'name')?.text ?? '';
  const names = decorators.map(lastName);
  const owner = cx.frame.body;
  if (names.includes('overload')) return;
  if (owner && name === '__init__' && cx.ir.operandsOf(owner.fn).length === 0) {
    return lowerFunction(cx, node, owner.fn);
  }
  const qualified = owner ? `${owner.name}.${name}` : name;
  // Any other decorator may run the coroutine itself.
  const isCoroutine = isAsync(node) && names.every((decorator) => BINDING.test(decorator));
  const fn = cx.add(Op.Function, node, [], qualified, isCoroutine ? Flag.Async : 0);
  const isGetter = owner && names.some((decorator) => decorator.endsWith('property'));
  const isSetter = owner && names.some((decorator) => /^(?:setter|deleter)$/.test(decorator));
  if (!isGetter && !isSetter) cx.write(name, fn, node);
  lowerFunction(cx, node, fn, names);
  applyDecorators(cx, fn, decorators);
  // A getter stands for its result, and a setter is called with its field.
  const at = field(node, 'name') ?? node;
  if (isGetter) cx.write(name, cx.implicitCall('Accessor', at, [fn, owner.prototype]), node);
  // The language calls these by itself, so each is a getter too: `__str__()`.
  if (owner && /^__(?:str|repr|iter|next)__$/.test(name)) {
    const result = cx.implicitCall('Accessor', at, [fn, owner.prototype]);
    cx.add(Op.Define, at, [owner.prototype, result], `${name}()`);
  }
  if (isSetter)
    cx.implicitCall('Accessor', at, [fn, owner.prototype, cx.member(owner.prototype, name, at)]);
}
