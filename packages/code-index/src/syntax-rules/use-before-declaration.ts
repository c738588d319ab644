import type { Node } from 'web-tree-sitter';
import { isReference } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import {
  all,
  around,
  bindingsOf,
  holds,
  isExpectedToFail,
  scopeOf,
  usesOf,
} from '../python/shapes.js';
import { field } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

/** A component's compiler reorders the top-level statements of its scripts. */
const COMPONENT = /\.(?:vue|svelte|astro)$/i;
const SIMPLE = /^(?:(?:expression|return|raise)_statement|call|assignment|augmented_assignment)$/;
const LOOP = /^(?:for|while)_statement$/;

export const useBeforeDeclaration: SyntaxRule = {
  id: 'use-before-declaration',
  title: 'Variable used before its declaration',
  description:
    'A `let` or `const` is used before its declaration has run, which throws. Often it hides ' +
    'an outer variable of the same name. In Python, a local is read before any assignment.',
  help: 'Move the declaration up, or rename the inner variable.',
  severity: 'High',
  category: 'logic',
  cwe: 'CWE-457',
  limits: 'It sees only uses in the function that declares the variable.',
  example: {
    buggy: `export function show(user) {
  if (user) {
    const user = user.profile;
    return user;
  }
}`,
    fixed: `export function show(user) {
  if (user) {
    const profile = user.profile;
    return profile;
  }
}`,
  },
  alsoFor: {
    python: pythonForm(
      'Declare the name global or nonlocal, assign it first, or rename the local variable.',
      `total = 0\n\ndef count():\n    total += 1`,
      'total +=',
      'global total\n    total +=',
    ),
  },
  tier: 'shown',
  note: 'the variable does not exist yet',
  isUsualInCells: true,
  javascript: { Identifier: inJavaScript },
  python: { unassigned: inPython },
};

function inJavaScript(node: ts.Identifier, walk: Walk): void {
  const binding = walk.scopes.nearest(node.text);
  const declaration = binding?.declaration;
  if (!declaration || node.pos >= declaration.end || binding.owner !== walk.owner) return;
  if (binding.kind !== 'const' && binding.kind !== 'let') return;
  // In `const { a, b = a } = c` the first name is ready for the second.
  if (node.pos >= declaration.pos && node.end <= declaration.name.end) return;
  const isAmbient = binding.kind === 'const' && !declaration.initializer;
  if (isAmbient || !isReference(node, walk.parent) || ts.isJsxNamespacedName(walk.parent)) return;
  if (walk.owner === walk.file && COMPONENT.test(walk.file.fileName)) return;
  if (walk.scopes.mayBeHidden(binding)) return;
  walk.report(
    node,
    `${walk.quote(node)} is used before its ${binding.kind} declaration has run.`,
    'Reaching this line throws a ReferenceError, as the variable is not initialized yet',
  );
}

/** Confirms a read for which the lowering has found no value. */
function inPython(at: Node): Found | undefined {
  const name = at.text;
  const fn = at.type === 'identifier' ? scopeOf(at) : undefined;
  const body = fn?.type === 'function_definition' ? field(fn, 'body') : undefined;
  if (!fn || !holds(body, at) || usesOf(field(fn, 'parameters'), name).length > 0) return undefined;
  const outer = around(at);
  if (outer.some(({ type }) => /comprehension|generator|^type$|^case_clause$/.test(type)))
    return undefined;
  const statement = outer.find(({ parent }) => parent?.type === 'block') ?? at;
  const isAugmented = at.parent?.type === 'augmented_assignment';
  // Any earlier mention may be a binding of a kind that is not followed here.
  const start = SIMPLE.test(statement.type) ? statement.startIndex : at.startIndex;
  const uses = usesOf(body, name);
  if (uses.some(({ startIndex }) => startIndex < start)) return undefined;
  const bindings = [
    ...bindingsOf(body, name),
    ...all(body, 'import_statement', 'import_from_statement').filter(
      (line) => usesOf(line, name).length > 0,
    ),
  ];
  if (
    !isAugmented &&
    !bindings.some((binding) => binding.type !== 'for_in_clause' && scopeOf(binding)?.id === fn.id)
  )
    return undefined;
  const loop = outer.findLast(({ type }) => LOOP.test(type));
  const isCarried = bindings.some(
    (binding) =>
      binding.type === 'named_expression' || (holds(loop, binding) && !holds(binding, at)),
  );
  const isShared = uses.some(({ parent }) =>
    /^(?:global|nonlocal)_statement$/.test(parent?.type ?? ''),
  );
  if (isCarried || isShared || isExpectedToFail(at)) return undefined;
  return {
    at,
    claim: `${quote(name)} is local to this function, which assigns it, and is read before it has a value.`,
    trigger: 'Whenever this line runs, it raises an UnboundLocalError',
  };
}
