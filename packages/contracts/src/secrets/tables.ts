import { secretStrings } from './judged.js';
import { itemsAt } from './lists.js';
import { describesCredential, suspicionOf, wordsOf, type Suspicion } from './names.js';
import { matchAt, type SourceText, type Span } from './source-text.js';

const OPENS =
  /\s{0,40}(?:Object\.freeze\(|new Map(?:<[\w ,]{1,40}>)?\(|map\[string\]string|dict|array)?([{[(])/y;
const KEY = /(?:\\?["']|:)?([\w.@ -]{1,80}?)(?:\\?["'])? ?(?:=>|[:=])\s{0,40}/y;
const ACCOUNTS = /^(?:users|accounts|logins|admins)$/;
const LOGIN = /^(?:auth|creds|credentials?)$/;
const CONTAINER = /^(?:map|dict|table|list|db|store)$/;
const SUPERUSER = /[[(]?\\?["':]?(?:admin|root)\\?["']? ?(?:[,:=]|=>) ?\\?["']/y;
const USER = /\\?["'][\w.@-]{1,80}\\?["'],/y;
/** A label, or an address. */
const NO_PASSWORD = /\\?["'`](?:[A-Z][a-z]{1,20}|[\w.+-]{1,60}@[\w-]{1,60}\.[\w.]{2,40})\\?["'`]/y;

/** Whether a name is that of a table of accounts, whose values may be their passwords. */
export function namesAccounts(name: string): boolean {
  return ACCOUNTS.test(subjectOf(name).at(-1) ?? '');
}

function subjectOf(name: string): string[] {
  const words = wordsOf(name);
  if (words.includes('by')) return words.slice(0, words.indexOf('by'));
  return CONTAINER.test(words.at(-1) ?? '') ? words.slice(0, -1) : words;
}

/** The credentials in a map, a list of pairs or one pair that is written under a name. */
export function tableValues(source: SourceText, name: string, from: number): Span[] {
  const { text } = source;
  const [opener, bracket] = matchAt(OPENS, text, from) ?? [];
  if (opener === undefined) return [];
  const subject = subjectOf(name);
  const told = suspicionOf(subject.join('_'));
  if ((told === undefined || told === 'possible') && !namesAccounts(name)) return [];
  const items = itemsAt(text, from + opener.length);
  const isOfLogins = namesAccounts(name) || LOGIN.test(subject.at(-1) ?? '');
  const isSure =
    (isOfLogins && items.some((at) => matchAt(SUPERUSER, text, at))) ||
    /basic-?auth\W[^;]*$/i.test(source.before(from)) ||
    // Below a name in the singular, as in a schema or a form, the values describe the field.
    (told === 'sure' &&
      (name.toLowerCase().endsWith('s') || subject.length < wordsOf(name).length));
  const judged = (at: number | undefined, suspicion: Suspicion): Span[] =>
    at === undefined || matchAt(NO_PASSWORD, text, at)
      ? []
      : secretStrings(source, at, suspicion, name);

  const isLogin = items.length === 2 && LOGIN.test(subject.at(-1) ?? '');
  const login = isLogin && (bracket === '(' || (bracket === '[' && isSure));
  return items.flatMap((at, nth) => {
    const suspicion = isSure ? 'sure' : 'likely';
    if (/[[(]/.test(text[at] ?? '')) {
      const pair = matchAt(USER, text, at + 1) ? itemsAt(text, at + 1) : [];
      return pair.length === 2 ? judged(pair[1], suspicion) : [];
    }
    const [entry, key = ''] = matchAt(KEY, text, at) ?? [];
    if (entry === undefined) return login && nth === 1 ? judged(at, 'sure') : [];
    const isDescription = describesCredential(key) && !key.includes('@');
    return isDescription || (!isSure && text[at + entry.length] === '[')
      ? []
      : judged(at + entry.length, suspicion);
  });
}
