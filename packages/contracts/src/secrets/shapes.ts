import type { SourceText, Span } from './source-text.js';
import { suspicionOf, type Suspicion } from './names.js';
import { looksChosen, secretLength } from './values.js';

/** Group 1 of each is the secret. Repeats are bounded or end the match, so time is linear. */
const TOKENS: readonly RegExp[] = [
  /\b(?:AKIA|ASIA)([A-Z0-9]{16})\b/dg,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|xox[abeprs]-|AIza)([\w-]{20,})/dg,
  /\b(?:[sr]k_(?:live|test)_|whsec_)(\w{16,})/dg,
  /(?<![\w-])(?:sk-|hf_|pypi-|xapp-|shpat_|dop_v1_|GOCSPX-)((?=[\w-]{0,60}\d)[\w-]{20,})/dg,
  /\bSG\.([\w-]{20,30}\.[\w-]{30,})/dg,
  /(?<![\w-])eyJ([\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]+)/dg,
  /\b(?:Bearer|Basic) ((?=[\w.~+/-]{0,60}[\d=])[\w.~+/=-]{12,})/dg,
  /hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/(\w{12,})/dg,
  /\/api\/webhooks\/\d{1,30}\/([\w-]{20,})/dg,
  /:(?<=\d{8}:)(AA[\w-]{30,})/dg,
];

const QUOTED = String.raw`\\?["']([^"'\\\r\n]{3,200})\\?["']`;
/** Oracle's `user/password@`. Alone it reads like `owner/project@version`. */
const ORACLE_LOGIN = String.raw`\w{1,60}/([^\s'"\x60@/]{1,200})`;
const FEEDS = String.raw`\b(?:echo(?: -[ne]{1,2})?|printf(?: \\?["']%s(?:\\{1,2}n)?\\?["'])?) (?:\\?["'])?`;
const FED = String.raw`([^\s"'\x60|\\]{3,200})(?:\\{1,2}n)?(?:\\?["'])? ?\| ?`;
const SUDO_READS = String.raw`sudo(?: -\w{1,4}){0,3} (?:-[a-z]{0,3}S|--stdin)`;

/** Places where whatever stands, short of a placeholder, is a credential. */
const PLACES: readonly (readonly [RegExp, Suspicion])[] = [
  [
    /:\/\/(?:[\w.%+@-]|\$(?!\{)|\$?\{[\w.]{1,40}\}){0,100}:([^\s/'"`]{1,200})@(?=[\w$[{%/'"`])/dg,
    'sure',
  ],
  [/:\/\/([\w-]{16,200})@/dg, 'possible'],
  [/["'`][\w.-]{1,60}:([^\s'"`]{1,200})@(?:tcp|unix)\(/dg, 'sure'],
  [/\bjdbc:oracle:\w{1,10}:\w{1,60}\/([^\s'"`@]{1,200})@/dg, 'sure'],
  [new RegExp(String.raw`\bIDENTIFIED (?:WITH \w{1,40} )?BY ${QUOTED}`, 'dgi'), 'sure'],
  [
    new RegExp(
      String.raw`(?:(?:connect|connection|dsn|conn_?str|connect(?:ion)?_?string|oracle\w{0,20})(?:\(| ?[=:] ?)["'\x60]|\b(?:sqlplus|sqlldr|expdp|impdp|rman target) (?:-\w{1,8} ){0,3}(?:userid=)?["']?)${ORACLE_LOGIN}(?:@|(?<=sqlplus.{1,280}) )`,
      'dgi',
    ),
    'sure',
  ],
  [new RegExp(String.raw`["'\x60]${ORACLE_LOGIN}@(?://|[\w.-]{1,100}:\d{4}\b)`, 'dg'), 'sure'],
  [
    new RegExp(
      String.raw`${FEEDS}${FED}(?:${SUDO_READS}|(?:su|kinit|(?:sudo )?passwd)\b|[^|;&\r\n]{1,200}--pass(?:word-stdin|phrase-fd))`,
      'dg',
    ),
    'sure',
  ],
  [new RegExp(String.raw`${FEEDS}[\w$.{}-]{1,60}:${FED}(?:sudo )?chpasswd`, 'dg'), 'sure'],
  [
    new RegExp(
      String.raw`\b${SUDO_READS}[^|;&<\r\n]{0,200}<<< ?(?:\\?["'])?([^\s"'\x60\\]{3,200})`,
      'dg',
    ),
    'sure',
  ],
  [/\bhtpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:[^\s|;&]{1,200} ){2}([^\s"'`|;&]{3,200})/dg, 'sure'],
  [/\b(?:btoa|Buffer\.from|b64encode)\(b?["'][\w.@-]{1,60}:([^\s"']{3,200})["']/dg, 'sure'],
  [/ConvertTo-SecureString (?:-String )?["']([^"'\r\n]{3,200})["']/dgi, 'sure'],
];

/** `'…' === password` and `"…".equals(password)`. Group 2 is the name. */
const COMPARED_WITH =
  /["']([^\s"']{3,200})["'](?: ?[=!]==? ?|\.equals\()(?:[\w$]{1,40}(?:\.|->)){0,4}\$?(\w{1,60})\b(?![.(])/dg;
/** The default of a variable of the environment, whatever its name. */
const DEFAULT =
  /(?:\benv\.\w{1,80}\s{0,40}(?:\|\||\?\?)|(?:env|environ\.get)\(["']\w{1,80}["'](?:,(?: ?default ?=)?|\) or))\s{0,40}["'`]([^\s"'`]{3,200})["'`]/dg;

function groupOf(match: RegExpExecArray): Span {
  const [start = 0, end = 0] = match.indices?.[1] ?? [];
  return { start, end };
}

/** The credentials that are known by their own shape, or by the place where they stand. */
export function shapedValues({ text }: SourceText): Span[] {
  const judged = (
    pattern: RegExp,
    judge: (match: RegExpExecArray) => Suspicion | undefined,
  ): Span[] =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const suspicion = judge(match);
      const { start } = groupOf(match);
      const value = match[1] ?? '';
      const isFilled = /^[$%{<]\D*$/.test(value);
      const length = suspicion && !isFilled ? secretLength(value, suspicion, match[2]) : 0;
      return length > 0 ? [{ start, end: start + length }] : [];
    });
  return [
    ...TOKENS.flatMap((pattern) => [...text.matchAll(pattern)].map(groupOf)),
    ...PLACES.flatMap(([pattern, suspicion]) => judged(pattern, () => suspicion)),
    ...judged(COMPARED_WITH, ({ 2: name = '' }) => suspicionOf(name)),
    ...judged(DEFAULT, ({ 1: value = '' }) => {
      if (/secret|passw/i.test(value)) return 'sure';
      return looksChosen(value) && /^[A-Za-z\d]{12,}$/.test(value) ? 'likely' : 'possible';
    }),
  ];
}
