import { NONE, Op } from '../../ir/module-ir.js';
import { Kind, ts } from '../typescript.js';
import { annotate } from './annotations.js';
import { lowerArguments, lowerCall, lowerTaggedTemplate } from './calls.js';
import { lowerClass } from './classes.js';
import { lowerFunction, lowerMethod } from './functions.js';
import { lowerJsx } from './jsx.js';
import type { Lowering } from './lowering.js';
import { lowerBinary, lowerUnary } from './operators.js';
import { applied, declare } from './types.js';

/** `hint` names a function or class that has no name of its own. A promise stands for its result. */
export function lowerExpression(cx: Lowering, node: ts.Expression, hint?: string): number {
  switch (node.kind) {
    case Kind.Identifier:
      return cx.read((node as ts.Identifier).text, node);
    case Kind.PropertyAccessExpression: {
      const { expression, name } = node as ts.PropertyAccessExpression;
      return cx.member(lowerExpression(cx, expression), name.text, node);
    }
    case Kind.CallExpression:
      return lowerCall(cx, node as ts.CallExpression);
    case Kind.StringLiteral:
    case Kind.NoSubstitutionTemplateLiteral:
      return cx.add(Op.String, node, undefined, (node as ts.StringLiteral).text);
    case Kind.NumericLiteral:
    case Kind.BigIntLiteral:
      return cx.add(Op.Number, node, undefined, (node as ts.NumericLiteral).text);
    case Kind.RegularExpressionLiteral:
      return cx.add(Op.Regex, node, undefined, (node as ts.RegularExpressionLiteral).text);
    case Kind.TrueKeyword:
      return cx.add(Op.Literal, node, undefined, 'true');
    case Kind.FalseKeyword:
      return cx.add(Op.Literal, node, undefined, 'false');
    case Kind.NullKeyword:
    case Kind.OmittedExpression:
      return cx.none(node);
    case Kind.ThisKeyword:
      return cx.add(Op.Read, node, [cx.frame.self], 'this');
    case Kind.SuperKeyword:
      return cx.frame.parentClass === NONE
        ? cx.add(Op.Unknown, node)
        : cx.member(cx.frame.parentClass, 'prototype', node);
    case Kind.BinaryExpression:
      return lowerBinary(cx, node as ts.BinaryExpression);
    case Kind.ArrowFunction:
    case Kind.FunctionExpression:
      return lowerFunction(cx, node as ts.FunctionExpression, { name: hint });
    case Kind.ClassExpression:
      return lowerClass(cx, node as ts.ClassExpression, hint);
    case Kind.ObjectLiteralExpression:
      return lowerObject(cx, node as ts.ObjectLiteralExpression);
    case Kind.ArrayLiteralExpression:
      return cx.add(
        Op.Array,
        node,
        lowerArguments(cx, (node as ts.ArrayLiteralExpression).elements),
      );
    case Kind.ElementAccessExpression: {
      const { expression, argumentExpression } = node as ts.ElementAccessExpression;
      const base = lowerExpression(cx, expression);
      const name = cx.fieldName(argumentExpression);
      return name === undefined
        ? cx.add(Op.Index, node, [base, lowerExpression(cx, argumentExpression)])
        : cx.member(base, name, node);
    }
    case Kind.NewExpression: {
      const { expression, arguments: values = [], typeArguments } = node as ts.NewExpression;
      const callee = lowerExpression(cx, expression);
      const made = cx.add(Op.New, node, [callee, NONE, ...lowerArguments(cx, values)]);
      declare(cx, made, applied(cx, node, callee, typeArguments));
      return made;
    }
    case Kind.TemplateExpression:
      return cx.add(Op.Concat, node, templateParts(cx, node as ts.TemplateExpression));
    case Kind.TaggedTemplateExpression:
      return lowerTaggedTemplate(cx, node as ts.TaggedTemplateExpression);
    case Kind.ConditionalExpression:
      return lowerConditional(cx, node as ts.ConditionalExpression);
    case Kind.AsExpression:
    case Kind.TypeAssertionExpression:
    case Kind.SatisfiesExpression: {
      const value = lowerExpression(cx, (node as ts.AsExpression).expression, hint);
      annotate(cx, value, (node as ts.AsExpression).type);
      return value;
    }
    case Kind.ParenthesizedExpression:
    case Kind.NonNullExpression:
    case Kind.ExpressionWithTypeArguments:
    case Kind.AwaitExpression:
      return lowerExpression(cx, (node as ts.ParenthesizedExpression).expression, hint);
    case Kind.YieldExpression: {
      // Generators serve both as iterators and as coroutines, where `yield` acts like `await`.
      const { expression, asteriskToken } = node as ts.YieldExpression;
      if (!expression) return cx.add(Op.Unknown, node);
      const value = lowerExpression(cx, expression);
      cx.add(Op.Return, node, [asteriskToken ? value : cx.add(Op.Array, node, [value])]);
      return value;
    }
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
      return lowerUnary(cx, node as ts.PrefixUnaryExpression);
    case Kind.TypeOfExpression:
    case Kind.DeleteExpression:
    case Kind.VoidExpression: {
      const operand = lowerExpression(cx, (node as ts.TypeOfExpression).expression);
      if (node.kind === Kind.VoidExpression) return cx.none(node);
      return cx.operator(node.kind === Kind.DeleteExpression ? 'delete' : 'typeof', node, [
        operand,
      ]);
    }
    case Kind.JsxElement:
    case Kind.JsxSelfClosingElement:
    case Kind.JsxFragment:
      return lowerJsx(cx, node as ts.JsxElement);
    default:
      return cx.add(Op.Unknown, node);
  }
}

/** Text and values in turn, starting and ending with text. */
export function templateParts(
  cx: Lowering,
  template: ts.TemplateLiteral,
  raw: boolean = false,
): number[] {
  const text = (part: ts.TemplateLiteralLikeNode): number =>
    cx.add(Op.String, part, undefined, raw ? (part.rawText ?? part.text) : part.text);
  if (!ts.isTemplateExpression(template)) return [text(template)];
  const parts = [text(template.head)];
  for (const { expression, literal } of template.templateSpans) {
    parts.push(lowerExpression(cx, expression), text(literal));
  }
  return parts;
}

/** Follows `a ? b : c ? d : e` without recursion, as such chains can be very long. */
function lowerConditional(cx: Lowering, node: ts.ConditionalExpression): number {
  const open: ((otherwise: number) => number)[] = [];
  let rest: ts.Expression = node;
  for (; ts.isConditionalExpression(rest); rest = rest.whenFalse) {
    const link = rest;
    const values: number[] = [];
    const close = cx.flow.openElse(lowerExpression(cx, link.condition), cx.span(link), () => {
      values.push(lowerExpression(cx, link.whenTrue));
    });
    open.push((otherwise) => {
      close();
      return cx.add(Op.Read, link, [...values, otherwise]);
    });
  }
  return open.reduceRight((value, finish) => finish(value), lowerExpression(cx, rest));
}

function lowerObject(cx: Lowering, node: ts.ObjectLiteralExpression): number {
  const object = cx.add(Op.Object, node);
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      cx.add(Op.Copy, property, [object, lowerExpression(cx, property.expression)]);
      continue;
    }
    const name = cx.propertyName(property.name);
    let value: number;
    if (ts.isPropertyAssignment(property)) value = lowerExpression(cx, property.initializer, name);
    else if (ts.isShorthandPropertyAssignment(property)) value = cx.read(name ?? '', property.name);
    else value = lowerMethod(cx, property, object, { name });
    if (name !== undefined) {
      cx.add(Op.Define, property, [object, value], name);
    } else {
      const key = lowerExpression(cx, (property.name as ts.ComputedPropertyName).expression);
      cx.add(Op.StoreIndex, property, [object, value, key]);
    }
  }
  return object;
}
