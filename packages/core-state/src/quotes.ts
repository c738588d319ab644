import { maskSecrets } from '@bug-hunter/contracts/internal';
import type { LineMap } from '@bug-hunter/contracts';

export interface LineRange {
  start: number;
  end: number;
}

/** Hunters indent and wrap code as they like, so whitespace never counts. */
export function squash(text: string): string {
  return text.replace(/\s+/g, '');
}

/**
 * Where `code` holds `quote`, both squashed. The analyzer masks secrets that have no known shape,
 * so in a quote, asterisks that fill a string stand for a string of the same length.
 */
export function indexOfQuote(code: string, quote: string): number {
  const exact = code.indexOf(quote);
  if (exact >= 0 || !/["'`]\*|\*["'`]/.test(quote)) return exact;
  const parts = quote.split(/((?<=^|["'`])\*+(?=$|["'`]))/);
  for (let start = 0; start + quote.length <= code.length; start++) {
    let at = start;
    const fits = parts.every((part, index) => {
      at += part.length;
      return index % 2 === 1 || code.startsWith(part, at - part.length);
    });
    if (fits) return start;
  }
  return -1;
}

function fencedBlocks(evidence: string): string[] {
  const blocks: string[][] = [];
  let fence: string | undefined;
  for (const line of evidence.split(/\r\n?|\n/)) {
    const marks = line.trim();
    if (fence === undefined) {
      fence = /^(`{3,})[^`]*$/.exec(marks)?.[1];
      if (fence !== undefined) blocks.push([]);
    } else if (marks.startsWith(fence) && /^`+$/.test(marks)) fence = undefined;
    else blocks.at(-1)?.push(line);
  }
  return blocks.map((lines) => lines.join('\n'));
}

/**
 * The code that a claim's evidence quotes: its fenced blocks, or else its backtick spans that hold
 * more than a name. An ellipsis on its own line or at either end marks code that was left out.
 */
export function quotesIn(evidence: string): string[] {
  const blocks = fencedBlocks(evidence);
  const quotes =
    blocks.length > 0
      ? blocks
      : [...evidence.matchAll(/(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)/g)]
          .map((match) => match[2] ?? '')
          .filter((span) => !/^[\w$.:/@#-]+(?:\(\))?$/.test(span));
  return quotes
    .flatMap((quote) => quote.split(/^[ \t]*(?:\/\/ ?|# ?)?(?:\.\.\.|…)[ \t]*$/m))
    .map((part) => part.trim().replace(/^(?:\.\.\.|…)|(?:\.\.\.|…)$/g, ''))
    .filter((part) => squash(part) !== '');
}

/**
 * The lines that hold the quote's first occurrence within the range. A stored answer has its
 * secrets masked, so the masked code counts as the code.
 */
export function findQuote(quote: string, text: LineMap, range: LineRange): LineRange | undefined {
  const lines: string[] = [];
  for (let line = range.start; line <= range.end; line++) lines.push(text.line(line));
  const found = locate(quote, lines, range);
  if (found || !quote.includes('*')) return found;
  return locate(quote, maskSecrets(lines.join('\n')).split('\n'), range);
}

function locate(quote: string, code: readonly string[], range: LineRange): LineRange | undefined {
  const lines = code.map(squash);
  const wanted = squash(quote);
  const offset = indexOfQuote(lines.join(''), wanted);
  if (offset < 0) return undefined;
  const lineAt = (position: number): number => {
    let passed = 0;
    return range.start + lines.findIndex((line) => (passed += line.length) > position);
  };
  return { start: lineAt(offset), end: lineAt(offset + wanted.length - 1) };
}
