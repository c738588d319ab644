import { notebook, page } from './embedded/languages.js';
import { go } from './go/language.js';
import type { Language } from './language.js';
import { python } from './python/language.js';
import { cpp } from './queries/cpp.js';
import { csharp } from './queries/csharp.js';
import { java } from './queries/java.js';
import { php } from './queries/php.js';
import { ruby } from './queries/ruby.js';
import { rust } from './queries/rust.js';
import { indexedLanguage } from './tree-sitter/indexed-language.js';

/** Its modules load the compiler, which a scan that parses no script can do without. */
const javascript: Language = {
  names: ['javascript', 'typescript', 'vue', 'svelte', 'astro'],
  parse: async (source) => (await import('./javascript/language.js')).parseScript(source),
};

const LANGUAGES: readonly Language[] = [
  javascript,
  python,
  go,
  page,
  notebook,
  ...[java, rust, ruby, php, csharp, cpp].map(indexedLanguage),
];

/** The parser for one of the catalog's names. */
export function findLanguage(name: string | undefined): Language | undefined {
  return LANGUAGES.find((candidate) => candidate.names.includes(name ?? ''));
}
