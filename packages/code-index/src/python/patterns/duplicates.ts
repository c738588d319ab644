import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { field, fields, parts } from '../syntax.js';
import type { Pattern } from './pattern.js';
import { constantOf, isPure } from './shapes.js';

const compact = (node: Node | undefined): string => node?.text.replace(/\s+/g, '') ?? '';

/** The first entry whose key an earlier entry with another value has, and that earlier one. */
function repeated(
  entries: readonly Node[],
  keyOf: (entry: Node) => string | undefined,
  valueField: string,
): [later: Node, earlier: Node] | undefined {
  const seen = new Map<string, Node>();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (key === undefined) continue;
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, entry);
    else if (compact(field(earlier, valueField)) !== compact(field(entry, valueField))) {
      return [entry, earlier];
    }
  }
  return undefined;
}

export const duplicateKey: Pattern = {
  types: ['dictionary'],
  check(node, lines) {
    if (node.namedChildCount < 2) return undefined;
    const [later, earlier] =
      repeated(parts(node), (pair) => constantOf(field(pair, 'key')), 'value') ?? [];
    const at = later && field(later, 'key');
    if (!at || !earlier) return undefined;
    return {
      kind: 'duplicate-key',
      at,
      claim: `The key ${quote(at.text)} is given two different values.`,
      trigger: `Look the key up: the value from line ${lines.position(earlier.startIndex).line} is lost`,
    };
  },
};

export const duplicateBranch: Pattern = {
  types: ['if_statement'],
  check(node, lines) {
    if (field(node, 'alternative')?.type !== 'elif_clause') return undefined;
    const branches = [node, ...fields(node, 'alternative')];
    const testOf = (branch: Node): string | undefined => field(branch, 'condition')?.text;
    const [later, earlier] = repeated(branches, testOf, 'consequence') ?? [];
    const at = later && field(later, 'condition');
    if (!at || !earlier || !isPure(at) || /^(?:0|False)$/.test(at.text)) return undefined;
    return {
      kind: 'duplicate-branch',
      at,
      claim: `The test ${quote(at.text)} repeats an earlier one, so its branch is never chosen.`,
      trigger: `Whenever it holds, the branch on line ${lines.position(earlier.startIndex).line} runs instead`,
    };
  },
};
