import { NONE, Op } from '../../ir/module-ir.js';
import { boundNames, hasModifier, literalText } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import { hoistVars } from './hoisting.js';
import type { Lowering } from './lowering.js';
import { defaultExport } from './module-calls.js';
import { lowerStatements } from './statements.js';
import { exportType, lowerEntityName } from './types.js';

function importOf(cx: Lowering, specifier: ts.Expression): number {
  const name = literalText(specifier);
  return cx.add(name === undefined ? Op.Unknown : Op.Import, specifier, undefined, name);
}

function namedExport(cx: Lowering, module: number, name: string, at: ts.Node): number {
  return name === 'default' ? defaultExport(cx, module, at) : cx.member(module, name, at);
}

export function lowerImports(cx: Lowering, statements: readonly ts.Statement[]): void {
  const bindName = (name: ts.Identifier, value: number): void =>
    cx.variables.write(cx.variables.declare(name.text, true), value);
  for (const statement of statements) {
    if (ts.isImportEqualsDeclaration(statement)) {
      const reference = statement.moduleReference;
      const value = ts.isExternalModuleReference(reference)
        ? importOf(cx, reference.expression)
        : lowerEntityName(cx, reference);
      bindName(statement.name, value);
    } else if (ts.isImportDeclaration(statement)) {
      const module = importOf(cx, statement.moduleSpecifier);
      const { name, namedBindings } = statement.importClause ?? {};
      if (name) bindName(name, defaultExport(cx, module, name));
      if (!namedBindings) continue;
      if (ts.isNamespaceImport(namedBindings)) {
        bindName(namedBindings.name, module);
        continue;
      }
      for (const element of namedBindings.elements) {
        const exported = (element.propertyName ?? element.name).text;
        bindName(element.name, namedExport(cx, module, exported, element));
      }
    }
  }
}

/** Runs after the statements, so that each export has its final value. */
export function lowerExports(
  cx: Lowering,
  statements: readonly ts.Statement[],
  exports: number = cx.exports,
): void {
  const define = (name: string, value: number, at: ts.Node): void => {
    cx.add(Op.Define, at, [exports, value], name);
  };
  for (const statement of statements) {
    if (hasModifier(statement, Kind.ExportKeyword)) {
      const isDefault = hasModifier(statement, Kind.DefaultKeyword);
      for (const name of declaredNames(statement)) {
        define(isDefault ? 'default' : name, cx.read(name, statement), statement);
      }
    } else if (ts.isExportDeclaration(statement)) {
      const { moduleSpecifier, exportClause } = statement;
      const module = moduleSpecifier ? importOf(cx, moduleSpecifier) : NONE;
      if (!exportClause) {
        if (module !== NONE) cx.add(Op.Copy, statement, [exports, module]);
      } else if (ts.isNamespaceExport(exportClause)) {
        if (module !== NONE) define(exportClause.name.text, module, statement);
      } else {
        for (const element of exportClause.elements) {
          const local = (element.propertyName ?? element.name).text;
          if (module === NONE) exportType(cx, local, element.name.text, element);
          const value =
            module === NONE ? cx.read(local, element) : namedExport(cx, module, local, element);
          define(element.name.text, value, element);
        }
      }
    }
  }
}

function declaredNames(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap(({ name }) => boundNames(name));
  }
  if (ts.isFunctionDeclaration(statement) && !statement.body) return [];
  if (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) return [];
  return [(statement as ts.ClassDeclaration).name?.text ?? 'default'];
}

export function lowerEnum(cx: Lowering, node: ts.EnumDeclaration): void {
  const object = cx.add(Op.Object, node);
  node.members.forEach((member, position) => {
    const value = member.initializer
      ? lowerExpression(cx, member.initializer)
      : cx.add(Op.Number, member, undefined, String(position));
    cx.add(Op.Define, member, [object, value], cx.propertyName(member.name) ?? '');
  });
  cx.write(node.name.text, object, node);
}

export function lowerNamespace(cx: Lowering, node: ts.ModuleDeclaration): void {
  const { name, body } = node;
  if (!body || hasModifier(node, Kind.DeclareKeyword)) return;
  // A namespace adds to a class, function or namespace of the same name.
  const merges = (cx.variables.find(name.text)?.writes.length ?? 0) > 0;
  const object = merges ? cx.read(name.text, name) : cx.add(Op.Object, name);
  if (!merges) cx.variables.write(cx.variables.declare(name.text), object);
  cx.variables.inScope(() => {
    if (ts.isModuleBlock(body)) {
      hoistVars(cx, body);
      lowerStatements(cx, body.statements);
      lowerExports(cx, body.statements, object);
    } else if (ts.isModuleDeclaration(body)) {
      lowerNamespace(cx, body);
      cx.add(Op.Define, body, [object, cx.read(body.name.text, body.name)], body.name.text);
    }
  });
}
