import { literalAt, matchAt, type SourceText, type Span } from './source-text.js';
import { secretLength } from './values.js';

interface Password {
  flags: RegExp;
  /** The flag alone asks at a prompt, so the word after it is something else. */
  isAttached?: true;
  /** What stands before the password, such as a user's name. */
  lead?: RegExp;
}

/** Flags with a telling name, such as `--password`, are known without their program. */
const PROGRAMS: readonly (readonly [string, Password])[] = [
  ['mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7za?|unrar', { flags: /^-p$/, isAttached: true }],
  ['curl', { flags: /^(?:-[a-zA-Z]{0,5}u|-U|--(?:proxy-)?user)$/, lead: /^[^:]*:/ }],
  ['smbclient|lftp', { flags: /^(?:-[uU]|--user)$/, lead: /^[^%,]*[%,]/ }],
  [
    'sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|helm registry) login',
    { flags: /^-p$/ },
  ],
  ['redis-cli', { flags: /^-a$/ }],
  ['sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub', { flags: /^-P$/ }],
  ['ldap(?:search|add|modify|delete|whoami)', { flags: /^-w$/ }],
  [
    'openssl',
    { flags: /^-(?:k|pass(?:in|out|word)?)$/, lead: /^(?:pass:|(?!env:|file:|fd:|stdin))/ },
  ],
  ['keytool|jarsigner', { flags: /^-(?:src|dest)?(?:store|key)pass$/ }],
];

const PROGRAM = new RegExp(
  String.raw`\b(?:${PROGRAMS.map(([names]) => `(${names})`).join('|')})(?=(?:\.exe)?[ "'\x60])`,
  'g',
);
/** A flag, or the end of the command. A line that ends open, as in a list of arguments, goes on. */
const FLAG_OR_END =
  /(?<=[\s"'`])(--?[A-Za-z][\w-]{0,30})|;\s|&&| \| |[^\s\\,+[("'`][ \t]*[\r\n](?!\s*\+)/g;
const LONGEST_COMMAND = 1_000;
/** From a flag to its value: in a command line, or in a list of arguments. */
const SEPARATOR = /=| +|["'],\s{0,40}(?=["'`])/y;
const WORD = /(?:\$\{[^}\r\n]{0,80}\}|[^\s"'`\\;]){1,300}/y;

/** The passwords that programs take on their command line. */
export function commandPasswords(source: SourceText): Span[] {
  const { text } = source;
  const programs = [...text.matchAll(PROGRAM)];
  return programs.flatMap((program, nth) => {
    const password = PROGRAMS.find((_, at) => program[at + 1] !== undefined)?.[1];
    const from = program.index + program[0].length;
    const to = Math.min(from + LONGEST_COMMAND, programs[nth + 1]?.index ?? Infinity);
    const spans: Span[] = [];
    for (const { 1: flag, index } of text.slice(from, to).matchAll(FLAG_OR_END)) {
      if (flag === undefined || password === undefined) break;
      const span = valueOf(source, password, flag, from + index);
      if (span) spans.push(span);
      // What follows is the command that it runs, whose `-p` is a port.
      if (flag.startsWith('-p') && program[0] === 'sshpass') break;
    }
    return spans;
  });
}

function valueOf(
  source: SourceText,
  { flags, isAttached, lead }: Password,
  written: string,
  at: number,
): Span | undefined {
  const { text } = source;
  const flag = [written, written.slice(0, 2)].find((one) => flags.test(one));
  if (flag === undefined) return undefined;
  const gap = isAttached ? 0 : (matchAt(SEPARATOR, text, at + flag.length)?.[0].length ?? 0);
  const from = at + flag.length + gap;
  const endsString = source.literalAround(at)?.end === from;
  const quoted = endsString ? undefined : literalAt(text, from);
  const start = quoted?.start ?? from;
  const whole = quoted ? text.slice(start, quoted.end) : (matchAt(WORD, text, from)?.[0] ?? '');
  const skipped = lead ? lead.exec(whole)?.[0].length : 0;
  if (skipped === undefined) return undefined;
  const value = whole.slice(skipped);
  if (/^["'`-]|^[$%{]\D*$/.test(value)) return undefined;
  const length = secretLength(value, 'sure');
  return length > 0 ? { start: start + skipped, end: start + skipped + length } : undefined;
}
