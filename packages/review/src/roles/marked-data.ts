import { sha256 } from '@bug-hunter/contracts/internal';

/**
 * Wraps text that came from the repository or from a model. The tag derives from the text and does
 * not occur in it, so the text cannot close its marker, and equal text gives an equal prompt.
 */
export function marked(text: string): string {
  let digest = sha256(text);
  while (text.includes(digest.slice(0, 12))) digest = sha256(digest);
  const tag = digest.slice(0, 12);
  return `<data-${tag}>\n${text}\n</data-${tag}>`;
}

/** The items as one text, or no text when there are none. */
export function list(items: readonly string[]): string[] {
  return items.length === 0 ? [] : [items.map((item) => `- ${item}`).join('\n')];
}

/** A heading of ours over marked texts; nothing when there are none. */
export function section(heading: string, texts: readonly string[]): string[] {
  return texts.length === 0 ? [] : [[`## ${heading}`, ...texts.map(marked)].join('\n')];
}
