import { visitRegExpAST, type AST } from '@eslint-community/regexpp';
import { parsePattern, type Pattern } from './pattern.js';

/** The pattern that the whole text of a group matches. `key` is the group's number or name. */
export function groupOf(pattern: Pattern, key: string): Pattern | undefined {
  // The translation of Python's atomic groups adds groups of its own, which are read again.
  const tree = /\\[1-9k]/.test(pattern.source) ? undefined : parsePattern(pattern);
  if (!tree) return undefined;
  const groups: AST.CapturingGroup[] = [];
  visitRegExpAST(tree, { onCapturingGroupEnter: (group) => groups.push(group) });
  const named = groups.filter(({ name }, at) => name === key || `${at + 1}` === key);
  const sources = key === '0' ? [tree.raw] : named.map(({ raw }) => raw);
  if (sources.length !== 1) return undefined;
  return { source: `^(?:${sources.join()})$`, flags: pattern.flags.replace(/[gmy]/g, '') };
}
