import type { Node } from 'web-tree-sitter';
import type { Variable } from '../../ir/variables.js';
import { field, fields, parts, boundNames } from '../syntax.js';
import type { Lowering } from './lowering.js';
/** The nodes between a scope and the statements that bind its names. */
const HOLDS_STATEMENTS =
  /^(?:module|block|ERROR|decorated_definition|with_item|(?:expression|if|while|try|with|match)_statement|\w+_clause)$/;

/** The variable that one name of an import statement binds. */
export function importedVariable(name: Node): string {
  return field(name, 'alias')?.text ?? parts(name)[0]?.text ?? '';
}

/** Calls `bind` for each binding in a scope, and `share` for each `global` or `nonlocal` name. */
function visitBindings(
  node: Node,
  bind: (name: string) => void,
  share: (name: string) => void,
): void {
  const descend = (inner: Node | undefined): void => inner && visitBindings(inner, bind, share);
  switch (node.type) {
    case 'assignment':
    case 'augmented_assignment':
      boundNames(field(node, 'left')).forEach(bind);
      return descend(field(node, 'right'));
    case 'for_statement':
      boundNames(field(node, 'left')).forEach(bind);
      descend(field(node, 'body'));
      return descend(field(node, 'alternative'));
    case 'as_pattern':
      return boundNames(field(node, 'alias')).forEach(bind);
    case 'function_definition':
    case 'class_definition':
      return boundNames(field(node, 'name')).forEach(bind);
    case 'import_statement':
    case 'import_from_statement':
      return fields(node, 'name').map(importedVariable).forEach(bind);
    case 'global_statement':
    case 'nonlocal_statement':
      return parts(node).forEach(({ text }) => share(text));
    default:
      if (HOLDS_STATEMENTS.test(node.type)) parts(node).forEach(descend);
  }
}

/** Declares what a module or a function binds: such a name is local in all of it. */
export function declareLocals(cx: Lowering, body: Node, given: readonly string[] = []): Variable[] {
  const counts = new Map(given.map((name) => [name, 1]));
  const outer = new Set<string>();
  visitBindings(
    body,
    (name) => counts.set(name, (counts.get(name) ?? 0) + 1),
    (name) => outer.add(name),
  );
  return [...counts]
    .filter(([name]) => !outer.has(name))
    .map(([name, count]) => cx.variables.declare(name, count === 1 && !cx.shared.has(name)));
}
