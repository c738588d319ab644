import { posix } from 'node:path';
import { compareText, type LineMap } from '@bug-hunter/contracts/internal';
import type { Node } from 'web-tree-sitter';
import type { SourceFacts } from '../language.js';
import { signalsOf } from '../risk/usage.js';
import type { QueryFile } from './query-file.js';
import { definitionOf, nestSymbols, qualifierAt, type Definition } from './query-symbols.js';
import type { Grammar } from './runtime.js';

interface QueriedSource {
  path: string;
  text: string;
  lines: LineMap;
  root: Node;
  grammar: Grammar;
  /** Specifiers that are known without the query. */
  imports?: readonly string[];
}

/** Longer text is no name that a person wrote, and would only cost time. */
const MAX_NAME = 200;
const MAX_IMPORT = 4000;

/** Runs a language's query over a tree. Only its captures count, so no comment or string does. */
export function queryFacts(language: QueryFile, source: QueriedSource): SourceFacts {
  const { path, text, lines, root, grammar } = source;
  const definitions: Definition[] = [];
  const imports = new Set(source.imports);
  const shared = new Set<string>();
  const usage = { calls: new Set<string>(), members: new Set<string>() };
  const called = new Set<string>();
  const mentions = new Set<string>();
  let declared: string | undefined;

  function note(capture: string, { startIndex: start, endIndex: end }: Node): void {
    if (end === start || end - start > (capture.startsWith('import') ? MAX_IMPORT : MAX_NAME))
      return;
    const name = text.slice(start, end);
    if (capture === 'package') declared ??= name;
    else if (capture.startsWith('import')) {
      for (const specifier of language.specifiers?.(name) ?? [name]) {
        if (specifier.length > MAX_NAME) continue;
        imports.add(specifier);
        if (capture === 'import.shared') shared.add(specifier);
      }
    } else {
      const qualifier = qualifierAt(text, start);
      const full = qualifier === undefined ? name : `${qualifier}.${name}`;
      (capture === 'call' ? usage.calls : usage.members).add(full);
      if (capture === 'call') called.add(name);
      mentions.add(name);
    }
  }

  for (const match of grammar.query(language.query).matches(root)) {
    if (match.captures.some(({ name }) => name === 'name')) {
      const definition = definitionOf(match, text);
      if (definition) definitions.push(definition);
    } else {
      for (const { name, node } of match.captures) if (!name.startsWith('_')) note(name, node);
    }
  }

  const kind = language.namespaces;
  return {
    symbols: nestSymbols(definitions, { text, lines, language }),
    imports: [...imports],
    calls: [...called].sort(compareText),
    ...signalsOf({ modules: [...imports], ...usage }, language.signals),
    ...(kind && {
      namespace: {
        language: language.grammar,
        kind,
        name: kind === 'folder' ? posix.dirname(path) : (declared ?? ''),
        mentions: [...mentions],
        sharedImports: [...shared],
      },
    }),
  };
}
