import { wordsOf, type Suspicion } from './names.js';

/** A gap that something else fills, or a mask. */
const PLACEHOLDER =
  /^(?:[$@:]?[A-Z]+(?:_[A-Z\d]+)+|[$:][A-Za-z_][\w.]*|\$\d|%\(?\w*\)?[sdvr%]|<[\w .-]+>|\[[\w .-]+\]|\{[\w.!:[\]'"]*\}|__\w+__|\$\((?:.*\)|\w+ .*)|(?:[^A-Za-z\d%]|%[sd]?)*)$/;
/** Code inside a string. What follows it is evidence. */
const INTERPOLATION = /[$#]\{\s?[\w@!#({]|\{\{|\{%|\{\$|<[%?]/;
/** Types, switches and the words of forms. */
const ORDINARY =
  /^(?:true|false|null|nil|none|undefined|yes|off|string|str|text|number|int|integer|bool|boolean|object|function|symbol|bytes|any|required|optional|hidden|include|omit|same-origin|bearer|basic|digest|unknown|empty|auto|enabled|disabled|utf-?8|ascii|latin-?1|iso-8859-\d+|ed25519|hex|base64(?:url)?|(?:u?int|float|bytes|sha|md|[hrep]s|oauth|argon|aes|[uif])-?\d+\w{0,5}|(?:current|new)-password)$/i;
/** A URL, a path or a pattern. */
const LOCATION =
  /^(?:[a-z][a-z+]{1,15}:\/\/|[.~]{0,2}\/[a-z_.:{-]+(?:[/.]|$)|\^)|\.[a-z]{2,4}$|\\\(|\.\*/;
/** What a trigger sends in a field of that name. */
const ATTACK =
  /^\s|^['"](?:\s|--|\))|' ?(?:or|and|union) |'--|\.\.\/|<script|<img|;id\b|__proto__/i;
const MESSAGE =
  /\b(?:pass ?words?|required|must|invalid|incorrect|enter|missing|please|should|cannot|not|failed)\b|[.:?]\s*$|[^\0-\x7f]|\|/i;
const NAMES_SECRET = /passw|passphrase|secret|token|key|pwd|credential/i;
const NUMBERED_FIELD = /^[a-z_]*(?:password|token|key)_?\d$/i;
const NAME = /^[A-Za-z_$][A-Za-z_$]*(?:[./:-]{1,2}[A-Za-z_$]+)*$/;

export function namesSecret(value: string): boolean {
  return NAMES_SECRET.test(value);
}

/** A stretch of letters and digits in which no words can be read. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((part) => {
    const switches = part.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)?.length ?? 0;
    const humps = part.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
    return switches >= 3 || (part.length >= 16 && (switches + humps) * 5 >= part.length);
  });
}

/** A word with a number in it, as people choose them. */
export function looksChosen(value: string): boolean {
  return value.length >= 6 && /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value);
}

/** `RESET_PASSWORD = 'auth/resetPassword'` holds a name. `password: 'password'` is a password. */
function repeatsName(value: string, name: string): boolean {
  if (!NAME.test(value) || !namesSecret(value) || /^(?:password|secret)$/.test(value)) return false;
  const said = wordsOf(value).join('');
  const asked = wordsOf(name).join('');
  return said === asked || (/[./:]/.test(value) && said.includes(wordsOf(name).at(-1) ?? ''));
}

/** How many characters at the start of a value, written under this name, are a credential. */
export function secretLength(whole: string, suspicion: Suspicion, name: string = ''): number {
  const code = whole.search(INTERPOLATION);
  if (code >= 0) {
    const head = whole.slice(0, code);
    return /^[\w!@#%^&*+-]+$/.test(head) && looksChosen(head) ? code : 0;
  }
  return isSecret(whole, suspicion, name) ? whole.length : 0;
}

function isSecret(value: string, suspicion: Suspicion, name: string): boolean {
  if (value.length < 3 || ORDINARY.test(value)) return false;
  if (PLACEHOLDER.test(value) && !(/^[$A-Z]/.test(value) && /\d/.test(value))) return false;
  const isPhrase = /\S\s+\S/.test(value);
  const isRandom = looksRandom(value);
  if (LOCATION.test(value) && (!isRandom || value.includes('://'))) return false;
  if (ATTACK.test(value) && !isRandom) return false;
  if (suspicion === 'possible') return isRandom && !isPhrase;
  if (suspicion === 'likely')
    return !isPhrase && !NUMBERED_FIELD.test(value) && (isRandom || looksChosen(value));
  if (!isPhrase) return !repeatsName(value, name) && value !== name.toUpperCase();
  if (isRandom) return true;
  const isSentence = /^[A-Z][a-z]*\s\D*$/.test(value) && !/secret|phrase/i.test(name);
  return !isSentence && !MESSAGE.test(value);
}
