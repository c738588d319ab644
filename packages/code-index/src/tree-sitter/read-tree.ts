import type { Node, Parser, Tree } from 'web-tree-sitter';
import { isTooDeep } from './nesting.js';
import { withGrammar, type Grammar } from './runtime.js';

/** The parser reports once per 100 steps. Ordinary code takes under one step for a character. */
const CHARACTERS_PER_REPORT = 10;
/** The lexer asks for about 5,000 characters at a time, and again whenever it goes back. */
const CHARACTERS_PER_READ = 200;
const SPARE_REPORTS = 500;
const SPARE_READS = 20_000;

/**
 * Parses `text` and gives its root to `read`, whose result must hold no node: the tree is deleted.
 * The lexer is shown `lexed`, which has the same length, while nodes quote `text`. Their rows
 * are those of `lexed`, so use their offsets.
 * Throws a RangeError for code that is nested too deeply or takes too much work to parse.
 */
export async function readTree<T extends object>(
  grammarName: string,
  text: string,
  read: (root: Node, grammar: Grammar) => T,
  lexed: string = text,
): Promise<T> {
  const result = await withGrammar(grammarName, (grammar) => {
    const tree = parseWithinBudget(grammar.parser, text, lexed);
    if (!tree) return undefined;
    // After a throw the whole instance is dropped, and the tree with it.
    const value = isTooDeep(tree.rootNode) ? undefined : read(tree.rootNode, grammar);
    tree.delete();
    return value;
  });
  if (!result) throw new RangeError('over the nesting limit or the parse budget');
  return result;
}

/** Counts work, which unlike a clock gives the same answer on every machine. */
function parseWithinBudget(parser: Parser, text: string, lexed: string): Tree | undefined {
  let reports = text.length / CHARACTERS_PER_REPORT + SPARE_REPORTS;
  let reads = text.length / CHARACTERS_PER_READ + SPARE_READS;
  let shown = lexed;
  const tree = parser.parse((index) => (--reads < 0 ? '' : shown.slice(index)), null, {
    progressCallback: () => --reports < 0 || reads < 0,
  });
  if (tree && reads >= 0) {
    // Nodes get their text through the same callback.
    reads = Infinity;
    shown = text;
    return tree;
  }
  tree?.delete();
  // A parser that was stopped would resume this file when it is given the next.
  parser.reset();
  return undefined;
}
