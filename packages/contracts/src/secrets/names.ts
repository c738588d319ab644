/**
 * How much a value must look like a credential: under a `sure` name any value is one, under a
 * `likely` name it needs a digit, and under a `possible` name it must look random.
 */
export type Suspicion = 'sure' | 'likely' | 'possible';

/** Every name that `suspicionOf` knows holds one of these. */
export const NAME_PART: RegExp =
  /pass|pw|secret|token|key|auth|cred|salt|pepper|sig|cookie|sess|bearer|users|accounts|logins|admins|app_?id|pin(?![a-z])|(?<![a-z])(?:psk|pat)(?![a-z])/gi;

const PASSWORD =
  /(?:passw(?:or)?d|passwort|passphrase|passcode|secret|(?:db|sql|ssh|ftp|smtp|mail|root|admin|user|redis|store|key)(?:pass|pwd?))s?$/;
const SHORT_PASSWORD = /^(?:pass|pwd?|pword|psk|pepper)$/;
const SECRET_KEY =
  /(?:^| )(?:x|my|aws)?(?:api|access|secret|private|priv|sign|signing|encryption|encrypt|enc|crypto|cipher|aes|hmac|jwt|auth|master|licen[cs]e|app|application|client|consumer|account|subscription|shared|admin|service|role|secret or) ?keys?$|secret key base$/;
const SECRET_TOKEN =
  /(?:^| )(?:api|access|auth|oauth|refresh|bearer|bot|admin|private|secret|session|service|app|jwt|github|gitlab|slack|npm|webhook) ?tokens?$/;
/** A key that is named after the service which issues it. */
const SERVICE_KEY =
  /(?:^| )(?:stripe|mailgun|mailchimp|send ?grid|postmark|twilio|open ?ai|anthropic|gemini|google|maps|firebase|supabase|algolia|recaptcha|paypal|razorpay|cloudinary|datadog|weather|youtube|aws|azure) keys?$/;
const PIN = /(?:^| )(?:admin|user|secret|security|master|login|access|card|sim|unlock) pin$/;
/** A key that finds an entry, or that anyone may see. */
const LOOKUP_KEY =
  /\b(?:cache|storage|store|state|query|sort|primary|foreign|partition|row|range|index|map|object|bucket|file|redis|lock|config|settings?|field|data|item|entry|node|event|route|menu|tab|active|selected|translation|i|message|label|locale|hot|short|shortcut|meta|public|pub|publishable|site|unique|group|parent|id|name|type|context|prop|property|attr|attribute)\b/;
const LIKELY = /tokens?$|^(?:auth|authorization|credentials?|creds?|salt|bearer)$/;
const POSSIBLE =
  /keys?$|^(?:pat|sig|signature|cookie|session|sessionid|phpsessid|jsessionid|appid)$/;

/** It says which one, or in what form, and not what it is. */
const QUALIFIER =
  /^(?:\d+|v\d|value|val|str|string|text|plain|raw|b|base|hex|bytes|prod|production|dev|test|live|staging|local|default|fallback|old|new|backup)$/;
/** The name is of a message, an event or a switch. */
const ACTION =
  /\b(?:reset|change|forgot|forgotten|invalid|wrong|incorrect|missing|show|hide|toggle|enter|update|confirm|weak|no|has|is|use|err|error|msg|label|field|type|first|second|render)\b/;
/** The value describes a credential. */
const ABOUT =
  /^(?:field|name|url|uri|path|file|dir|label|type|header|prefix|id|algorithm|alg|regex|pattern|format|method|endpoint|version|param|char|character|alphabet|class|length|encoding|arn)s?$/;

/** What stands beside a credential in an object. */
const BESIDE =
  /^(?:user|username|login|email|host|hostname|domain|port|region|database|db|role|scope|audience|issuer|realm|tenant|project|provider|strategy|mode|title|description|message|placeholder|hint|help|text|icon|color|size|width|height|required|in|at|date)s?$/;

/** Whether a key names something about a credential, and not an account that has one. */
export function describesCredential(key: string): boolean {
  const last = wordsOf(key).at(-1) ?? '';
  return ABOUT.test(last) || BESIDE.test(last);
}

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** What a name says about the value that is written under it. */
export function suspicionOf(name: string): Suspicion | undefined {
  const words = wordsOf(name);
  while (words.length > 1 && QUALIFIER.test(words.at(-1) ?? '')) words.pop();
  const last = words.at(-1) ?? '';
  const whole = words.join(' ');
  const isTelling = (some: string, word: string): boolean =>
    PASSWORD.test(word) ||
    SHORT_PASSWORD.test(word) ||
    SECRET_KEY.test(some) ||
    SECRET_TOKEN.test(some) ||
    SERVICE_KEY.test(some) ||
    PIN.test(some);
  const isSetting = last === 'token' && /^[A-Z\d_]+$/.test(name);
  if (isSetting || isTelling(whole, last)) return ACTION.test(whole) ? 'likely' : 'sure';
  if (LIKELY.test(last)) return 'likely';
  if (ABOUT.test(last) && !/access key id$|session id$|app id$/.test(whole)) return undefined;
  const inside = (word: string, at: number): boolean =>
    word === 'token' || isTelling(words.slice(0, at + 1).join(' '), word);
  if (words.some(inside)) return 'likely';
  if (last === 'key' && words.length > 1 && !LOOKUP_KEY.test(whole)) return 'likely';
  return POSSIBLE.test(last) || last === 'id' ? 'possible' : undefined;
}
