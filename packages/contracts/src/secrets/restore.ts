import { groupBy } from '../group.js';

const ASTERISKS = /\*+/g;
/** Fewer are an operator or a comment. */
const SHORTEST_MASK = 3;

const linesOf = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);
const bare = (line: string): string => line.replace(/[\r\n]+$/, '');

/**
 * Puts a file's secrets back into an edit of its masked text. A secret may move or go. It gives
 * nothing when some asterisks cannot be told to stand for one secret: they were miscounted or
 * copied, or two secrets of one length are on the changed lines.
 */
export function restoreSecrets(text: string, masked: string, edited: string): string | undefined {
  if (text === masked) return edited;
  const originals = linesOf(text);
  const before = linesOf(masked).map((line, at) => ({
    line: bare(line),
    original: bare(originals[at] ?? ''),
  }));
  const after = linesOf(edited);
  const kept = groupBy(after, bare);
  const unchanged = new Map<string, string[]>();
  const loose: { length: number; value: string }[] = [];
  for (const [line, twins] of groupBy(before, (one) => one.line)) {
    if (kept.get(line)?.length === twins.length) {
      unchanged.set(line, twins.map(({ original }) => original).reverse());
      continue;
    }
    for (const { original } of twins) {
      for (const {
        0: { length },
        index,
      } of line.matchAll(ASTERISKS)) {
        loose.push({ length, value: original.slice(index, index + length) });
      }
    }
  }

  const free = groupBy(loose, ({ length }) => length);
  const strays: string[] = [];
  let isAmbiguous = false;
  const restore = (stars: string): string => {
    const candidates = free.get(stars.length) ?? [];
    const { value } = candidates.pop() ?? {};
    if (value === undefined) strays.push(stars);
    isAmbiguous ||= candidates.some((other) => other.value !== value);
    return value ?? stars;
  };
  const lines = after.map((line) => {
    const original = unchanged.get(bare(line))?.pop();
    return original === undefined
      ? line.replace(ASTERISKS, restore)
      : original + line.slice(original.length);
  });
  const isDropped = [...free.values()].flat().some(({ value }) => /[^*]/.test(value));
  const isStray = strays.some(({ length }) => isDropped || length >= SHORTEST_MASK);
  return isAmbiguous || isStray ? undefined : lines.join('');
}
