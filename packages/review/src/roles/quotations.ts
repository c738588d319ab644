import type { LineMap } from '@bug-hunter/contracts';
import { maskSecrets, maskedSpans, normalizePath, type Mask } from '@bug-hunter/contracts/internal';
import { remember } from '@bug-hunter/contracts/internal';
import type { Invalid } from '../role.js';
import type { Quotation } from './answers.js';
import type { Lines, Setting, Slice } from './setting.js';
import { holds, isWithin, linesOf } from './slices.js';

const COMMENT = /^\s*(?:$|\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|<!--)/;
const MOST_OCCURRENCES = 50;

/** Finds the lines of what a model quotes. Stored answers are replayed often, so it remembers. */
export class Quotations {
  private readonly known = new Map<string, Slice[]>();
  private readonly mask: Mask;

  constructor(private readonly setting: Setting) {
    this.mask = setting.mask ?? maskSecrets;
  }

  /** The first place that holds the quotation. */
  first(quotation: Quotation, field: string): Slice | Invalid {
    const { file, quote } = quotation;
    if (!/[\p{L}\p{N}]/u.test(quote) || quote.replace(/\s/g, '').length < 4) {
      return this.refused(field, 'the quote is too short to show anything', quote);
    }
    const [place] = this.occurrences(quotation);
    return place ?? this.refused(field, `${file} does not hold the quoted code`, quote);
  }

  /** The one place that is meant. Where there are several, the symbol or what was shown decides. */
  only(
    quotation: Quotation & { symbol: string },
    shown: readonly Slice[],
    field: string,
  ): Slice | Invalid {
    const first = this.first(quotation, field);
    if ('invalid' in first) return first;
    const all = this.occurrences(quotation);
    const visible = all.filter((at) => isWithin(shown, at));
    const places = visible.length > 0 ? visible : all;
    const meant = places.length === 1 ? places[0] : this.inSymbol(places, quotation.symbol);
    const why = `the quote occurs ${places.length} times, so add a line that tells them apart`;
    return meant ?? this.refused(field, why, quotation.quote);
  }

  /** A place that is not `taken` yet, and that was shown if any was. The same code may be at several. */
  other(
    quotation: Quotation,
    taken: readonly Slice[],
    shown: readonly Slice[],
    field: string,
  ): Slice | Invalid | undefined {
    const first = this.first(quotation, field);
    if ('invalid' in first) return first;
    const free = this.occurrences(quotation).filter((at) => !isWithin(taken, at));
    return free.find((at) => isWithin(shown, at)) ?? free[0];
  }

  /** Code that disproves a claim. What a comment says proves nothing. */
  counter(quotation: Quotation, field: string): Slice | Invalid {
    const first = this.first(quotation, field);
    if ('invalid' in first) return first;
    const text = this.setting.library.text(first.file);
    const isComment = (lines: readonly string[]): boolean => lines.every((l) => COMMENT.test(l));
    const code = this.occurrences(quotation).find((at) => text && !isComment(linesOf(text, at)));
    if (code && !isComment(quotation.quote.split('\n'))) return code;
    return this.refused(field, 'a comment is no counter-evidence', quotation.quote);
  }

  private inSymbol(places: readonly Slice[], symbol: string): Slice | undefined {
    const { library } = this.setting;
    const file = places[0]?.file ?? '';
    const name = symbol.split(/[.:#]/).at(-1)?.replace(/\(.*/s, '') ?? '';
    const text = library.text(file);
    if (name === '' || !text) return undefined;
    const named = library.symbols(file).filter((one) => one.name === name);
    const exact = named.filter(({ qualifiedName }) => qualifiedName === symbol);
    const ranges = (exact.length > 0 ? exact : named).map((one) => ({
      start: one.lineStart,
      end: one.lineEnd,
    }));
    if (ranges.length === 0) ranges.push(...definitionsByText(text, name));
    const inside = places.filter((at) => ranges.some((range) => holds(range, at)));
    return inside.length === 1 ? inside[0] : undefined;
  }

  private refused(field: string, why: string, quote: string): Invalid {
    // Masked before it is cut: half a secret is no longer recognised.
    const invalid = `${field}: ${why}: ${this.mask(quote).slice(0, 120)}`;
    return { invalid, reason: 'false-evidence' };
  }

  /** An answer is stored masked, and must mean the same when it is replayed. */
  private occurrences({ file, quote }: Quotation): Slice[] {
    const asWritten = this.placesOf(file, quote);
    const stored = this.mask(quote);
    if (stored === quote || (asWritten.length === 0 && guessesPart(quote, stored)))
      return asWritten;
    const asStored = this.placesOf(file, stored);
    return asStored.length > 0 ? asStored : asWritten;
  }

  private placesOf(given: string, quote: string): Slice[] {
    return remember(this.known, JSON.stringify([given, quote]), () => {
      const { library } = this.setting;
      const file = library.text(given) ? given : normalizePath(given);
      const text = library.text(file);
      const places: Slice[] = [];
      for (let start = 1; text && start <= text.count && places.length < MOST_OCCURRENCES;) {
        const found = this.setting.findQuote(quote, text, { start, end: text.count });
        if (!found) break;
        places.push({ file, ...found });
        start = found.end + 1;
      }
      return places;
    });
  }
}

/**
 * An agent that has read the file itself may quote a secret whole. If a part could pass, the check
 * would spell the secret out, one character after the other.
 */
function guessesPart(quote: string, masked: string): boolean {
  return maskedSpans(quote, masked).some(
    ({ start, end }) =>
      quote.slice(start, end).includes('*') ||
      quote.slice(0, start).trim() === '' ||
      quote.slice(end).trim() === '',
  );
}

const NOT_A_DEFINITION = /^\s*(?:return|if|else|while|for|await|throw|new|yield|case)\b|;\s*$/;

/** For a language without a parser: lines that look like the name's definition, with their blocks. */
export function definitionsByText(text: LineMap, name: string): Lines[] {
  if (!/^[\w$]+$/.test(name)) return [];
  const word = name.replaceAll('$', '\\$');
  const opening = new RegExp(
    `\\b(?:def|fn|func|fun|function|sub|class|struct|interface|enum|trait|type|module) (?:\\([^)]{0,80}\\) |self\\.)?${word}\\b` +
      `|^[\\w\\s<>[\\],*&:?]{0,120}[\\w>\\]][ *&:]{1,3}${word} ?\\(`,
  );
  const found: Lines[] = [];
  for (let start = 1; start <= text.count; start++) {
    const line = text.line(start);
    if (!line.includes(name) || NOT_A_DEFINITION.test(line) || COMMENT.test(line)) continue;
    if (!opening.test(line)) continue;
    const depth = line.search(/\S/);
    const goesOn = (next: string): boolean =>
      !/\S/.test(next) || next.search(/\S/) > depth || /^\s*[{)]/.test(next);
    let end = start;
    while (end < text.count && goesOn(text.line(end + 1))) end += 1;
    found.push({ start, end: /^\s*(?:\}|end\b)/.test(text.line(end + 1)) ? end + 1 : end });
  }
  return found;
}
