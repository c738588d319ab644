import { wordsOf } from '../program/words.js';
import { tableKey } from '../stores/sql.js';

/** What people call the things that access turns on. A name says what a value is, and never that it is checked. */
export const Names = {
  /** A variable or a field that holds the caller, wherever it stands. */
  caller: /^_?(?:current|auth(?:enticated)?|logged_?in|session|request(?:ing)?)_?user(?:_?id)?$/i,
  /** What the caller belongs to. */
  tenant:
    /^_?(?:current|active)?_?(?:org(?:ani[sz]ation)?|team|tenant|workspace|space|company|account|member(?:ship)?|household|group|profile)(?:_?id)?$/i,
  /** What a context holds for every request alike. */
  service:
    /^(?:app|server|db|database|prisma|knex|em|pool|env|config|settings|models?|services?|repos?|repositories|log|logger|redis|cache|i18n|t|method|path|url|originalUrl|ip|host|hostname|protocol|htmx)$|(?:Service|Repo|Repository|Store|Model)$/,
  /** A header that says how a request has come, and names no record. */
  transport:
    /^(?:http.)?(?:remote.addr|(?:x.)?(?:forwarded(?:.\w+)?|real.ip)|cf.connecting.ip|host|origin|refer+er|user.agent)$/i,
  /** A field under which input goes on being the whole of it. */
  wholeInput:
    /^(?:(?:validated|cleaned|parsed|valid)_?(?:data|body|query|params|input)?|value|data)$/i,
  /** A call that asks whether the caller may, or that throws unless it may. */
  check:
    /^_*(?:can|may|has|is|check|verify|validate|ensure|require|assert|enforce|authori[sz]e|allow|guard)(?:[A-Z_]|$)|[aA]ccess|[pP]erm(?!a)|[aA]uthori[sz]|[pP]olic|(?:^own|Own|_own)(?:er|s|ed)|[cC]an[A-Z_]|[aA]llowed|[aA]bilit/,
  /** One that is about who calls, whatever it gives. */
  ofAccess: /access|perm(?!a)|auth|allow|own(?:er|s)|admin|role|member|^_?(?:user_?)?(?:can|may)/i,
  /** One that may be told which right to ask for. */
  asks: /^_*(?:user_?)?(?:can|may|has|is|check|verify|validate|ensure|require|assert|enforce|authori[sz]e)(?:[A-Z_]|$)|_required$/,
  /** A field that holds a right, on any record that is found by the caller. */
  right:
    /^(?:is_?)?(?:admin|staff|super_?(?:user|admin)|moderator)$|(?:role|permission|privilege|scope)s?$/i,
  /** A column that gives its account a right, or money. */
  grant:
    /^(?:is_?)?(?:(?:super_?)?admin|super_?user|staff|roles?(?:_?ids?)?|permissions|balance|credits?|(?:email_?)?verified)$/i,
  /** A column that says whether a record is there for everyone. */
  openness: /public|publish|visib|shared|private|^live$|unlisted/i,
  /** A struct's field that only sounds like one. */
  keyPair: /^(?:[A-Z]\w*)?(?:Public|Private)Key/,
  /** A store that is written on the side, whatever a route is there for. */
  aside: /(?:log|audit|cache|session|event|activity|metric|stat|usage)$/,
  /** A library's test of whether one thing is, or is among, another. */
  compares:
    /^(?:includes|has|contains|indexOf|equals?|isEqual|eq|inArray|in_|any|some|every|get|Q|intersection|issubset|compare_digest)$/,
  /** A callback of these is a test. */
  selects: /^(?:filter|find|findIndex|findLast|some|every|partition)$/,
  /** These only tell of what they are given. */
  tells:
    /^_?(?:log|debug|info|warn|warning|error|exception|trace|print|flash|success|emit|send|json|jsonify|render\w*|redirect|reverse|url_for|gettext|format|t|_|capture\w*|track\w*)$|^(?:log|audit|broadcast|notify)[A-Z_]|Response$/,
  /** These only log, in a language whose loggers are given the context. */
  logs: /^(?:debug|info|warn|warning|trace|print|log)(?:f|w|ln|Context)?$/,
  /** The methods of a response that answer. */
  answers: /^(?:send|sendStatus|json|end|redirect|render)$/,
  /** Whoever knows it is meant to get in. */
  secret:
    /(?:^| )(?:token|secret|password|passcode|code|signature|sig|hash|key|apikey|otp|nonce|pin|invite|invitation|share|state)s?(?: |$)/,
  /** The stores, and the columns, that stand for a person. */
  person: /^(?:user|account|owner|author|creator|createdby|customer|member|profile|u)$/,
} as const;

const IDENTIFIER = /^(.*?) ?\b(?:id|uid|uuid|guid|pk)s?(?: in| exact)?$/;

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(wordsOf(name));
}

/** `trip` for `tripId` and `trip_ids`. Nothing for a bare `id`. */
export function namedBy(name: string): string | undefined {
  const words = wordsOf(name);
  const thing = words === 'uid' ? 'user' : IDENTIFIER.exec(words)?.[1];
  return thing ? tableKey(thing.replaceAll(' ', '')) : undefined;
}

/** Whether a column or a field says whose something is. */
export function isOwnerColumn(name: string): boolean {
  return Names.tenant.test(name) || Names.person.test(namedBy(name) ?? tableKey(name));
}

/** Whether a call's name says that it checks who calls, and not a form or a token. */
export function isAccessCheck(name: string): boolean {
  return (
    Names.check.test(name) && (Names.ofAccess.test(name) || /^(?:check|enforce\w*)$/.test(name))
  );
}

export function isSecret(name: string): boolean {
  return Names.secret.test(wordsOf(name));
}
