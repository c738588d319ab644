import { LineMap } from '@bug-hunter/contracts';
import { errorGaps } from '../error-gaps.js';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { pythonQuery } from '../queries/python.js';
import { queryFacts } from '../tree-sitter/query-facts.js';
import { readTree } from '../tree-sitter/read-tree.js';
import { syntaxErrors } from '../tree-sitter/syntax-errors.js';
import { pythonImports } from './imports.js';
import { lowerPython } from './lower/index.js';

export const python: Language = { names: pythonQuery.names, imports: pythonImports, parse };

function parse({ path, text }: Required<SourceText>): Promise<ParsedSource> {
  return readTree(pythonQuery.grammar, text, (root, grammar): ParsedSource => {
    const lines = new LineMap(text);
    const ir = lowerPython(root);
    const facts = queryFacts(pythonQuery, {
      path,
      text,
      lines,
      root,
      grammar,
      imports: ir.specifiers,
    });
    const gaps = errorGaps(syntaxErrors(root), { path, lines, symbols: facts.symbols });
    return { status: 'parsed', ...facts, gaps, ir };
  });
}
