import { remember } from '@bug-hunter/contracts/internal';
import { visitRegExpAST, type AST } from '@eslint-community/regexpp';
import { LAST_LINE_END } from './dialect.js';
import { parsePattern, type Pattern } from './pattern.js';
import { SampleMatcher } from './sample-matcher.js';

/** Answers questions about the repository's regular expressions. */
export class Patterns {
  private readonly replaced: Map<string, string[] | undefined> = new Map();
  private readonly alphabets: Map<string, RegExp | undefined> = new Map();

  /** Each short text after the replacement; nothing if the pattern is invalid or too slow. */
  replace(texts: readonly string[], pattern: Pattern, replacement: string): string[] | undefined {
    const key = JSON.stringify([texts, pattern, replacement]);
    return remember(this.replaced, key, () => replaceEach(texts, pattern, replacement));
  }

  /** Whether the pattern is found in a short text; nothing if it is invalid or too slow. */
  test(pattern: Pattern, text: string): boolean | undefined {
    return this.replace([text], pattern, '\u0001')?.[0]?.includes('\u0001');
  }

  /** For a pattern that must match a whole text: a test for the characters that the text may hold. */
  alphabet(pattern: Pattern): RegExp | undefined {
    return this.heldAtLeast(pattern, 1);
  }

  /** The same, for the characters that it may hold thousands of times. */
  repeatable(pattern: Pattern): RegExp | undefined {
    return this.heldAtLeast(pattern, 1000);
  }

  private heldAtLeast(pattern: Pattern, times: number): RegExp | undefined {
    const key = `${times} ${pattern.flags}/${pattern.source}`;
    return remember(this.alphabets, key, () => readAlphabet(pattern, times));
  }
}

function replaceEach(
  texts: readonly string[],
  pattern: Pattern,
  replacement: string,
): string[] | undefined {
  const tree = parsePattern(pattern);
  if (!tree) return undefined;
  try {
    const groups: AST.Node[] = [];
    visitRegExpAST(tree, { onCapturingGroupEnter: (group) => groups.push(group) });
    const matcher = new SampleMatcher(tree, pattern.flags);
    return texts.map((text) => matcher.replace(text, replacement, groups));
  } catch (error) {
    if (error instanceof RangeError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isAnchored(alternatives: AST.Alternative[], edge: 'start' | 'end'): boolean {
  return alternatives.every(({ elements }) => {
    const outer = elements.at(edge === 'start' ? 0 : -1);
    // No attack fits behind a line break that ends the text.
    if (outer?.raw === LAST_LINE_END) return edge === 'end';
    if (outer?.type === 'Assertion') return outer.kind === edge;
    const isGroup = outer?.type === 'Group' || outer?.type === 'CapturingGroup';
    return isGroup && isAnchored(outer.alternatives, edge);
  });
}

/** `(?=(a+))\1` consumes what it has looked at. */
function isReadAgain(node: AST.Assertion): boolean {
  const first = node.kind === 'lookahead' ? node.alternatives[0]?.elements[0] : undefined;
  return first?.type === 'CapturingGroup' && first.references.length > 0;
}

/** How often the repeats around a node let it match. */
function mostTimes(node: AST.Node | null): number {
  return node ? (node.type === 'Quantifier' ? node.max || 1 : 1) * mostTimes(node.parent) : 1;
}

function readAlphabet(pattern: Pattern, times: number): RegExp | undefined {
  const tree = pattern.flags.includes('m') ? undefined : parsePattern(pattern);
  if (!tree || !isAnchored(tree.alternatives, 'start') || !isAnchored(tree.alternatives, 'end')) {
    return undefined;
  }
  const atoms: string[] = [];
  let hidden = 0;
  const add = (node: AST.Node): void =>
    void (hidden === 0 && mostTimes(node) >= times && atoms.push(node.raw));
  visitRegExpAST(tree, {
    onCharacterEnter: add,
    onCharacterSetEnter: add,
    onCharacterClassEnter: (node) => {
      add(node);
      hidden++;
    },
    onCharacterClassLeave: () => void hidden--,
    onAssertionEnter: (node) => void (isReadAgain(node) || hidden++),
    onAssertionLeave: (node) => void (isReadAgain(node) || hidden--),
  });
  try {
    return new RegExp(atoms.join('|') || '[]', pattern.flags.replace(/[gy]/g, ''));
  } catch {
    return undefined;
  }
}
