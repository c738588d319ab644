import { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { withLetters } from '../lost-characters.js';
import { pythonQuery } from '../queries/python.js';
import { queryFacts } from '../tree-sitter/query-facts.js';
import { readTree } from '../tree-sitter/read-tree.js';
import type { Grammar } from '../tree-sitter/runtime.js';
import { lossToErrors } from '../tree-sitter/syntax-errors.js';
import { joinCommentRuns } from './comment-runs.js';
import { pythonImports } from './imports.js';
import { lowerPython } from './lower/index.js';
import { withOlderSyntax } from './newer-syntax.js';
import { leavesOpen } from './swallowed.js';

/** The lexer reads such a run again for each of its lines. */
const CONTINUATIONS = /(?:\\\r?\n[ \t]{0,200}){200}/;

/** Django imports the URL modules that a string names. */
const URL_MODULE = /\b(?:include\([\s(]{0,40}|ROOT_URLCONF ?= ?)["']([\w.]{1,200})["']/g;

const namedModules = (text: string): string[] =>
  [...text.matchAll(URL_MODULE)].map(([, name = '']) => name);

export const python: Language = {
  names: pythonQuery.names,
  imports: pythonImports,
  parse: parsePython,
};

export function parsePython(
  { path, text: written }: Required<SourceText>,
  lines: LineMap = new LineMap(written),
): Promise<ParsedSource> {
  // Python ends a line at a lone CR, and the grammar does not.
  const text = written.replace(/\r(?!\n)/g, '\n');
  if (CONTINUATIONS.test(text)) throw new RangeError('over the parse budget');
  const read = (root: Node, grammar: Grammar): ParsedSource => {
    const ir = lowerPython(root, lines);
    const facts = queryFacts(pythonQuery, {
      path,
      text,
      lines,
      root,
      grammar,
      imports: [...new Set([...ir.specifiers, ...namedModules(text)])],
    });
    const loss = lossToErrors(root, text, { path, lines, symbols: facts.symbols }, leavesOpen);
    return { status: 'parsed', ...facts, ir, ...loss };
  };
  return readTree(
    pythonQuery.grammar,
    text,
    read,
    joinCommentRuns(withOlderSyntax(withLetters(text))),
  );
}
