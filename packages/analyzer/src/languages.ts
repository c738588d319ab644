import type { Language } from './language.js';
import { LANGUAGE_NAMES, type LanguageName } from './models/schema.js';
import { goRegexes } from './regex/go.js';
import { javascriptRegexes } from './regex/javascript.js';
import { pythonRegexes } from './regex/python.js';

const javascript: Language = {
  title: 'JavaScript',
  regexes: javascriptRegexes,
  manifest: /(?:^|\/)(?:package|deno)\.json$/,
  asyncCall: { lazy: false, gives: 'promise' },
  falseValues: 'false, null or 0',
  trustsCallers: false,
  namesSecrets: false,
  namesInputs: false,
  parsesLists: true,
  encodesRedirects: false,
  parsesUrlsStrictly: false,
  hasPythonObjects: false,
  isTyped: false,
  hasPointers: false,
  returnsErrors: false,
  hasRunes: false,
  hasVerbs: false,
  showsCookies: false,
  keepsAcronyms: false,
  templates: 'node',
};

const python: Language = {
  title: 'Python',
  regexes: pythonRegexes,
  manifest: /(?:^|\/)(?:pyproject\.toml|setup\.py|manage\.py|Pipfile|requirements\.txt)$/,
  asyncCall: { lazy: true, gives: 'coroutine' },
  falseValues: 'False, None or 0',
  trustsCallers: false,
  namesSecrets: true,
  namesInputs: true,
  parsesLists: false,
  encodesRedirects: true,
  parsesUrlsStrictly: false,
  hasPythonObjects: true,
  isTyped: false,
  hasPointers: false,
  returnsErrors: false,
  hasRunes: false,
  hasVerbs: false,
  showsCookies: false,
  keepsAcronyms: false,
  templates: 'jinja',
};

const go: Language = {
  title: 'Go',
  regexes: goRegexes,
  manifest: /(?:^|\/)go\.mod$/,
  asyncCall: { lazy: false, gives: 'channel' },
  falseValues: 'false or nil',
  trustsCallers: true,
  namesSecrets: false,
  namesInputs: false,
  parsesLists: false,
  encodesRedirects: false,
  parsesUrlsStrictly: true,
  hasPythonObjects: false,
  isTyped: true,
  hasPointers: true,
  returnsErrors: true,
  hasRunes: true,
  hasVerbs: true,
  showsCookies: true,
  keepsAcronyms: true,
  templates: 'go',
};

const LANGUAGES: Readonly<Record<LanguageName, Language>> = { javascript, python, go };

/** By the name that an IR carries. */
export function languageNamed(name: string): Language {
  const known = LANGUAGE_NAMES.find((one) => one === name);
  if (known === undefined) throw new RangeError(`the analyzer knows no language "${name}"`);
  return LANGUAGES[known];
}
