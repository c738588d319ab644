import type { Node } from 'web-tree-sitter';
import { Op } from '../../ir/module-ir.js';
import { field, parts } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { isNumericFormat, joinPieces, type Piece } from './formatting.js';
import type { Lowering } from './lowering.js';

const ESCAPE =
  /\\(?:(\r?\n)|([0-7]{1,3})|x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8})|([\\'"abfnrtv]))/gu;
const CONTROL: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const LAST_CODE_POINT = 0x10ffff;

function unescape(text: string): string {
  return text.replace(ESCAPE, (_, ...groups: (string | undefined)[]) => {
    const [lineBreak, octal, byte, short, long, letter] = groups;
    if (lineBreak) return '';
    if (letter) return CONTROL[letter] ?? letter;
    const code = Number.parseInt(octal ?? byte ?? short ?? long ?? '', octal ? 8 : 16);
    return String.fromCodePoint(Math.min(code, LAST_CODE_POINT));
  });
}

function piecesOf(cx: Lowering, literal: Node): Piece[] {
  const [start, ...inner] = parts(literal);
  const prefix = start?.text.toLowerCase() ?? '';
  return inner.flatMap((part): Piece[] => {
    if (part.type === 'interpolation') {
      const value = lowerExpression(cx, field(part, 'expression'));
      const isNumber = isNumericFormat(field(part, 'format_specifier')?.text ?? '');
      return [isNumber ? cx.operator('arithmetic', part, [value]) : value];
    }
    // The grammar counts the backslashes that end a raw string as part of its closing quote.
    if (part.type === 'string_end') return [part.text.replace(/["']+$/, '')];
    const text = prefix.includes('f') ? part.text.replace(/([{}])\1/g, '$1') : part.text;
    return [prefix.includes('r') ? text : unescape(text)];
  });
}

/** A literal, an f-string, or several that stand side by side. */
export function lowerString(cx: Lowering, node: Node): number {
  const pieces = (node.type === 'string' ? [node] : parts(node)).flatMap((at) => piecesOf(cx, at));
  const isPlain = pieces.every((piece) => typeof piece === 'string');
  return isPlain
    ? cx.add(Op.String, node, undefined, pieces.join(''))
    : joinPieces(cx, node, pieces);
}
