export { buildIndex, type CodeIndex, type IndexOptions } from './build-index.js';
export { enclosingSymbol } from './enclosing-symbol.js';
export type { CodeSymbol, ParsedSource, SourceText } from './language.js';
export { parseSource } from './parse-source.js';
export { createResolver, type Resolver } from './resolve/resolver.js';
export { triage, type Triage, type TriageOptions } from './triage.js';
