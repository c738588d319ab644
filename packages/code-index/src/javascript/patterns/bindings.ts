import { ts } from '../typescript.js';
import { isReference, writeTarget } from './shapes.js';
import type { Pattern } from './walk.js';

const Kind = ts.SyntaxKind;

/** A component's compiler reorders the top-level statements of its scripts. */
const COMPONENT = /\.(?:vue|svelte|astro)$/i;

export const constAssignment: Pattern = {
  kinds: [Kind.BinaryExpression, Kind.PrefixUnaryExpression, Kind.PostfixUnaryExpression],
  check(node, walk) {
    const target = writeTarget(node);
    if (!target || !ts.isIdentifier(target)) return;
    const binding = walk.scopes.nearest(target.text);
    if (binding?.kind !== 'const' || walk.scopes.mayBeHidden(binding)) return;
    walk.report(
      'assignment-to-constant',
      node,
      `The constant ${walk.quote(target)} is assigned.`,
      'Running this assignment throws "TypeError: Assignment to constant variable"',
    );
  },
};

export const earlyUse: Pattern = {
  kinds: [Kind.Identifier],
  check(node: ts.Identifier, walk) {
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
      'use-before-declaration',
      node,
      `${walk.quote(node)} is used before its ${binding.kind} declaration has run.`,
      'Reaching this line throws a ReferenceError, as the variable is not initialized yet',
    );
  },
};
