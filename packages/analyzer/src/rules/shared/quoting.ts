import { withVectors, type Vector } from '../../taint/policy.js';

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

/** The same in a shell, where quoting starts anew inside `$(…)`. */
export function openShellQuote(text: string): string | undefined {
  const outer: (string | undefined)[] = [];
  let open: string | undefined;
  for (const [token] of text.matchAll(/\\[^]|\$\(|['"()]/g)) {
    if (token === open || (open === "'" && token === "\\'")) open = undefined;
    else if (open !== "'" && (token === '$(' || (token === '(' && !open))) {
      outer.push(open);
      open = undefined;
    } else if (!open) open = token === ')' ? outer.pop() : /^['"]/.exec(token)?.[0];
  }
  return open;
}

/** An attack that needs one character, with no backslash before it. */
export function unescaped(character: string): Vector {
  return {
    samples: [`a${character}b${character}c`],
    live: new RegExp(String.raw`(?<!\\)(?:\\\\)*[${character}]`),
    needs: character,
  };
}

/** The quotes of SQL and of JavaScript. Their policies list one vector for each, after a first. */
export const QUOTES = `'"\``;

/** Inside a string, only its own quote gets an attack out. */
export function inQuotes(state: number, before: string): number {
  const quote = openQuote(before, QUOTES);
  return quote ? withVectors(state, 2 << QUOTES.indexOf(quote)) : state;
}
