import type { Node } from 'web-tree-sitter';
import { Branch, Op } from '../../ir/module-ir.js';
import { boundNames, field, parts } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { assign, fieldName } from './targets.js';

const LINKS = ['call', 'attribute', 'subscript'];

/** The grammar reads `[*names()]` as a call of `*names`. */
function isSplat(element: Node): boolean {
  const { type } = element;
  return type === 'list_splat' || (LINKS.includes(type) && element.text.startsWith('*'));
}

export function lowerElements(cx: Lowering, elements: readonly Node[]): number[] {
  return elements.map((element) => {
    const value = lowerExpression(cx, element);
    return isSplat(element) ? cx.add(Op.Spread, element, [value]) : value;
  });
}

/** Adds `key: value`, `key=value` or `**mapping` to an object, and gives the node that does so. */
export function lowerEntry(cx: Lowering, object: number, entry: Node): number {
  if (entry.type === 'dictionary_splat') {
    return cx.add(Op.Copy, entry, [object, lowerExpression(cx, parts(entry)[0])]);
  }
  const key = entry.type === 'pair' ? lowerExpression(cx, field(entry, 'key')) : undefined;
  const name = key === undefined ? field(entry, 'name')?.text : fieldName(cx, key);
  const value = lowerExpression(cx, field(entry, 'value'), name);
  return name === undefined && key !== undefined
    ? cx.add(Op.StoreIndex, entry, [object, value, key])
    : cx.add(Op.Define, entry, [object, value], name);
}

export function lowerDictionary(cx: Lowering, node: Node): number {
  const object = cx.add(Op.Object, node);
  for (const entry of parts(node)) lowerEntry(cx, object, entry);
  return object;
}

/** One pass stands for all: each target is any element, and each `if` guards the body. */
export function lowerComprehension(cx: Lowering, node: Node): number {
  const [body, ...clauses] = parts(node);
  const { guard } = cx.ir;
  const result = cx.add(body?.type === 'pair' ? Op.Object : Op.Array, node);
  const outer = cx.frame;
  const openings: number[] = [];
  cx.variables.inScope(() => {
    for (const clause of clauses) {
      const target = field(clause, 'left');
      const value = lowerExpression(cx, target ? field(clause, 'right') : parts(clause)[0]);
      // Only the first collection is computed in the class around it.
      cx.frame = { ...outer, body: undefined };
      if (!target) {
        cx.flow.assume(value, Branch.True);
        continue;
      }
      openings.unshift(cx.add(Op.Region, node));
      for (const name of boundNames(target)) cx.variables.declare(name, true);
      assign(cx, target, cx.add(Op.Index, target, [value]), target);
    }
    if (body?.type === 'pair') lowerEntry(cx, result, body);
    else if (body) {
      const list = cx.add(Op.Array, body, [lowerExpression(cx, body)]);
      cx.ir.append(result, cx.add(Op.Spread, body, [list]));
    }
  });
  cx.frame = outer;
  cx.ir.guard = guard;
  for (const opening of openings) cx.add(Op.Region, node, [opening, guard]);
  return result;
}
