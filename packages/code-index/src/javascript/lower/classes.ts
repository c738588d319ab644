import { NONE, Op } from '../../ir/module-ir.js';
import { hasModifier } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { annotate, annotateByDecorators, applyDecorators } from './annotations.js';
import { lowerExpression } from './expressions.js';
import { inFunction, lowerFunction, lowerMethod } from './functions.js';
import type { Lowering } from './lowering.js';
import { lowerStatement } from './statements.js';
import { declare, declareTypeParameters, inheritedTypes, typeWith } from './types.js';

const isStatic = (member: ts.Node): boolean => hasModifier(member, Kind.StaticKeyword);

/** A class is its constructor function, with its methods stored on `prototype`. */
export function lowerClass(cx: Lowering, node: ts.ClassLikeDeclaration, hint?: string): number {
  const name = node.name?.text ?? hint ?? 'class';
  const extended = node.heritageClauses?.find(({ token }) => token === Kind.ExtendsKeyword);
  const parentClass = extended?.types[0] ? lowerExpression(cx, extended.types[0]) : NONE;
  const self = cx.add(Op.Function, node, [], name);
  const prototype = cx.member(self, 'prototype', node);
  if (parentClass !== NONE) {
    cx.add(Op.Inherit, node, [self, parentClass]);
    cx.add(Op.Inherit, node, [prototype, cx.member(parentClass, 'prototype', node)]);
  }
  cx.variables.inScope(() => {
    if (node.name) cx.variables.write(cx.variables.declare(name, true), self);
    declareTypeParameters(cx, node);
    const implemented = node.heritageClauses?.filter((clause) => clause !== extended);
    for (const type of inheritedTypes(cx, implemented)) declare(cx, prototype, type);
    lowerConstructor(cx, node, self, parentClass, name);
    const outer = cx.frame;
    cx.frame = { ...outer, self, parentClass };
    for (const member of node.members) {
      if (ts.isClassStaticBlockDeclaration(member)) lowerStatement(cx, member.body);
      else if (isStatic(member)) lowerMember(cx, member, self, name);
      else if (!ts.isPropertyDeclaration(member)) lowerMember(cx, member, prototype, name);
    }
    cx.frame = outer;
  });
  applyDecorators(cx, self, node);
  return self;
}

function lowerConstructor(
  cx: Lowering,
  node: ts.ClassLikeDeclaration,
  self: number,
  parentClass: number,
  name: string,
): void {
  const initialiseFields = (): void => {
    for (const member of node.members) {
      if (ts.isPropertyDeclaration(member) && !isStatic(member)) {
        lowerMember(cx, member, cx.frame.self, name);
      }
    }
  };
  const written = node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
  if (written) {
    lowerFunction(cx, written, { node: self, parentClass, prologue: initialiseFields });
    return;
  }
  const at = node.name ?? node;
  inFunction(cx, self, at, { parentClass }, () => {
    if (parentClass !== NONE) {
      const forwarded = cx.add(Op.Spread, at, [cx.frame.arguments]);
      cx.add(Op.Call, at, [parentClass, cx.frame.self, forwarded]);
    }
    initialiseFields();
  });
}

function lowerMember(cx: Lowering, member: ts.ClassElement, holder: number, owner: string): void {
  const key = (member.name && cx.propertyName(member.name)) ?? '[computed]';
  const name = `${owner}.${key}`;
  let value: number;
  if (ts.isPropertyDeclaration(member)) {
    value = member.initializer
      ? lowerExpression(cx, member.initializer, name)
      : cx.none(member.name);
    annotate(cx, value, member.type);
    annotateByDecorators(cx, value, member);
  } else if ((ts.isMethodDeclaration(member) || ts.isAccessor(member)) && member.body) {
    const isPrivate =
      hasModifier(member, Kind.PrivateKeyword) || hasModifier(member, Kind.ProtectedKeyword);
    value = lowerMethod(cx, member, holder, { name, isPrivate });
    applyDecorators(cx, value, member);
  } else {
    return declare(cx, holder, typeWith(cx, member));
  }
  cx.add(Op.Define, member, [holder, value], key);
}
