import { LineMap } from '@bug-hunter/contracts';
import type { Language, ParsedSource } from '../language.js';
import { queryFacts } from './query-facts.js';
import type { QueryFile } from './query-file.js';
import { readTree } from './read-tree.js';

/**
 * A language with facts but no IR. Its syntax errors are no gaps: a model reads the text, and
 * loses nothing where a macro defeats the grammar.
 */
export function indexedLanguage(file: QueryFile): Language {
  return {
    names: file.names,
    imports: file.imports ?? (() => () => undefined),
    parse: ({ path, text, language }) =>
      readTree(file.grammar, text, (root, grammar): ParsedSource => ({
        status: 'indexed',
        detail: `There is an index but no analysis for ${language} files.`,
        ...queryFacts(file, { path, text, lines: new LineMap(text), root, grammar }),
        gaps: [],
      })),
  };
}
