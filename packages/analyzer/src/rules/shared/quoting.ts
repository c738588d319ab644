import type { Vector } from '../../taint/policy.js';
import type { State } from '../../taint/state.js';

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
export function unescaped(character: string, payload: string): Vector {
  return {
    payload,
    samples: [`a${character}b${character}c`],
    live: new RegExp(String.raw`(?<!\\)(?:\\\\)*[${character}]`),
    needs: character,
  };
}

/** The quotes of SQL and of JavaScript. */
export const QUOTES = `'"\``;

/** The vector that ends a string in this quote. */
export function quoteVector(quote: string | undefined): 'singleQuote' | 'doubleQuote' | undefined {
  return quote === '"' ? 'doubleQuote' : quote === "'" ? 'singleQuote' : undefined;
}

/** Inside a string, only its own quote gets an attack out. */
export function inQuotes<Name extends string>(
  state: State<Name | 'singleQuote' | 'doubleQuote' | 'backtick'>,
  before: string,
): typeof state {
  const quote = openQuote(before, QUOTES);
  return quote ? state.openTo(quoteVector(quote) ?? 'backtick') : state;
}
