import { Branch, Flag, Op } from '../../ir/module-ir.js';
import { lastName, unwrap } from '../syntax.js';
import { hasSyntaxErrors } from '../syntax-tree.js';
import { Kind, ts } from '../typescript.js';
import { lowerClass } from './classes.js';
import { lowerExpression } from './expressions.js';
import { lowerFunction } from './functions.js';
import { hoistBlock } from './hoisting.js';
import { lowerJump, lowerLabelled, lowerLoop, lowerSwitch, lowerTry } from './jumps.js';
import type { Lowering } from './lowering.js';
import { lowerEnum, lowerNamespace } from './modules.js';
import { lowerDeclarations } from './patterns.js';
import { exportType, lowerTypeDeclaration } from './types.js';

/** Lowers statements in the current scope. */
export function lowerStatements(cx: Lowering, statements: readonly ts.Statement[]): void {
  hoistBlock(cx, statements);
  lowerInOrder(cx, statements);
}

/** Lowers statements whose names are hoisted already. */
export function lowerInOrder(cx: Lowering, statements: readonly ts.Statement[]): void {
  let hasLeft = false;
  for (const statement of statements) {
    if (hasLeft && !ts.isFunctionDeclaration(statement) && !ts.isBreakStatement(statement))
      cx.flow.skipped(cx.span(statement), () => lowerStatement(cx, statement));
    else lowerStatement(cx, statement);
    // In a file that is a template, a tag may stand between the two statements.
    hasLeft ||= !cx.flow.reachable && leaves(statement) && !hasSyntaxErrors(cx.file);
  }
}

/** Whether a statement surely ends in a jump. A call whose name says that it throws may not. */
function leaves(node: ts.Statement | undefined): boolean {
  while (node && ts.isIfStatement(node) && leaves(node.thenStatement)) node = node.elseStatement;
  if (!node) return false;
  if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression)) {
    const callee = node.expression.expression;
    return lastName(callee) === 'exit' && neverReturns(callee, 'exit');
  }
  if (ts.isBlock(node)) return node.statements.some(leaves);
  return (
    ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isBreakOrContinueStatement(node)
  );
}

export function lowerStatement(cx: Lowering, node: ts.Statement): void {
  switch (node.kind) {
    case Kind.ExpressionStatement:
      return lowerEffect(cx, (node as ts.ExpressionStatement).expression);
    case Kind.VariableStatement:
      return lowerDeclarations(cx, (node as ts.VariableStatement).declarationList);
    case Kind.Block:
      return cx.variables.inScope(() => lowerStatements(cx, (node as ts.Block).statements));
    case Kind.IfStatement: {
      const { expression, thenStatement, elseStatement } = node as ts.IfStatement;
      return cx.flow.branch(
        lowerExpression(cx, expression),
        cx.span(expression),
        () => lowerStatement(cx, thenStatement),
        elseStatement && ((): void => lowerStatement(cx, elseStatement)),
      );
    }
    case Kind.ReturnStatement: {
      const { expression } = node as ts.ReturnStatement;
      const value = expression ? lowerExpression(cx, expression) : cx.none(node);
      cx.add(Op.Return, expression ?? node, [value]);
      return cx.flow.jump(undefined);
    }
    case Kind.ThrowStatement:
      return cx.flow.raise(
        lowerExpression(cx, (node as ts.ThrowStatement).expression),
        cx.span(node),
      );
    case Kind.FunctionDeclaration:
      if ((node as ts.FunctionDeclaration).body) lowerFunction(cx, node as ts.FunctionDeclaration);
      return;
    case Kind.ClassDeclaration: {
      const name = (node as ts.ClassDeclaration).name?.text ?? 'default';
      return cx.write(name, lowerClass(cx, node as ts.ClassDeclaration, name), node);
    }
    case Kind.ForStatement:
    case Kind.ForInStatement:
    case Kind.ForOfStatement:
    case Kind.WhileStatement:
    case Kind.DoStatement:
      return lowerLoop(cx, node as ts.IterationStatement, []);
    case Kind.BreakStatement:
    case Kind.ContinueStatement:
      return lowerJump(cx, node as ts.BreakOrContinueStatement);
    case Kind.SwitchStatement:
      return lowerSwitch(cx, node as ts.SwitchStatement);
    case Kind.TryStatement:
      return lowerTry(cx, node as ts.TryStatement);
    case Kind.LabeledStatement:
      return lowerLabelled(cx, node as ts.LabeledStatement);
    case Kind.WithStatement:
      lowerExpression(cx, (node as ts.WithStatement).expression);
      return lowerStatement(cx, (node as ts.WithStatement).statement);
    case Kind.InterfaceDeclaration:
    case Kind.TypeAliasDeclaration:
      return lowerTypeDeclaration(cx, node as ts.InterfaceDeclaration);
    case Kind.EnumDeclaration:
      return lowerEnum(cx, node as ts.EnumDeclaration);
    case Kind.ModuleDeclaration:
      return lowerNamespace(cx, node as ts.ModuleDeclaration);
    case Kind.ExportAssignment: {
      const { expression, isExportEquals } = node as ts.ExportAssignment;
      if (ts.isIdentifier(expression)) exportType(cx, expression.text, 'default', node);
      const value = lowerExpression(cx, expression, 'default');
      if (isExportEquals) cx.add(Op.Store, node, [cx.module, value], 'exports');
      else cx.add(Op.Define, node, [cx.exports, value], 'default');
      return;
    }
  }
}

function lowerEffect(cx: Lowering, expression: ts.Expression): void {
  const value = lowerExpression(cx, expression);
  const inner = unwrap(expression);
  const call = ts.isAwaitExpression(inner) ? unwrap(inner.expression) : inner;
  if (!ts.isCallExpression(call)) return;
  if (call === inner && cx.ir.opOf(value) === Op.Call) cx.ir.addFlag(value, Flag.Discarded);
  const name = lastName(call.expression);
  if (name === undefined) return;
  if (neverReturns(call.expression, name)) return cx.flow.raise(value, cx.span(call));
  // Any call may refuse what it is given by throwing.
  if (call.arguments.length > 0) cx.flow.assume(value, Branch.Completed);
}

/** `process.exit()`, and helpers such as `ctx.throw()` whose name says that they throw. */
function neverReturns(callee: ts.Expression, name: string): boolean {
  if (name === 'throw' || /^throw(?!If|On|Unless|When)[A-Z]/.test(name)) return true;
  return (
    name === 'exit' &&
    ts.isPropertyAccessExpression(callee) &&
    lastName(callee.expression) === 'process'
  );
}
