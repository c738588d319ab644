import type { AST } from '@eslint-community/regexpp';
import { parsePattern, type Pattern } from './pattern.js';

/** What must come first in these alternatives, in order, up to the first choice. It ends with `undefined` there. */
function* required(alternatives: readonly AST.Alternative[]): Generator<AST.Element | undefined> {
  const [only, other] = alternatives;
  if (!only || other) return yield undefined;
  for (const element of only.elements) yield* partsOf(element);
}

function* partsOf(element: AST.Element): Generator<AST.Element | undefined> {
  if (element.type === 'Group' || element.type === 'CapturingGroup') {
    yield* required(element.alternatives);
  } else if (element.type === 'Quantifier') {
    if (element.min > 0) yield* partsOf(element.element);
    yield undefined;
  } else yield element;
}

const isStart = (part: AST.Element | undefined): boolean =>
  part?.type === 'Assertion' && part.kind === 'start';

function isWordLike(part: AST.Node | undefined): boolean {
  const isWord = (first: number, last: number = first): boolean =>
    /^(?:[a-z]{2}|[A-Z]{2}|\d{2}|__|--)$/.test(String.fromCharCode(first, last));
  switch (part?.type) {
    case 'Character':
      return isWord(part.value);
    case 'CharacterClassRange':
      return isWord(part.min.value, part.max.value);
    case 'CharacterSet':
      return (part.kind === 'word' || part.kind === 'digit') && !part.negate;
    case 'CharacterClass':
      return !part.negate && part.elements.every(isWordLike);
    default:
      return false;
  }
}

/** Whether each text in which the pattern is found starts with a slash and then a name. */
export function asksForPath(pattern: Pattern): boolean {
  const tree = pattern.flags.includes('m') ? undefined : parsePattern(pattern);
  const parts = tree ? [...required(tree.alternatives)] : [];
  const first = parts.findIndex((part) => !isStart(part));
  const [slash, name] = first > 0 ? parts.slice(first) : [];
  return slash?.type === 'Character' && slash.value === 47 && isWordLike(name);
}
