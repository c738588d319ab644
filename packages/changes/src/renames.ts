import { compareText, groupBy } from '@bug-hunter/contracts/internal';

/** As in Git, a file is the same one while half of it is. */
const LEAST_SIMILARITY = 0.5;
/** A phrase that more files share says little, and counting it would take quadratic time. */
const MOST_SHARERS = 64;

type Texts = ReadonlyMap<string, string>;

/** Each three words in a row. Words alone, so that formatting does not count. */
function phrasesOf(text: string): Set<string> {
  const words = text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return new Set(words.map((_, at) => words.slice(at, at + 3).join(' ')));
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Pairs deleted files with added ones by their text. Git cannot, for a file that is not staged. */
export function findRenames(deleted: Texts, added: Texts): Map<string, string> {
  const renames = new Map<string, string>();
  const taken = new Set<string>();
  const rename = (from: string, to: string): void => {
    renames.set(from, to);
    taken.add(to);
  };
  const copies = groupBy([...added.keys()], (path) => added.get(path));
  for (const sameName of [true, false]) {
    for (const [from, text] of deleted) {
      const fits = (to: string): boolean =>
        !taken.has(to) && (!sameName || nameOf(to) === nameOf(from));
      const to = renames.has(from) ? undefined : copies.get(text)?.find(fits);
      if (to !== undefined) rename(from, to);
    }
  }
  const rest = (texts: Texts, done: { has(path: string): boolean }): Texts =>
    new Map([...texts].filter(([path]) => !done.has(path)));
  for (const { from, to } of similarPairs(rest(deleted, renames), rest(added, taken))) {
    if (!renames.has(from) && !taken.has(to)) rename(from, to);
  }
  return renames;
}

/** The most similar first. */
function similarPairs(deleted: Texts, added: Texts): { from: string; to: string }[] {
  if (deleted.size === 0) return [];
  const sizes = new Map<string, number>();
  const holders = new Map<string, string[]>();
  for (const [path, text] of added) {
    const phrases = phrasesOf(text);
    sizes.set(path, phrases.size);
    for (const phrase of phrases) {
      const paths = holders.get(phrase);
      if (paths) paths.push(path);
      else holders.set(phrase, [path]);
    }
  }
  return [...deleted]
    .flatMap(([from, text]) => {
      const phrases = phrasesOf(text);
      const shared = new Map<string, number>();
      for (const phrase of phrases) {
        const paths = holders.get(phrase) ?? [];
        if (paths.length > MOST_SHARERS) continue;
        for (const path of paths) shared.set(path, (shared.get(path) ?? 0) + 1);
      }
      return [...shared]
        .map(([to, count]) => {
          return { from, to, similarity: (2 * count) / (phrases.size + (sizes.get(to) ?? 0)) };
        })
        .filter(({ similarity }) => similarity >= LEAST_SIMILARITY);
    })
    .sort(
      (a, b) =>
        b.similarity - a.similarity || compareText(a.from, b.from) || compareText(a.to, b.to),
    );
}
