import type { LineMap, Mask } from '@bug-hunter/contracts/internal';

export interface LineRange {
  start: number;
  end: number;
}

export interface QuotedFile {
  lines: LineMap;
  /** The same lines as a reviewer is shown them, with their secrets masked. */
  shown: LineMap;
}

export interface FoundQuote extends LineRange {
  /** The quote, with asterisks wherever the file has a secret. */
  masked: string;
}

/** A command prints what a terminal or a CI runner would obey as `\uXXXX`, and is quoted so. */
function unescaped(text: string): string {
  if (!text.includes('\\u')) return text;
  return text.replace(/\\u([\da-f]{4})/g, (escape, unit: string) => {
    const character = String.fromCharCode(parseInt(unit, 16));
    return /[\p{C}\p{Z}:#]/u.test(character) ? character : escape;
  });
}

/** Hunters indent and wrap code as they like, so whitespace never counts. */
function squash(text: string): string {
  return unescaped(text).replace(/\s+/g, '');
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
 * The quote's first occurrence within the range, in the code as it is shown or as it is written.
 * An asterisk stands only for a character that is masked: in the file, or by `mask` in the quote
 * alone, which is how a stored answer holds it.
 */
export function findQuote(
  quote: string,
  file: QuotedFile,
  range: LineRange,
  mask: Mask,
): FoundQuote | undefined {
  const count = range.end - range.start + 1;
  const squashed = (text: LineMap): string[] =>
    Array.from({ length: count }, (_, at) => squash(text.line(range.start + at)));
  const wanted = squash(quote);
  const placed = (lines: readonly string[], offset: number, masked: string): FoundQuote => {
    const lineAt = (position: number): number => {
      let passed = 0;
      return range.start + lines.findIndex((line) => (passed += line.length) > position);
    };
    return { start: lineAt(offset), end: lineAt(offset + wanted.length - 1), masked };
  };
  const shownLines = squashed(file.shown);
  const asShown = shownLines.join('').indexOf(wanted);
  if (asShown >= 0) return placed(shownLines, asShown, quote);

  const lines = file.lines === file.shown ? shownLines : squashed(file.lines);
  const code = lines.join('');
  // An escape inside a secret puts its line out of step, and then all of it counts as masked.
  const shown = lines
    .map(({ length }, at) =>
      shownLines[at]?.length === length ? shownLines[at] : '*'.repeat(length),
    )
    .join('');
  const filled = (character: (at: number) => string | undefined): string => {
    let at = 0;
    return unescaped(quote).replace(/\S/g, () => character(at++) ?? '');
  };
  for (const offset of placesOf(wanted, code)) {
    const alone = squash(mask(filled((at) => code[offset + at])));
    const isMasked = ({ index }: RegExpExecArray): boolean =>
      shown[offset + index] === '*' || alone[index] === '*';
    if (![...wanted.matchAll(/\*/g)].every(isMasked)) continue;
    return placed(
      lines,
      offset,
      filled((at) => (shown[offset + at] === '*' ? '*' : wanted[at])),
    );
  }
  return undefined;
}

/** Each offset at which the code equals the quote, apart from the quote's asterisks. */
function* placesOf(quote: string, code: string): Generator<number> {
  const parts = [...quote.matchAll(/[^*]+/g)].sort((a, b) => b[0].length - a[0].length);
  const { 0: longest = '', index = 0 } = parts[0] ?? {};
  for (let at = index; (at = code.indexOf(longest, at)) >= 0; at++) {
    const offset = at - index;
    if (offset + quote.length > code.length) return;
    if (parts.every((part) => code.startsWith(part[0], offset + part.index))) yield offset;
  }
}
