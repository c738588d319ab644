import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import type { Walk } from '../javascript/patterns/walk.js';
import { Kind, ts } from '../javascript/typescript.js';
import { literalOf, repeated } from '../python/shapes.js';
import { field, parts } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

export const duplicateKey: SyntaxRule = {
  id: 'duplicate-key',
  title: 'Repeated object key',
  description: 'An object literal gives one key two different values, and the first is lost.',
  help: 'Rename or remove one of the two.',
  severity: 'Low',
  category: 'logic',
  cwe: 'CWE-563',
  limits: 'It skips computed keys, accessors, and a repeat with the same value.',
  example: {
    buggy: `export const size = { width: 640, width: 480 };`,
    fixed: `export const size = { width: 640, height: 480 };`,
  },
  alsoFor: {
    python: pythonForm(
      'Rename or remove one of the two.',
      `SIZE = {'width': 640, 'width': 480}`,
      `'width': 480`,
      `'height': 480`,
    ),
  },
  tier: 'shown',
  note: 'this replaces the earlier value',
  restsOnEqualText: true,
  javascript: { ObjectLiteralExpression: inJavaScript },
  python: { dictionary: inPython },
};

function inJavaScript({ properties }: ts.ObjectLiteralExpression, walk: Walk): void {
  // In `({ a: x, a: y } = b)` the braces are a pattern, and both names are filled.
  if (properties.length < 2) return;
  const { parent } = walk;
  if (ts.isBinaryExpression(parent) && properties.end <= parent.left.end) return;
  const seen = new Map<string, ts.Node>();
  for (const property of properties) {
    const { name, kind } = property;
    if (
      !name ||
      name.kind === Kind.ComputedPropertyName ||
      kind === Kind.GetAccessor ||
      kind === Kind.SetAccessor
    )
      continue;
    const earlier = seen.get(name.text);
    seen.set(name.text, property);
    if (!earlier) continue;
    const value = (of: ts.Node): string =>
      walk
        .text(ts.isPropertyAssignment(of) ? of.initializer : of)
        .replace(/\s+/g, '')
        .replaceAll('"', "'");
    if (value(earlier) === value(property)) continue;
    walk.report(
      name,
      `The key ${walk.quote(name)} is given twice, with different values.`,
      `Reading the key gives this value, and ${walk.quote(earlier)} is lost`,
    );
  }
}

function inPython(node: Node, lines: LineMap): Found | undefined {
  if (node.namedChildCount < 2) return undefined;
  const [later, earlier] =
    repeated(parts(node), (pair) => literalOf(field(pair, 'key')), 'value') ?? [];
  const at = later && field(later, 'key');
  if (!at || !earlier) return undefined;
  return {
    at,
    claim: `The key ${quote(at.text)} is given two different values.`,
    trigger: `Look the key up: the value from line ${lines.position(earlier.startIndex).line} is lost`,
  };
}
