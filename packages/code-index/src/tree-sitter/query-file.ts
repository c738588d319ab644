import type { FileNamespace } from '../language.js';
import type { CreateImportLookup } from '../resolve/import-lookup.js';
import type { SignalRows } from '../risk/usage.js';

/** All that the index knows about a language that tree-sitter parses. */
export interface QueryFile {
  /** The catalog's names that it serves. */
  names: readonly string[];
  /** The grammar's name in @vscode/tree-sitter-wasm. */
  grammar: string;
  /** A tree-sitter query. docs/extending.md lists the captures. */
  query: string;
  /** `head` is the end of what the definition says before its name. */
  isExported(name: string, head: string): boolean;
  signals: SignalRows;
  /** The specifiers in the text of an `@import` capture; by default, the text itself. */
  specifiers?: (text: string) => string[];
  /** For imports that name a path. */
  imports?: CreateImportLookup;
  /** For a language whose files use each other's names through a namespace. */
  namespaces?: FileNamespace['kind'];
}
