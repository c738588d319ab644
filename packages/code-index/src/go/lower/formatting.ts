import { NONE, Op } from '../../ir/module-ir.js';
import type { Syntax } from '../syntax.js';
import type { Lowering } from './lowering.js';

/** Each with the position of its format. */
export const FORMATS: ReadonlyMap<string, number> = new Map([
  ['fmt.Sprintf', 0],
  ['fmt.Errorf', 0],
  ['fmt.Fprintf', 1],
  ['fmt.Appendf', 1],
]);

const VERB = /%([-+# 0-9.*]{0,12})(?:\[(\d{1,2})\])?([a-zA-Z%])/g;
/** The other verbs write numbers, truth values and types, or any text in hexadecimal. */
const KEEPS_TEXT = 'svwc';

/** The text that a format makes of its values, if this file writes the format out. */
export function lowerFormat(
  cx: Lowering,
  at: Syntax,
  [format = NONE, ...values]: readonly number[],
): number | undefined {
  const text = cx.textOf(format);
  if (text === undefined) return undefined;
  const last = values.at(-1) ?? NONE;
  const [list] = cx.ir.opOf(last) === Op.Spread ? cx.ir.operandsOf(last) : [];
  const pieces: number[] = [];
  let [done, next, literal] = [0, 0, ''];
  for (const { 0: whole, 1: flags = '', 2: position, 3: verb = '', index } of text.matchAll(VERB)) {
    literal += text.slice(done, index) + (verb === '%' ? '%' : '');
    done = index + whole.length;
    if (verb === '%') continue;
    if (literal) pieces.push(cx.text(literal, at));
    literal = '';
    next = position ? Number(position) - 1 : next + flags.split('*').length - 1;
    const value = list === undefined ? values[next++] : cx.add(Op.Index, at, [list]);
    if (value === undefined) continue;
    if (verb === 'q') pieces.push(cx.callMethod(value, '$quote', [], at));
    else pieces.push(KEEPS_TEXT.includes(verb) ? value : cx.operator('arithmetic', at, [value]));
  }
  literal += text.slice(done);
  return cx.add(Op.Concat, at, literal ? [...pieces, cx.text(literal, at)] : pieces);
}
