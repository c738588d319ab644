/**
 * What a terminal obeys, or what reorders or hides text: C0 and C1 controls, line and paragraph
 * separators, bidi marks, zero-width spaces, tag characters and lone surrogates. Joiners stay,
 * because emoji and several scripts need them.
 */
const UNSAFE: RegExp =
  /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060-\u206f\ufeff\ufff9-\ufffb\u{e0000}-\u{e007f}]/gu;

/** CI runners obey these anywhere in a line of their log. */
const LOG_COMMAND: RegExp = /#(?=#(?:vso)?\[)/gi;

function escapeUnits(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

/**
 * One line that is safe to print. Unsafe characters become visible `\uXXXX` escapes and are not
 * dropped, because their presence in source code is itself worth seeing.
 */
export function harmlessText(text: string): string {
  return text.replace(UNSAFE, escapeUnits);
}

/** Text that is safe to print, with its line feeds and tabs, so that code keeps its layout. */
export function harmlessLines(text: string): string {
  const lines = text.split(/\r?\n/).map((line) => line.replace(/[^\t]+/g, harmlessText));
  return lines.map(harmlessLogLine).join('\n');
}

/** Indented JSON that is safe to print, in a CI log too, and parses back to the same value. */
export function harmlessJson(value: unknown): string {
  // JSON.stringify escapes line feeds inside strings, so those that remain are its own layout.
  const text = JSON.stringify(value, null, 2).replace(LOG_COMMAND, escapeUnits);
  return `${text.replace(new RegExp(`(?!\\n)${UNSAFE.source}`, 'gu'), escapeUnits)}\n`;
}

/** CI runners obey a log line that starts with `::`, or that holds `##[` or `##vso[`. */
export function harmlessLogLine(line: string): string {
  return line
    .replace(/^(\s*):(?=:)/, (_, indent: string) => indent + escapeUnits(':'))
    .replace(LOG_COMMAND, escapeUnits);
}
