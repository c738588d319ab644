import { NONE, Op } from '../../ir/module-ir.js';
import { ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

type JsxNode = ts.JsxElement | ts.JsxSelfClosingElement | ts.JsxFragment;

/** A component is called with its props. `<div>` calls `JSX.div`, which library models describe. */
export function lowerJsx(cx: Lowering, node: JsxNode): number {
  const opening = ts.isJsxElement(node) ? node.openingElement : node;
  const props = cx.add(Op.Object, opening);
  if (!ts.isJsxFragment(opening)) {
    for (const attribute of opening.attributes.properties) lowerAttribute(cx, attribute, props);
  }
  if (!ts.isJsxSelfClosingElement(node)) {
    for (const child of node.children) {
      if (ts.isJsxText(child)) continue;
      cx.add(Op.Define, child, [props, lowerContent(cx, child)], 'children');
    }
  }
  if (ts.isJsxFragment(opening)) return props;
  cx.add(Op.Call, node, [lowerTag(cx, opening.tagName), NONE, props]);
  // Rendering escapes what it is given, so the element itself carries no text on.
  return cx.add(Op.Object, node);
}

function lowerTag(cx: Lowering, tag: ts.JsxTagNameExpression): number {
  if (ts.isJsxNamespacedName(tag)) return cx.add(Op.Unknown, tag);
  return ts.isIdentifier(tag) && /^[a-z]/.test(tag.text)
    ? cx.member(cx.add(Op.Global, tag, undefined, 'JSX'), tag.text, tag)
    : lowerExpression(cx, tag);
}

function lowerAttribute(cx: Lowering, attribute: ts.JsxAttributeLike, props: number): void {
  if (ts.isJsxSpreadAttribute(attribute)) {
    cx.add(Op.Copy, attribute, [props, lowerExpression(cx, attribute.expression)]);
    return;
  }
  const { name, initializer } = attribute;
  const value = initializer
    ? lowerContent(cx, initializer)
    : cx.add(Op.Literal, attribute, undefined, 'true');
  cx.add(Op.Define, attribute, [props, value], ts.isIdentifier(name) ? name.text : name.name.text);
}

function lowerContent(cx: Lowering, node: ts.JsxAttributeValue): number {
  if (!ts.isJsxExpression(node)) return lowerExpression(cx, node);
  return node.expression ? lowerExpression(cx, node.expression) : cx.add(Op.Unknown, node);
}
