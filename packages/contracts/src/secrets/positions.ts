import { secretStrings } from './judged.js';
import { itemsAt } from './lists.js';
import { suspicionOf, type Suspicion } from './names.js';
import { matchAt, type SourceText, type Span } from './source-text.js';

/** Calls that take a credential after so many other arguments. */
const CALLS: readonly (readonly [callees: string, skipped: number, Suspicion])[] = [
  ['cookieParser|Fernet|SecretKeySpec|hmac\\.new', 0, 'sure'],
  [
    '(?:[bB][cC]rypt(?:js)?|argon2)(?:["\']\\))?\\.(?:hash|compare)|(?:hash|compare)Sync',
    0,
    'sure',
  ],
  ['(?:hash|check)pw|(?:pbkdf2|scrypt)(?:Sync)?|password_(?:hash|verify)|pass_', 0, 'sure'],
  ['(?:generate_password_hash|(?:make|hash)_password|(?:hash|GenerateFrom)Password)', 0, 'sure'],
  ['(?:pwd_context|\\w{1,20}_(?:sha\\d{1,3}|crypt))\\.(?:hash|verify)', 0, 'sure'],
  ['[pP]asswordEncoder(?:\\(\\))?\\.encode|Password\\.create|Hash::make', 0, 'sure'],
  ['jwt\\.(?:sign|verify|encode|decode)|JWT\\.(?:en|de)code|createHmac|pbkdf2_hmac', 1, 'sure'],
  ['(?:HTTP|Set)?(?:Basic|Digest)Auth|basic_auth|NetworkCredential|PlainCredentials', 1, 'sure'],
  ['UsernamePasswordCredentials|PasswordAuthentication|BasicAWSCredentials', 1, 'sure'],
  ['cx_Oracle\\.(?:connect|Connection|SessionPool)|oci_p?connect|simple_bind(?:_s)?', 1, 'sure'],
  ['login|authenticate|signIn|auth', 1, 'likely'],
  ['getConnection|PDO|mysqli(?:_connect)?|mysql_connect|Sequelize|ftp_login', 2, 'sure'],
  ['(?:pymysql|MySQLdb|pymssql)\\.[cC]onnect(?:ion)?|ldap3\\.Connection|ldap_bind', 2, 'sure'],
  ['FTP(?:_TLS)?|create_superuser', 2, 'sure'],
  ['add_password', 3, 'sure'],
];
const CALL = new RegExp(String.raw`\b(?:${CALLS.map(([names]) => `(${names})`).join('|')})\(`, 'g');

const DECLARED = /\b(?:function|def|func|fn) (\w{1,60}) ?\(|\b(\w{1,60}) = (?:async )?\(/g;
const PARAMETER = /(?:\$|mut )?(\w{1,60})/y;
const MOST_FUNCTIONS = 50;

/** The end of a list of names that are assigned at once, and what opens their values. */
const UNPACKS =
  /[\w\])] ?:?= ?(?<=, ?[\w$.]{1,60}[\])]? ?:?= ?)(?![=>])(\(|\[|array\(|(?:React\.)?useState(?:<\w{1,20}>)?\()?/g;
const TARGETS =
  /(?:^|[\r\n;"{]|\b(?:const|let|var|my|list) ?)[ \t]*[[(]?((?:[\w$.]+, ?)+[\w$.]+)[\])]? ?$/;

/** The credentials that only their position in a list gives away. */
export function positionedValues(source: SourceText): Span[] {
  return [libraryArguments, ownArguments, unpackedValues].flatMap((find) => find(source));
}

function libraryArguments(source: SourceText): Span[] {
  const { text } = source;
  return [...text.matchAll(CALL)].flatMap((call) => {
    const [, skipped = 0, suspicion = 'sure'] = CALLS.find((_, at) => call[at + 1]) ?? [];
    const at = itemsAt(text, call.index + call[0].length)[skipped];
    return at === undefined ? [] : secretStrings(source, at, suspicion);
  });
}

/** What a file passes to those of its own functions that have a parameter with a telling name. */
function ownArguments(source: SourceText): Span[] {
  const { text } = source;
  const functions = new Map<string, string[]>();
  for (const { 0: head, 1: declared, 2: assigned, index } of text.matchAll(DECLARED)) {
    const from = index + head.length;
    if (!/pass|pw|secret|token|key/i.test(text.slice(from, from + 200))) continue;
    const names = itemsAt(text, from)
      .map((at) => matchAt(PARAMETER, text, at)?.[1] ?? '')
      .filter((name) => name !== 'self' && name !== 'cls');
    if (names.some((name) => suspicionOf(name) === 'sure'))
      functions.set(declared ?? assigned ?? '', names);
    if (functions.size === MOST_FUNCTIONS) break;
  }
  if (functions.size === 0) return [];
  const calls = new RegExp(
    String.raw`(?<!(?:function|def) )\b(${[...functions.keys()].join('|')})\(`,
    'g',
  );
  return [...text.matchAll(calls)].flatMap(({ 0: head, 1: callee = '', index }) => {
    const names = functions.get(callee) ?? [];
    const sure = names.map((name) => (suspicionOf(name) === 'sure' ? name : ''));
    return named(source, sure, itemsAt(text, index + head.length));
  });
}

function unpackedValues(source: SourceText): Span[] {
  const { text } = source;
  return [...text.matchAll(UNPACKS)].flatMap(({ 0: sign, 1: opener, index }) => {
    const before = source.before(index + 1, 200);
    const names = TARGETS.exec(before)?.[1]?.split(',') ?? [];
    if (!names.some(suspicionOf)) return [];
    const items = itemsAt(text, index + sign.length, opener === undefined);
    const isPaired = items.length === names.length || opener?.includes('useState') === true;
    return isPaired ? named(source, names, items) : [];
  });
}

function named(source: SourceText, names: readonly string[], items: readonly number[]): Span[] {
  return items.flatMap((at, nth) => {
    const name = names[nth]?.trim().split('.').at(-1) ?? '';
    const suspicion = suspicionOf(name);
    return suspicion ? secretStrings(source, at, suspicion, name) : [];
  });
}
