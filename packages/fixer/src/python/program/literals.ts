import { merged } from '../../merged.js';
import { bare, type Node } from './syntax.js';

/** A value that is put into a text. */
export interface Hole {
  node: Node;
  /** What follows it in an f-string, such as `!r` or `:>8`. `%d` gives `:d`. */
  format: string;
  /** `+` takes only strings. The others convert any value. */
  by: 'f-string' | 'formatting' | '+';
}

/** Where the source goes on to a new line, between two pieces. */
export interface LineBreak {
  indent: string;
}

export type Part = string | Hole | LineBreak;

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '' };

export function isHole(part: Part | undefined): part is Hole {
  return typeof part === 'object' && 'node' in part;
}

export function withoutBreaks(parts: readonly Part[]): (string | Hole)[] {
  return merged(parts.filter((part) => typeof part === 'string' || isHole(part)));
}

export function breakBetween(left: Node, right: Node): LineBreak[] {
  const indent = /\n([ \t]*)[^\n]*$/.exec(left.file.text.slice(left.end, right.start))?.[1];
  return indent === undefined ? [] : [{ indent }];
}

/** Undefined for bytes, a template string, and an escape that is seldom used. */
export function literalParts(node: Node): Part[] | undefined {
  const { children } = node;
  if (node.is('concatenated_string')) {
    const parts = children.flatMap((child, at) => [
      ...(at > 0 ? breakBetween(children[at - 1] ?? child, child) : []),
      ...(literalParts(child) ?? [undefined]),
    ]);
    return parts.every((part) => part !== undefined) ? merged(parts) : undefined;
  }
  const prefix = children[0]?.text.toLowerCase() ?? '';
  if (!node.is('string') || /[bt]/.test(prefix)) return undefined;
  const parts = children.slice(1, -1).map((child): Part | undefined => {
    const value = child.field('expression');
    if (!value) return decoded(child.text, prefix);
    const format = child.file.text.slice(value.end, child.end - 1).trim();
    return /[={]/.test(format) ? undefined : { node: value, format, by: 'f-string' };
  });
  // The grammar counts backslashes at the end of a raw string to its closing quote.
  if (children.at(-1)?.text.startsWith('\\')) return undefined;
  return parts.every((part) => part !== undefined) ? merged(parts) : undefined;
}

function decoded(written: string, prefix: string): string | undefined {
  const lines = written.replaceAll('\r\n', '\n');
  const text = prefix.includes('f') ? lines.replace(/([{}])\1/g, '$1') : lines;
  if (prefix.includes('r')) return text;
  if (/\\[0-7abfvxuUN]/.test(text.replaceAll('\\\\', ''))) return undefined;
  return text.replace(/\\([nrt\n\\'"])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** The text of a string literal that has no holes. */
export function fixedText(node: Node | undefined): string | undefined {
  const parts = node && literalParts(bare(node));
  const [text = '', more] = withoutBreaks(parts ?? []);
  return parts && typeof text === 'string' && more === undefined ? text : undefined;
}
