import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { splitsPath } from './expressions.js';
import { all, type Check, type Knowledge } from './knowledge.js';
import { about } from './subjects.js';

/** The path whose segments a list holds, or `NONE`. */
export function pathOfSegments(r: Resolution, list: number): number {
  const { program } = r;
  const made = program.origin(list);
  if (program.is(made, Op.Member, 'parts')) return program.operand(made, 0);
  const isSplit =
    program.is(made, Op.Call, /^(?:split|Split|SplitSeq)$/) &&
    program.arguments(made).length === 1 &&
    splitsPath(r, program.argument(made, 0));
  return isSplit ? program.operand(made, 1) : NONE;
}

/** What a test of each `element` of a list shows about a path, if the list holds its segments. */
export function ofSegments(
  r: Resolution,
  list: number,
  element: number,
  shown: Knowledge | undefined,
): Knowledge | undefined {
  const { program } = r;
  const path = pathOfSegments(r, list);
  if (!shown || path === NONE) return undefined;
  const isParts = !program.isCall(program.origin(list));
  return all([
    refuses(r, shown, element, '..')
      ? about(r, path, { is: 'different', text: '..' }, ['element'])
      : undefined,
    // The first segment of an absolute path.
    refuses(r, shown, element, isParts ? '/' : '')
      ? about(r, path, { is: 'different', text: '/' }, ['part'])
      : undefined,
  ]);
}

/** Whether what is known of `element` rules out that it is this text. */
export function refuses(r: Resolution, shown: Knowledge, element: number, text: string): boolean {
  if ('all' in shown) return shown.all.some((part) => refuses(r, part, element, text));
  if ('any' in shown) return shown.any.every((part) => refuses(r, part, element, text));
  const { place, check } = shown;
  const isWhole = place === r.places.of(element) && check.of === undefined;
  return isWhole && check.via.length === 0 && fails(r, check, text);
}

/** Whether a text surely fails a check. */
function fails({ patterns, constants, language }: Resolution, check: Check, text: string): boolean {
  if ('text' in check && check.text.includes(HOLE)) return false;
  switch (check.is) {
    case 'safe':
      // An empty text is harmless because it is false.
      return check.kinds ? check.kinds.includes('path') : text !== '';
    case 'equal':
      return text !== check.text;
    case 'listed':
      return language.hasRunes && constants.text(check.container ?? NONE)?.includes(text) === false;
    case 'different':
      return text === check.text;
    case 'without':
      return text.includes(check.text);
    case 'unprefixed':
      return text.startsWith(check.text);
    case 'matched':
    case 'unmatched':
      return patterns.test(check.pattern, text) === (check.is === 'unmatched');
    default:
      return false;
  }
}
