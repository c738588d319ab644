import type { Measure } from './statistics.js';

/** What a terminal obeys, what reorders or hides text, and the commands of CI runners. */
const UNSAFE =
  /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]|#(?=#(?:vso)?\[)|:(?=:)(?<=^\s*:)/giu;

/** One line that cannot steer a terminal or a CI log. The escapes are also valid inside a JSON string. */
export function plainText(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(UNSAFE, (character) => character.split('').map(escape).join(''));
}

export function plainLines(lines: readonly string[]): string {
  return `${lines.map(plainText).join('\n')}\n`;
}

export function figure(value: Measure): string {
  return value === null ? 'not measured' : String(Number(value.toFixed(4)));
}

/** Safe in HTML and SVG, as content and inside a quoted attribute. */
export function markupText(text: string): string {
  return plainText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
