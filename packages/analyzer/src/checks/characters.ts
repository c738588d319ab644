import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { checksIn, type Check, type Knowledge, type Test } from './knowledge.js';
import { refuses } from './segments.js';
import { about } from './subjects.js';

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));

/** The test that a text holds only these characters of ASCII, and any that are beyond it. */
function spelledWith(characters: readonly string[]): Test {
  const written = characters.map((one) => `\\x${one.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return { is: 'matched', pattern: { source: `^[${written.join('')}\\x80-\\uffff]*$`, flags: '' } };
}

/** What `letter >= 'a'` shows. `possible` tells whether two codes give its outcome. */
export function ofRune(
  r: Resolution,
  subject: number,
  other: number,
  possible: (a: number, b: number) => boolean,
): Knowledge | undefined {
  const { program, constants, language } = r;
  const [letter, bound] = [program.origin(subject), constants.definition(other)];
  const isRune = program.op(bound) === Op.String && program.flag(bound) === Flag.Rune;
  const isCode = program.op(bound) === Op.Number && program.isElement(letter);
  if (!language.hasRunes || !(isRune || isCode)) return undefined;
  const text = program.text(bound);
  const code = isRune ? text.charCodeAt(0) : Number(text);
  if (!program.is(letter, Op.Member, '0'))
    return about(r, subject, spelledWith(ASCII.filter((_, at) => possible(at, code))));
  return possible(code, code)
    ? undefined
    : about(r, program.operand(letter, 0), { is: 'unprefixed', text });
}

/** What a test of each `element` shows about a text, if it is one of single characters. */
export function ofCharacters(
  r: Resolution,
  text: number,
  element: number,
  shown: Knowledge | undefined,
): Knowledge | undefined {
  if (!shown || !r.language.hasRunes) return undefined;
  const own = checksIn(shown).filter(({ place }) => place === r.places.of(element));
  const isOfOne = (check: Check): boolean =>
    check.is === 'listed'
      ? r.constants.text(check.container ?? element) !== undefined
      : 'text' in check && check.text.length === 1;
  const isOfMore = (check: Check): boolean => 'text' in check && !isOfOne(check);
  const isRange = (check: Check): boolean =>
    check.is === 'matched' && check.pattern.source.endsWith('\\uffff]*$');
  if (!own.some(({ check }) => isOfOne(check) || isRange(check))) return undefined;
  if (own.some(({ check }) => isOfMore(check) || check.is === 'vetted')) return undefined;
  const allowed = ASCII.filter((one) => /\w/.test(one) || !refuses(r, shown, element, one));
  return about(r, text, spelledWith(allowed), [], 2);
}
