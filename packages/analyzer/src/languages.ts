import type { Language } from './language.js';
import { javascriptRegexes } from './regex/javascript.js';
import { pythonRegexes } from './regex/python.js';

const javascript: Language = {
  regexes: javascriptRegexes,
  manifest: /(?:^|\/)(?:package|deno)\.json$/,
  asyncCall: { lazy: false, gives: 'promise' },
  falseValues: 'false, null or 0',
  namesSecrets: false,
  namesInputs: false,
  parsesLists: true,
  encodesRedirects: false,
  hasPythonObjects: false,
  templates: 'node',
};

const python: Language = {
  regexes: pythonRegexes,
  manifest: /(?:^|\/)(?:pyproject\.toml|setup\.py|manage\.py|Pipfile|requirements\.txt)$/,
  asyncCall: { lazy: true, gives: 'coroutine' },
  falseValues: 'False, None or 0',
  namesSecrets: true,
  namesInputs: true,
  parsesLists: false,
  encodesRedirects: true,
  hasPythonObjects: true,
  templates: 'jinja',
};

const LANGUAGES: Readonly<Record<string, Language>> = { javascript, python };

/** By the name that an IR carries. */
export function languageNamed(name: string): Language {
  return LANGUAGES[name] ?? javascript;
}
