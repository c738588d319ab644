import { ts } from 'ts-morph';
import { applyEdits, type Edit } from '../edits.js';
import { Source } from '../program/source-file.js';

type Binding = ts.ImportSpecifier | ts.BindingElement | ts.VariableDeclaration;

/** Removes the names for `exec` and YAML's `load` that the fixes left without a use, which a linter would reject. */
export function dropUnusedBindings(path: string, before: string, after: string): string {
  if (!/child_process|js-yaml/.test(before)) return after;
  const original = new Source(path, before);
  const wasUsed = new Set(
    replacedBindings(original)
      .filter((one) => original.usesOf(one).length > 0)
      .map(({ name }) => name.getText()),
  );
  for (let text = after; ;) {
    const source = new Source(path, text);
    const [edit] = replacedBindings(source)
      .filter((one) => wasUsed.has(one.name.getText()) && source.usesOf(one).length === 0)
      .flatMap((one) => removal(one, text) ?? []);
    if (edit === undefined) return text;
    text = applyEdits(text, [edit]);
  }
}

function replacedBindings(source: Source): Binding[] {
  const isReplaced = (node: ts.Node): boolean => {
    const value = source.valueOf(node);
    const promised =
      ts.isCallExpression(value) && source.originOf(value.expression) === 'util.promisify';
    const origin = source.originOf((promised && value.arguments[0]) || node);
    return /^(child_process\.exec(Sync)?|js-yaml\.load(All)?)$/.test(origin ?? '');
  };
  const all = [
    ...source.all(ts.isImportSpecifier),
    ...source.all(ts.isBindingElement),
    ...source.all(ts.isVariableDeclaration),
  ];
  return all.filter(({ name }) => ts.isIdentifier(name) && isReplaced(name));
}

function removal(binding: Binding, text: string): Edit | undefined {
  const statement = ts.findAncestor(
    binding,
    (node) => ts.isVariableStatement(node) || ts.isImportDeclaration(node),
  );
  if (statement === undefined || statement.getText().startsWith('export')) return undefined;
  const { parent } = binding;
  const siblings: readonly ts.Node[] =
    'elements' in parent ? parent.elements : (parent as ts.VariableDeclarationList).declarations;
  const at = siblings.indexOf(binding);
  const [previous, next] = [siblings[at - 1], siblings[at + 1]];
  if (next) return { start: binding.getStart(), end: next.getStart(), text: '' };
  if (previous) return { start: previous.end, end: binding.end, text: '' };
  const alone = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations.length === 1
    : !(statement as ts.ImportDeclaration).importClause?.name;
  if (!alone) return undefined;
  const start = statement.getStart();
  const lead = /[ \t]*$/.exec(text.slice(Math.max(0, start - 80), start))?.[0] ?? '';
  const rest = /^[ \t]*\r?\n/.exec(text.slice(statement.end))?.[0];
  const ownLine = rest !== undefined && /^\n?$/.test(text.charAt(start - lead.length - 1));
  return ownLine
    ? { start: start - lead.length, end: statement.end + rest.length, text: '' }
    : undefined;
}
