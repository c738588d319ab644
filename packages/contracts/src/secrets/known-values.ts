import { bisect } from '../bisect.js';
import type { SourceText, Span } from './source-text.js';
import { looksChosen, looksRandom, namesSecret } from './values.js';

const SHORTEST = 4;
/** A longer value is known by its lines or words. */
const LONGEST = 300;
/** Masking these wherever they stand would hide ordinary code, and so give them away. */
const COMMON =
  /^(?:(?:my|db)?[_-]?(?:pass(?:word)?|secret|token|key)|postgres(?:ql)?|mysql|redis|root|admin|user|guest|test(?:ing)?|development|production|local(?:host)?|default|example|none|null|true|false)$/i;

/**
 * Where a copy of a value is taken for the value: `anywhere`, in `text` such as strings and
 * comments, or only where it fills a `string`.
 */
type Reach = 'anywhere' | 'text' | 'string';

/** `isUsed`: a library takes the value as a credential, so it is one however plain it looks. */
function reachOf(value: string, isUsed: boolean): Reach | undefined {
  if (value.length < SHORTEST || value.length > LONGEST || COMMON.test(value)) return undefined;
  if (/^[\s*]*$/.test(value)) return undefined;
  // The repository chooses its secrets, and must not hide its code by calling it one.
  if (/[\w\]]\(|\$\{/.test(value)) return isUsed || looksRandom(value) ? 'string' : undefined;
  if (value.length >= 12 && looksRandom(value) && !/[\s.=][A-Za-z]/.test(value)) return 'anywhere';
  if (value.length >= 8 && looksChosen(value)) return 'text';
  if (isUsed) return value.length >= 10 || looksChosen(value) ? 'text' : 'string';
  return value.length >= 12 && !namesSecret(value) && !/\s/.test(value) ? 'string' : undefined;
}

function startOf(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + SHORTEST; next++) hash = (hash * 31 + text.charCodeAt(next)) | 0;
  return hash & 0xfffff;
}

/** Finds the copies of credentials, which have no name or place to give them away. */
export class KnownValues {
  private readonly reaches: Map<string, Reach> = new Map();
  /** Sorted, each with the longest other value that it starts with. */
  private readonly sorted: { value: string; shorter: number }[] = [];
  private readonly starts: Set<number> = new Set();

  constructor(values: Iterable<{ value: string; isUsed: boolean }>) {
    for (const { value: whole, isUsed } of values) {
      const parts = whole.split(/\s+|\\n/).filter((part) => part !== whole && looksRandom(part));
      for (const value of [whole, ...parts]) {
        const reach = reachOf(value, isUsed);
        if (reach && (isUsed || !this.reaches.has(value))) this.reaches.set(value, reach);
      }
    }
    for (const value of [...this.reaches.keys()].sort()) {
      this.sorted.push({ value, shorter: this.longestIn(value, this.sorted.length - 1) });
      this.starts.add(startOf(value, 0));
    }
  }

  copiesIn(source: SourceText): Span[] {
    const { text } = source;
    const spans: Span[] = [];
    for (let start = 0; this.sorted.length > 0 && start + SHORTEST <= text.length; start++) {
      if (!this.starts.has(startOf(text, start))) continue;
      const value = this.valueAt(text.slice(start, start + LONGEST));
      const span = { start, end: start + (value?.length ?? 0) };
      if (value === undefined || !isCopy(source, span, this.reaches.get(value))) continue;
      spans.push(span);
      start = span.end - 1;
    }
    return spans;
  }

  private valueAt(text: string): string | undefined {
    const last = bisect(this.sorted, ({ value }) => value <= text) - 1;
    return this.sorted[this.longestIn(text, last)]?.value;
  }

  /** The longest value that `text` starts with, given the last one that sorts before it. */
  private longestIn(text: string, last: number): number {
    const nearest = this.sorted[last]?.value ?? '';
    let shared = 0;
    while (shared < nearest.length && nearest[shared] === text[shared]) shared++;
    let at = last;
    while ((this.sorted[at]?.value.length ?? 0) > shared) at = this.sorted[at]?.shorter ?? -1;
    return at;
  }
}

function isCopy(source: SourceText, { start, end }: Span, reach: Reach | undefined): boolean {
  const { text, path } = source;
  const [before = '', after = ''] = [text[start - 1], text[end]];
  if (reach === 'anywhere' || (/["'`]/.test(before) && /["'`\\]/.test(after))) return true;
  const isWord =
    !/[A-Za-z\d]/.test(after) && /(?:^|[^A-Za-z\d]|\\n|-p)$/.test(source.before(start, 2));
  return reach === 'text' && isWord && (path === undefined || source.isText(start));
}
