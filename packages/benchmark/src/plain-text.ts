import type { Measure } from './statistics.js';

/** One line that cannot steer a terminal. The escapes are also valid inside a JSON string. */
export function plainText(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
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
