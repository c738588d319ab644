import { sha256, type Claim, type LineMap, type Location } from '@bug-hunter/contracts/internal';
import { blankedAnchor } from './fingerprint-blanks.js';

/** Baselines store fingerprints: raise this with any change to what goes into one. */
const VERSION = 'v1';
const MOST_ANCHOR_CHARACTERS = 20_000;
/** The cut that counts, because a formatter changes how many characters a token takes up. */
const MOST_ANCHOR_TOKENS = 400;

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`/u.source;
const REGEX = /\/(?<=(?:^|[(,=:[!&|?])\s{0,200}\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//u
  .source;
const NUMBER = /0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/u.source;
const WORD = /[\p{L}\p{N}_$]+|\S/u.source;
const SCRIPT_TOKEN = new RegExp(
  String.raw`//.*|/\*[^]*?\*/|(${STRING}|${REGEX}|${NUMBER}|${WORD})`,
  'gu',
);
const PYTHON_TOKEN = new RegExp(`#.*|(${STRING}|${NUMBER}|${WORD})`, 'gu');

function textAt(text: LineMap, at: Location): string {
  let anchor = '';
  for (let line = at.startLine; line <= at.endLine; line++) {
    const from = line === at.startLine ? at.startColumn - 1 : 0;
    anchor += `${text.line(line).slice(from, line === at.endLine ? at.endColumn - 1 : undefined)}\n`;
    if (anchor.length > MOST_ANCHOR_CHARACTERS) break;
  }
  return anchor.slice(0, MOST_ANCHOR_CHARACTERS);
}

/** A string loses its quotes, since a formatter may write a key with or without them. */
function normalised(token: string): string {
  if (/^["']./.test(token)) return token.slice(1, -1).replace(/\\(["'])/g, '$1');
  if (/^\.?\d/.test(token)) return String(Number(token));
  if (!token.startsWith('`')) return token;
  return token.replace(/(?<=\$\{)[^{}`]*(?=\})/g, (code) => normalisedTokens(code, '').join(' '));
}

/** Drops what a formatter changes: spacing, comments, quotes, semicolons, commas and parentheses. */
function normalisedTokens(code: string, file: string): string[] {
  return [...code.matchAll(/\.pyw?$/i.test(file) ? PYTHON_TOKEN : SCRIPT_TOKEN)]
    .flatMap(([, token]) => (token === undefined || /^[;,()\\]$/.test(token) ? [] : token))
    .slice(0, MOST_ANCHOR_TOKENS)
    .map(normalised);
}

export function cweOf(claim: Pick<Claim, 'cwe'>): string | undefined {
  return /^CWE-\d+$/.test(claim.cwe ?? '') ? claim.cwe : undefined;
}

/** The `fingerprint` still lacks its ordinal, which only the other findings of the file can settle. */
export function identityOf(
  claim: Pick<Claim, 'ruleId' | 'cwe' | 'category' | 'file' | 'symbol'> & { location: Location },
  text: LineMap,
): { fingerprint: string; anchor: string } {
  const code = claim.cwe === 'CWE-798' ? '' : blankedAnchor(textAt(text, claim.location));
  const tokens = normalisedTokens(code, claim.file);
  const rule = claim.ruleId ?? cweOf(claim) ?? claim.category;
  return {
    fingerprint: sha256(JSON.stringify([rule, claim.file, claim.symbol ?? '', tokens])),
    anchor: sha256(JSON.stringify([rule, tokens])).slice(0, 16),
  };
}

export function fingerprint(stem: string, ordinal: number): string {
  return `${VERSION}:${sha256(`${stem}:${ordinal}`).slice(0, 32)}`;
}

export function shortId(print: string): string {
  return print.slice(VERSION.length + 1, VERSION.length + 9);
}
