import { stringsOf } from './expression.js';
import type { Suspicion } from './names.js';
import type { SourceText, Span } from './source-text.js';
import { secretLength } from './values.js';

/** In `'" + name + "'`, the string around it ends, and code fills the gap. */
const GAP = /^\\?["'`](?:\s*[+.,%&)]|\s*$)/;
const SCHEME = /^(?:Bearer|Basic|Token|Digest|Bot|ApiKey|SSWS|OAuth) +/i;

/** The credentials among the strings that the expression at an offset may give. */
export function secretStrings(
  source: SourceText,
  from: number,
  suspicion: Suspicion,
  name: string = '',
): Span[] {
  const { text } = source;
  const literals = stringsOf(source, from);
  if (literals[0] && GAP.test(text.slice(literals[0].start, literals[0].end))) return [];
  return literals.flatMap((literal) => {
    const value = text.slice(literal.start, literal.end);
    const expands = source.isUnquoted && text[literal.start - 1] !== "'";
    if (expands && /\$[\w({]|`/.test(text.charAt(literal.start - 1) + value)) return [];
    const own = literal.isListed && suspicion === 'sure' ? 'likely' : suspicion;
    return secretPart(source, literal, own, name);
  });
}

/** The part of a value that is a credential, if any is. */
export function secretPart(
  { text }: SourceText,
  { start, end }: Span,
  suspicion: Suspicion,
  name: string,
): Span[] {
  const value = text.slice(start, end);
  const scheme = SCHEME.exec(value)?.[0].length ?? 0;
  const length = secretLength(value.slice(scheme), scheme > 0 ? 'sure' : suspicion, name);
  return length === 0 ? [] : [{ start: start + scheme, end: start + scheme + length }];
}
