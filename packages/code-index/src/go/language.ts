import { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { withLetters } from '../lost-characters.js';
import { goQuery } from '../queries/go.js';
import { queryFacts } from '../tree-sitter/query-facts.js';
import { readTree } from '../tree-sitter/read-tree.js';
import type { Grammar } from '../tree-sitter/runtime.js';
import { lossToErrors } from '../tree-sitter/syntax-errors.js';
import { goImports } from './imports.js';
import { lowerGo } from './lower/index.js';
import { withPlainNew } from './new-values.js';
import { readSyntax } from './syntax.js';

/** A comment, a string or a rune; else a mark that opens one which never ends, or a brace. */
const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|`[^`]*`?|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[{}]/g;

/** Valid code of any version closes its strings, its comments and its braces. */
function leavesOpen(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    else if (!/^\/\/|^\/\*[^]*\*\/$|^(["'`])[^]*\1$/.test(token)) return true;
  }
  return depth !== 0;
}

export const go: Language = { names: goQuery.names, imports: goImports, parse: parseGo };

function parseGo({ path, text }: Required<SourceText>): Promise<ParsedSource> {
  const lines = new LineMap(text);
  const read = (root: Node, grammar: Grammar): ParsedSource => {
    const ir = lowerGo(readSyntax(root, text));
    const facts = queryFacts(goQuery, { path, text, lines, root, grammar });
    const loss = lossToErrors(root, text, { path, lines, symbols: facts.symbols }, leavesOpen);
    return { status: 'parsed', ...facts, ir, ...loss };
  };
  // The grammar wants a line break after the last declaration, and Go does not.
  const ended = text.endsWith('\n') ? text : `${text}\n`;
  return readTree(goQuery.grammar, ended, read, withPlainNew(withLetters(ended)));
}
