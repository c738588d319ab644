import { ts } from 'ts-morph';
import type { Source } from './source-file.js';
import { fieldOf, hasModifier, hasOperator, isAccess, keyOf, type Fields } from './syntax.js';

/** A part of a module. A default export counts as the whole, as it does between the two systems. */
export interface Export {
  path: Fields;
  /** An expression or a declaration. */
  node: ts.Node;
}

export interface Import extends Export {
  specifier: string;
  /** Where it is exported again at once. */
  as?: Fields;
}

export interface Links {
  imports: Import[];
  exports: Export[];
}

const pathOf = (name: ts.Node | undefined): Fields => withoutDefault([keyOf(name)]);

export function withoutDefault(fields: Fields): Fields {
  return fields[0] === 'default' ? fields.slice(1) : fields;
}

/** What `node` names of its own module, if it is `exports`, `module.exports` or a field of them. */
export function exportPathOf(node: ts.Node): Fields | undefined {
  if (ts.isIdentifier(node)) return node.text === 'exports' ? [] : undefined;
  if (!isAccess(node)) return undefined;
  if (node.getText() === 'module.exports') return [];
  const outer = exportPathOf(node.expression);
  return outer && withoutDefault([...outer, fieldOf(node)]);
}

export function linksOf(source: Source): Links {
  const imports: Import[] = [];
  const exports: Export[] = [];
  const take = (from: ts.Node | undefined, link: Omit<Import, 'specifier'>): void => {
    if (from && ts.isStringLiteralLike(from)) imports.push({ ...link, specifier: from.text });
  };
  for (const node of source.all((one): one is ts.Node => !ts.isToken(one))) {
    if (ts.isImportClause(node) || ts.isNamespaceImport(node) || ts.isImportSpecifier(node)) {
      const path = ts.isImportSpecifier(node) ? pathOf(node.propertyName ?? node.name) : [];
      const from = ts.findAncestor(node, ts.isImportDeclaration)?.moduleSpecifier;
      if (node.name) take(from, { node, path });
    } else if (ts.isExternalModuleReference(node)) {
      take(node.expression, { node: node.parent, path: [] });
    } else if (ts.isCallExpression(node)) {
      if (/^(require|import)$/.test(node.expression.getText()))
        take(node.arguments[0], { node, path: [] });
    } else if (ts.isExportDeclaration(node)) {
      const { exportClause: clause, moduleSpecifier: from } = node;
      if (!clause || ts.isNamespaceExport(clause)) {
        take(from, { node, path: [], as: clause ? pathOf(clause.name) : [] });
        continue;
      }
      for (const { name, propertyName: inner = name } of clause.elements) {
        if (from) take(from, { node, path: pathOf(inner), as: pathOf(name) });
        else exports.push({ node: inner, path: pathOf(name) });
      }
    } else if (ts.isExportAssignment(node)) {
      exports.push({ node: node.expression, path: [] });
    } else if (hasOperator(node, /^=$/)) {
      const path = exportPathOf(node.left);
      if (path) exports.push({ node: node.right, path });
    } else if (isExported(node)) {
      exports.push({
        node,
        path: hasModifier(node, ts.ModifierFlags.Default) ? [] : pathOf(node.name),
      });
    }
  }
  return { imports, exports };
}

function isExported(node: ts.Node): node is ts.NamedDeclaration {
  const declares =
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ((ts.isVariableDeclaration(node) || ts.isBindingElement(node)) && ts.isIdentifier(node.name));
  return declares && hasModifier(node, ts.ModifierFlags.Export);
}
