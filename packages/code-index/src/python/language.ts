import { LineMap } from '@bug-hunter/contracts';
import { errorGaps } from '../error-gaps.js';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { textFacts } from '../risk/text-facts.js';
import { readTree } from '../tree-sitter/read-tree.js';
import { syntaxErrors } from '../tree-sitter/syntax-errors.js';
import { pythonImports } from './imports.js';
import { lowerPython } from './lower/index.js';

export const python: Language = { names: ['python'], imports: pythonImports, parse };

function parse({ path, text }: Required<SourceText>): Promise<ParsedSource> {
  return readTree('python', text, (root): ParsedSource => {
    const lines = new LineMap(text);
    const ir = lowerPython(root, path);
    const facts = { ...textFacts(text), imports: ir.specifiers };
    const gaps = errorGaps(syntaxErrors(root), { path, lines, symbols: facts.symbols });
    return { status: 'parsed', ...facts, gaps, ir };
  });
}
