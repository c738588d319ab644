import { maskSecrets, sha256 } from '@bug-hunter/contracts';
import type { Claim, LineMap, Location } from '@bug-hunter/contracts';

/** Baselines store fingerprints: raise this with any change to what goes into one. */
const VERSION = 'v1';
const MOST_ANCHOR_CHARACTERS = 4_000;

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`|[\p{L}\p{N}_$]+|\S/gu;

function textAt(text: LineMap, at: Location): string {
  let anchor = '';
  for (let line = at.startLine; line <= at.endLine; line++) {
    const from = line === at.startLine ? at.startColumn - 1 : 0;
    anchor += `${text.line(line).slice(from, line === at.endLine ? at.endColumn - 1 : undefined)}\n`;
    if (anchor.length > MOST_ANCHOR_CHARACTERS) break;
  }
  return anchor.slice(0, MOST_ANCHOR_CHARACTERS);
}

/** Drops what a formatter changes: spacing, comments, quote style, semicolons, trailing commas. */
function normalisedTokens(code: string): string[] {
  const tokens = (code.match(TOKEN) ?? []).filter((token) => !/^(?:\/[/*]|;$)/.test(token));
  return tokens
    .filter((token, index) => token !== ',' || !/^[)\]}]$/.test(tokens[index + 1] ?? ')'))
    .map((token) => (/^["']./.test(token) ? `"${token.slice(1, -1)}"` : token));
}

export function cweOf(claim: Claim): string | undefined {
  return /^CWE-\d+$/.test(claim.cwe ?? '') ? claim.cwe : undefined;
}

/** A fingerprint without its ordinal, which only the other findings of the file can settle. */
export function fingerprintStem(claim: Claim & { location: Location }, text: LineMap): string {
  // Masked, so that a short password cannot be guessed from the digest.
  const code = claim.cwe === 'CWE-798' ? '' : maskSecrets(textAt(text, claim.location));
  const tokens = normalisedTokens(code);
  const rule = claim.ruleId ?? cweOf(claim) ?? claim.category;
  return sha256(JSON.stringify([rule, claim.file, claim.symbol ?? '', tokens]));
}

export function fingerprint(stem: string, ordinal: number): string {
  return `${VERSION}:${sha256(`${stem}:${ordinal}`).slice(0, 32)}`;
}

export function shortId(print: string): string {
  return print.slice(VERSION.length + 1, VERSION.length + 9);
}
