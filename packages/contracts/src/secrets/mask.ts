import { commandPasswords } from './command-lines.js';
import { namedValues } from './named-values.js';
import { positionedValues } from './positions.js';
import { privateKeys } from './private-keys.js';
import { shapedValues } from './shapes.js';
import { SourceText, type Span } from './source-text.js';

/**
 * Gives a text with asterisks for its credentials. Its length and its whitespace stay, so columns
 * still point at the same code. With a `path`, the text is that whole file.
 */
export type Mask = (text: string, path?: string) => string;

/** Where a text shows a credential by its shape, its name or its place. They may overlap. */
export function findSecrets(source: SourceText): Span[] {
  return [shapedValues, namedValues, positionedValues, commandPasswords, privateKeys].flatMap(
    (find) => find(source),
  );
}

export function withAsterisks(text: string, spans: readonly Span[]): string {
  let masked = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, masked.length);
    if (from < end)
      masked += text.slice(masked.length, from) + text.slice(from, end).replace(/\S/g, '*');
  }
  return masked + text.slice(masked.length);
}

/** The mask for a text that is seen alone. A scan has a `RepositoryMask`, which knows more. */
export const maskSecrets: Mask = (text, path) =>
  withAsterisks(text, findSecrets(new SourceText(text, path)));

/** Where two texts of one length differ: each stretch of asterisks that hides something. */
export function maskedSpans(text: string, masked: string): Span[] {
  if (text === masked) return [];
  return [...masked.matchAll(/\*[\s*]*/g)].flatMap(({ 0: stretch, index: start }) => {
    const stars = stretch.trimEnd();
    return text.startsWith(stars, start) ? [] : [{ start, end: start + stars.length }];
  });
}
