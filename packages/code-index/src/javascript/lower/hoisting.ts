import { Op } from '../../ir/module-ir.js';
import { boundNames } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import type { Lowering } from './lowering.js';
import { hoistType, isTypeDeclaration } from './types.js';

/** Declares every `var` of a function body, however deep in its statements. */
export function hoistVars(cx: Lowering, body: ts.Node): void {
  const visit = (node: ts.Node): void => {
    if (ts.isVariableDeclarationList(node)) {
      if (node.flags & ts.NodeFlags.BlockScoped) return;
      for (const { name } of node.declarations) {
        for (const bound of boundNames(name)) cx.variables.declare(bound);
      }
    } else if (holdsStatements(node)) {
      ts.forEachChild(node, visit);
    }
  };
  ts.forEachChild(body, visit);
}

function holdsStatements({ kind }: ts.Node): boolean {
  return (
    (kind >= Kind.FirstStatement &&
      kind <= Kind.LastStatement &&
      kind !== Kind.ExpressionStatement) ||
    kind === Kind.Block ||
    kind === Kind.CaseBlock ||
    kind === Kind.CaseClause ||
    kind === Kind.DefaultClause ||
    kind === Kind.CatchClause
  );
}

export function declareLexical(cx: Lowering, list: ts.VariableDeclarationList): void {
  if (!(list.flags & ts.NodeFlags.BlockScoped)) return;
  const constant = !(list.flags & ts.NodeFlags.Let);
  for (const { name } of list.declarations) {
    for (const bound of boundNames(name)) cx.variables.declare(bound, constant);
  }
}

/** Declares the names of one block, and makes its functions callable before their declarations. */
export function hoistBlock(cx: Lowering, statements: readonly ts.Statement[]): void {
  for (const statement of statements) {
    if (ts.isVariableStatement(statement)) {
      declareLexical(cx, statement.declarationList);
    } else if (ts.isFunctionDeclaration(statement) && statement.body) {
      const name = statement.name?.text ?? 'default';
      const fn = cx.add(Op.Function, statement, [], name);
      cx.hoisted.set(statement, fn);
      cx.variables.write(cx.variables.declare(name), fn);
    } else if (ts.isClassDeclaration(statement) || ts.isEnumDeclaration(statement)) {
      cx.variables.declare(statement.name?.text ?? 'default');
    } else if (isTypeDeclaration(statement)) {
      hoistType(cx, statement);
    }
  }
}
