import { HOLE } from '../../resolve/constants.js';
import type { Names } from '../../taint/state.js';
import { QUOTES, openQuote, quoteVector } from './quoting.js';

/** The ways to run script from a place in a page. */
export const HTML_VECTORS = {
  tag: {
    payload: '<img src=x onerror=alert(1)>',
    samples: ['a<i>b<i>', '<<i>img src=x>'],
    live: /<[a-z]/,
    needs: '<',
  },
  doubleQuote: { payload: '" onfocus="alert(1)', samples: ['a"b"c'], live: /"/, needs: '"' },
  singleQuote: { payload: "' onfocus='alert(1)", samples: ["a'b'c"], live: /'/, needs: "'" },
  // The value starts a link.
  scheme: {
    payload: 'javascript:alert(1)',
    samples: ['javascript:a'],
    live: /^javascript:/,
    needs: ':',
  },
  // It is an attribute's value with no quotes around it.
  space: { payload: 'a onfocus=alert(1)', samples: ['a b=c d=e'], live: / \w=/, needs: ' =' },
  // It is an expression of a script.
  script: { payload: 'alert(1)', samples: ['a(b(c))'], live: /\(/, needs: '(a' },
  // It is in a string of an event handler, where the browser turns an entity back into its quote.
  entity: { payload: "'-alert(1)-'", samples: ["a'b'c"], live: /\w(?:'|&#?\w+;)\w/, needs: '&(' },
};

export type HtmlVector = keyof typeof HTML_VECTORS;

const LINK =
  /^<(?:(?:a|area)\s(?:[^]*\s)?href|(?:iframe|script|embed)\s(?:[^]*\s)?src|form\s(?:[^]*\s)?action|[^]*\sformaction)\s*=\s*["']?$/i;
const HANDLER = /\son\w+\s*=\s*(?:"([^"]*)|'([^']*))$/i;
const DATA_SCRIPT = /type\s*=\s*["']?(?!module|\w+\/javascript)\w/i;

/** A quote in a comment may mislead, so only the place after an operator counts as code. */
function inCode(code: string, inString?: HtmlVector): Names<HtmlVector> {
  const quote = openQuote(code, QUOTES);
  if (quote) return [quoteVector(quote), inString];
  return /[=(,:[]\s*$/.test(code) ? ['script'] : [];
}

/** The attributes and the code so far of the `<script>` that is open at the end of `text`. */
export function openScript(text: string): [attributes: string, code: string] | undefined {
  const start = text.toLowerCase().lastIndexOf('<script');
  const end = start < 0 ? -1 : text.indexOf('>', start);
  if (end < 0 || /<\/script/i.test(text.slice(end))) return undefined;
  return [text.slice(start, end), text.slice(end + 1)];
}

function openTag(text: string): string | undefined {
  return /<[a-z][^<>]*$/i.exec(text.replaceAll(HOLE, 'a'))?.[0];
}

/** The quote of the attribute that is still open at the end of `text`, if any. */
export function attributeQuote(text: string): string | undefined {
  return openQuote(openTag(text) ?? '');
}

/** The attacks that work after `before`, if that ends inside a tag or a script. */
export function attacksAfter(before: string): Names<HtmlVector> | undefined {
  const tag = openTag(before);
  if (tag === undefined) {
    const script = openScript(before);
    return script && ['tag', ...(DATA_SCRIPT.test(script[0]) ? [] : inCode(script[1]))];
  }
  const link = LINK.test(tag) && 'scheme';
  const quote = openQuote(tag);
  if (!quote) return /=\s*$/.test(tag) ? ['tag', 'space', link] : undefined;
  const [, double, code = double] = HANDLER.exec(tag) ?? [];
  return [quoteVector(quote), link, ...(code === undefined ? [] : inCode(code, 'entity'))];
}
