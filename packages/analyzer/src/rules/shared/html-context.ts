import { HOLE } from '../../resolve/constants.js';
import type { Vector } from '../../taint/policy.js';
import { QUOTES, openQuote } from './quoting.js';

/** The ways to run script from a place in a page, in the order of `HTML_VECTORS`. */
export const Html = {
  Tag: 1,
  DoubleQuote: 1 << 1,
  SingleQuote: 1 << 2,
  /** The value starts a link. */
  Scheme: 1 << 3,
  /** It is an attribute's value with no quotes around it. */
  Space: 1 << 4,
  /** It is an expression of a script. */
  Script: 1 << 5,
  /** It is in a string of an event handler, where the browser turns an entity back into its quote. */
  Entity: 1 << 6,
} as const;

export const HTML_VECTORS: readonly (Vector & { payload: string })[] = [
  {
    payload: '<img src=x onerror=alert(1)>',
    samples: ['a<i>b<i>', '<<i>img src=x>'],
    live: /<[a-z]/,
    needs: '<',
  },
  { payload: '" onfocus="alert(1)', samples: ['a"b"c'], live: /"/, needs: '"' },
  { payload: "' onfocus='alert(1)", samples: ["a'b'c"], live: /'/, needs: "'" },
  { payload: 'javascript:alert(1)', samples: ['javascript:a'], live: /^javascript:/, needs: ':' },
  { payload: 'a onfocus=alert(1)', samples: ['a b=c d=e'], live: / \w=/, needs: ' =' },
  { payload: 'alert(1)', samples: ['a(b(c))'], live: /\(/, needs: '(a' },
  { payload: "'-alert(1)-'", samples: ["a'b'c"], live: /\w(?:'|&#?\w+;)\w/, needs: '&(' },
];

const LINK =
  /^<(?:(?:a|area)\s(?:[^]*\s)?href|(?:iframe|script|embed)\s(?:[^]*\s)?src|form\s(?:[^]*\s)?action|[^]*\sformaction)\s*=\s*["']?$/i;
const HANDLER = /\son\w+\s*=\s*(?:"([^"]*)|'([^']*))$/i;
const DATA_SCRIPT = /type\s*=\s*["']?(?!module|\w+\/javascript)\w/i;

export function quoteVector(quote: string | undefined): number {
  return quote === '"' ? Html.DoubleQuote : quote === "'" ? Html.SingleQuote : 0;
}

/** A quote in a comment may mislead, so only the place after an operator counts as code. */
function inCode(code: string, inString: number): number {
  const quote = openQuote(code, QUOTES);
  if (quote) return quoteVector(quote) | inString;
  return /[=(,:[]\s*$/.test(code) ? Html.Script : 0;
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
export function attacksAfter(before: string): number | undefined {
  const tag = openTag(before);
  if (tag === undefined) {
    const script = openScript(before);
    return script && Html.Tag | (DATA_SCRIPT.test(script[0]) ? 0 : inCode(script[1], 0));
  }
  const link = LINK.test(tag) ? Html.Scheme : 0;
  const quote = openQuote(tag);
  if (!quote) return /=\s*$/.test(tag) ? Html.Tag | Html.Space | link : undefined;
  const [, double, code = double] = HANDLER.exec(tag) ?? [];
  return quoteVector(quote) | link | (code === undefined ? 0 : inCode(code, Html.Entity));
}
