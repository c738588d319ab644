import { javascript } from './javascript/language.js';
import type { Language } from './language.js';
import { python } from './python/language.js';

const LANGUAGES: readonly Language[] = [javascript, python];

/** The parser for one of the catalog's names. */
export function findLanguage(name: string | undefined): Language | undefined {
  return LANGUAGES.find((candidate) => candidate.names.includes(name ?? ''));
}
