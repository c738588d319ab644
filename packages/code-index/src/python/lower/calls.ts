import type { Node } from 'web-tree-sitter';
import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { argumentsOf, field, lastName } from '../syntax.js';
import { lowerApplied } from './annotations.js';
import { lowerElements, lowerEntry } from './collections.js';
import { lowerExpression } from './expressions.js';
import { lowerFormat } from './formatting.js';
import type { Lowering } from './lowering.js';
import { SPECIAL_CALLS, lowerSpecialMethod, type Given } from './special-calls.js';

const isNamed = ({ type }: Node): boolean =>
  type === 'keyword_argument' || type === 'dictionary_splat';

function lowerArguments(cx: Lowering, call: Node): Given {
  const list = field(call, 'arguments');
  const all = argumentsOf(call);
  const written = all.filter((argument) => !isNamed(argument));
  const values = lowerElements(cx, written);
  if (written.length === all.length) return { written, values, keywords: NONE };
  const keywords = cx.add(Op.Object, list ?? call, undefined, undefined, Flag.Keywords);
  for (const entry of all.filter(isNamed)) cx.ir.append(keywords, lowerEntry(cx, keywords, entry));
  return { written, values, keywords };
}

function operandsOf({ values, keywords }: Given): number[] {
  return keywords === NONE ? values : [...values, keywords];
}

/** `super().name`, as each parent class has it. */
function inherited(cx: Lowering, name: string, at: Node): number {
  const methods = cx.frame.parents.map((parent) =>
    name === '__init__' ? parent : cx.member(cx.member(parent, 'prototype', at), name, at),
  );
  return cx.add(Op.Read, at, methods, name);
}

/** `ContextVar[Session]('name')` calls the class, and gives a holder of sessions. */
function lowerGenericCall(cx: Lowering, node: Node, generic: Node): number {
  const callee = lowerExpression(cx, generic);
  const type = lowerApplied(cx, field(node, 'function') ?? node, callee);
  const call = cx.add(Op.Call, node, [callee, NONE, ...operandsOf(lowerArguments(cx, node))]);
  cx.add(Op.Declare, node, [call, type]);
  return call;
}

export function lowerCall(cx: Lowering, node: Node): number {
  const written = field(node, 'function') ?? node;
  const generic = written.type === 'subscript' ? field(written, 'value') : undefined;
  if (generic && /^[A-Z].*[a-z]/.test(lastName(generic)))
    return lowerGenericCall(cx, node, generic);
  const name = lastName(written);
  const object = written.type === 'attribute' ? field(written, 'object') : undefined;
  const isSuper = object?.type === 'call' && lastName(object) === 'super';
  let callee = isSuper
    ? inherited(cx, name, written)
    : lowerExpression(cx, field(node, 'function'));
  let receiver = NONE;
  if (isSuper) receiver = cx.frame.self;
  else if (object && cx.ir.opOf(callee) === Op.Member) [receiver = NONE] = cx.ir.operandsOf(callee);

  const given = lowerArguments(cx, node);
  const special =
    SPECIAL_CALLS.get(cx.qualifiedName(written) ?? '')?.(cx, node, given) ??
    (isSuper ? undefined : lowerSpecialMethod(cx, node, name, receiver, given));
  if (special !== undefined) return special;
  const { values, keywords } = given;
  const format = name === 'format' ? cx.textOf(receiver) : undefined;
  if (format !== undefined) return lowerFormat(cx, node, format, values, keywords);

  // `Parent.method(self, …)` passes its receiver by hand.
  const [first = NONE] = values;
  const isUnbound = /^[A-Z].*[a-z]/.test(lastName(object)) && object?.type !== 'call';
  if (isUnbound && first !== NONE && cx.origin(first) === cx.frame.self) {
    if (name === '__init__') callee = receiver;
    receiver = values.shift() ?? NONE;
  }
  return cx.add(Op.Call, node, [callee, receiver, ...operandsOf(given)]);
}
