import type { Pattern } from './pattern.js';

/** What each of `[:name:]` stands for inside a class. */
const POSIX: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alnum: '0-9A-Za-z',
    alpha: 'A-Za-z',
    ascii: String.raw`\x00-\x7f`,
    blank: String.raw`\t `,
    cntrl: String.raw`\x00-\x1f\x7f`,
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: String.raw`!-\/:-@\[-\x60{-~`,
    space: String.raw`\t-\r `,
    upper: 'A-Z',
    word: String.raw`\w`,
    xdigit: '0-9A-Fa-f',
  }),
);
const LETTERS: Readonly<Record<string, string>> = { A: '^', z: '$', a: String.raw`\x07` };
const LEADING_FLAGS = /^(\^?)\(\?([imsU]+)\)/;
const TOKEN =
  /\\Q[^]*?(?:\\E|$)|\\[pP](?:\{\^?\w{1,40}\}|\w)|\\x\{\w{1,6}\}|\\[0-7]{1,3}|\\[^]|\[:\^?[a-z]{4,6}:\]|\[\^?\]?|\(\?P?<|\(\?[imsU-]{1,9}[:)]|\{\d{1,4}(?:,\d{0,4})?\}|[^]/g;

const literal = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');

function escaped(token: string, isInClass: boolean): string | undefined {
  const [, letter = ''] = token;
  const rest = token.slice(2).replace(/^\{|\}$/g, '');
  if (letter === 'Q') return literal(token.slice(2).replace(/\\E$/, ''));
  if (/^\\x\{/.test(token)) return `\\u{${rest}}`;
  if (/\d/.test(letter)) return `\\u{${Number.parseInt(token.slice(1), 8).toString(16)}}`;
  if (letter === 'p' || letter === 'P') {
    const name = rest.replace('^', '');
    const sign = (letter === 'P') === (name === rest) ? 'P' : 'p';
    return `\\${sign}{${name.length > 2 && name !== 'Any' ? 'Script=' : ''}${name}}`;
  }
  if (/[A-Za-z]/.test(letter)) return letter === 'C' ? undefined : (LETTERS[letter] ?? token);
  return isInClass && letter === '-' ? token : literal(letter);
}

/** A pattern of RE2 in ECMAScript's syntax, if it has a translation. */
export function translatePattern(written: string): Pattern | undefined {
  const flags = new Set(LEADING_FLAGS.exec(written)?.[2]);
  const tokens = written.replace(LEADING_FLAGS, '$1').match(TOKEN) ?? [];
  let [source, isInClass] = ['', false];
  for (const [at, token] of tokens.entries()) {
    let piece: string | undefined = token;
    if (token.startsWith('\\')) {
      piece = flags.has('m') && /^\\[Az]/.test(token) ? undefined : escaped(token, isInClass);
    } else if (isInClass) {
      // A dash next to a class of characters is no range.
      const isLoose = token === '-' && /^\\[dswpDSWP]|^\[:/.test(tokens[at - 1] ?? '');
      if (token.startsWith('[:')) piece = POSIX.get(token.slice(2, -2));
      else if (token.startsWith('[')) piece = `\\${token}`;
      else if (isLoose) piece = '\\-';
      isInClass = token.startsWith('[:') || !token.endsWith(']');
    } else if (token.startsWith('[')) {
      isInClass = !token.startsWith('[:');
      if (isInClass) piece = token.replace(']', '\\]');
    } else if (token.startsWith('(?')) {
      // Ignoring case in all of it changes nothing about the marks that it matches.
      if (/^\(\?i[:)]/.test(token)) flags.add('i');
      else if (!token.endsWith('<')) return undefined;
      piece = token.endsWith('<') ? '(?<' : token.endsWith(':') ? '(?:' : '';
    } else if (/^[{}\]]$/.test(token)) piece = literal(token);
    if (piece === undefined) return undefined;
    source += piece;
  }
  if (/\\[pPu]\{/.test(source)) flags.add('u');
  return { source, flags: [...flags].filter((flag) => flag !== 'U').join('') };
}

/** The replacement of `ReplaceAll`. A named group stands for the whole match, which holds it. */
export function translateTemplate(template: string): string {
  return template.replace(/\$(?:\{(\w+)\}|(\w+)|\$)?/g, (_, braced?: string, bare?: string) => {
    const group = braced ?? bare;
    if (group === undefined) return '$$';
    return /^[1-9]$/.test(group) ? `$${group}` : '$&';
  });
}
