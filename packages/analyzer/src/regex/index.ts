import type { RegexDialect } from './dialect.js';
import { javascriptRegexes } from './javascript.js';
import { pythonRegexes } from './python.js';

const DIALECTS: Readonly<Record<string, RegexDialect>> = { python: pythonRegexes };

export function dialectOf(language: string): RegexDialect {
  return DIALECTS[language] ?? javascriptRegexes;
}
