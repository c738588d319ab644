/** Agents' hosts commonly cut a command's output at 30,000 characters. The rest is for our own lines. */
export const PAGE: number = 29_000;

const OPENS = /^<(data-[0-9a-f]{12})>$/;

/** Cuts a task between lines. Data that a cut goes through is marked on both pages. */
export function pagesOf(text: string): string[] {
  const pages: string[][] = [[]];
  let [length, tag]: [number, string | undefined] = [0, undefined];
  for (const line of text.trim().split('\n')) {
    for (const piece of line.match(new RegExp(`.{1,${PAGE / 2}}`, 'gsu')) ?? ['']) {
      if (length + piece.length > PAGE && piece !== `</${tag}>`) {
        if (tag) pages.at(-1)?.push(`</${tag}>`);
        pages.push(tag ? [`<${tag}>`] : []);
        length = 0;
      }
      pages.at(-1)?.push(piece);
      length += piece.length + 1;
    }
    tag = tag === undefined ? OPENS.exec(line)?.[1] : line === `</${tag}>` ? undefined : tag;
  }
  return pages.map((lines) => lines.join('\n'));
}
