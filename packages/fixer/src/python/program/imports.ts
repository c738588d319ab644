import { bindingsOf, rootOf } from './scopes.js';
import { bare, type Node } from './syntax.js';

/** The dotted name of what an import binds, such as `os.path` or `.models.User`. */
export function importedAs(binding: Node): string | undefined {
  const statement = binding.above('import_statement', 'import_from_statement');
  if (!statement) return undefined;
  const name = binding.role === 'alias' ? binding.parent?.field('name')?.text : binding.text;
  const from = statement.field('module_name')?.text;
  return from === undefined ? name : `${from}${from.endsWith('.') ? '' : '.'}${name}`;
}

/**
 * The dotted name of what an expression names through imports, such as `os.path.join`. A name that
 * the file does not bind, such as `open`, stands for itself.
 */
export function dottedName(node: Node | undefined): string | undefined {
  const value = node && bare(node);
  if (value?.is('attribute')) {
    const owner = dottedName(value.field('object'));
    return owner && `${owner}.${value.field('attribute')?.text}`;
  }
  if (!value?.is('identifier')) return undefined;
  const names = new Set(bindingsOf(value.text, value).map(importedAs));
  return names.size === 0 ? value.text : names.size === 1 ? [...names][0] : undefined;
}

/** The dotted name of what a call calls, or ''. */
export function calleeOf(call: Node): string {
  return (call.is('call') && dottedName(call.field('function'))) || '';
}

/** The dotted names of all that the file of `node` imports. */
export function importsOf(node: Node): string[] {
  return rootOf(node)
    .all('import_statement', 'import_from_statement')
    .flatMap((statement) => {
      const from = statement.field('module_name')?.text;
      const names = statement.children
        .filter((one) => one.role === 'name' || one.is('wildcard_import'))
        .map((one) => (one.field('name') ?? one).text);
      return from === undefined ? names : names.map((name) => `${from}.${name}`);
    });
}
