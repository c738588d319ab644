import { HOLE } from '../resolve/constants.js';
import type { Vector } from '../taint/policy.js';

/** The quote that is still open at the end of `text`, if any. */
export function openQuote(text: string, quotes: string = `'"`): string | undefined {
  let open: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (character === open) open = undefined;
    else if (open === undefined && quotes.includes(character)) open = character;
  }
  return open;
}

/** The quote of the HTML attribute that is still open at the end of `text`, if any. */
export function attributeQuote(text: string): string | undefined {
  const tag = /<[a-z][^<>]*$/i.exec(text.replaceAll(HOLE, 'a'))?.[0];
  return tag === undefined ? undefined : openQuote(tag);
}

/** An attack that needs one character, with no backslash before it. */
export function unescaped(character: string): Vector {
  return {
    samples: [`a${character}b${character}c`],
    live: new RegExp(String.raw`(?<!\\)(?:\\\\)*[${character}]`),
    needs: character,
  };
}
