import type { Node } from 'web-tree-sitter';
import { NONE, Op } from '../../ir/module-ir.js';
import type { Lowering } from './lowering.js';

/** Written-out text, or the node of a value. */
export type Piece = string | number;

const PERCENT_SLOT = /%(?:\((\w{1,80})\))?[-#0 +\d.*]{0,12}([a-zA-Z%])/g;
const BRACE_SLOT =
  /\{\{|\}\}|\{(\w{0,80})((?:\.\w{1,80}|\[\w{1,80}\]){0,5})(?:!\w)?(:[^{}]{0,40})?\}/g;

/** Whether a specifier such as `:.2f` accepts only numbers. */
export function isNumericFormat(specifier: string): boolean {
  return /^:[-+#\d,_.]*[bdeEfFgGnoxX%]$/.test(specifier);
}

export function joinPieces(cx: Lowering, at: Node, pieces: readonly Piece[]): number {
  const operands = pieces
    .filter((piece) => piece !== '')
    .map((piece) => (typeof piece === 'string' ? cx.add(Op.String, at, undefined, piece) : piece));
  return cx.add(Op.Concat, at, operands);
}

function fill(text: string, slots: RegExp, value: (slot: RegExpExecArray) => Piece): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const slot of text.matchAll(slots)) {
    pieces.push(text.slice(done, slot.index), value(slot));
    done = slot.index + slot[0].length;
  }
  return [...pieces, text.slice(done)];
}

/** Gives the value at each position of a list of operands, any of which may be a spread. */
function byPosition(
  cx: Lowering,
  values: readonly number[],
  at: Node,
): (position: number) => number {
  const spread = values.findIndex((value) => cx.ir.opOf(value) === Op.Spread);
  return (position) =>
    spread >= 0 && spread <= position
      ? cx.add(Op.Index, at, [...cx.ir.operandsOf(values[spread] ?? NONE)])
      : (values[position] ?? cx.add(Op.Unknown, at));
}

/** `format % values` */
export function lowerPercent(cx: Lowering, at: Node, format: number, right: number): number {
  const tuple = cx.origin(right);
  const values = cx.ir.opOf(tuple) === Op.Array ? cx.ir.operandsOf(tuple) : undefined;
  const valueAt = byPosition(cx, values ?? [], at);
  const text = cx.textOf(format);
  if (text === undefined) {
    const filled = values?.map((_, position) => valueAt(position));
    const single = cx.ir.opOf(tuple) === Op.Object ? cx.add(Op.Index, at, [right]) : right;
    return cx.add(Op.Concat, at, [format, ...(filled ?? [single])]);
  }
  const isSingle = [...text.replaceAll('%%', '').matchAll(PERCENT_SLOT)].length === 1;
  let position = 0;
  const pieces = fill(text, PERCENT_SLOT, ([, name, kind = '']) => {
    if (kind === '%') return '%';
    let value = right;
    if (name !== undefined) value = cx.member(right, name, at);
    else if (values) value = valueAt(position++);
    else if (!isSingle) value = cx.member(right, `${position++}`, at);
    return 'srab'.includes(kind) ? value : cx.operator('arithmetic', at, [value]);
  });
  return joinPieces(cx, at, pieces);
}

/** `text.format(…)`, where `keywords` is the object of the named arguments. */
export function lowerFormat(
  cx: Lowering,
  at: Node,
  text: string,
  values: readonly number[],
  keywords: number,
): number {
  const valueAt = byPosition(cx, values, at);
  const defines = new Map(cx.ir.operandsOf(keywords).map((entry) => [cx.ir.nameOf(entry), entry]));
  const named = (name: string): number => {
    if (keywords === NONE) return cx.add(Op.Unknown, at);
    return cx.ir.operandsOf(defines.get(name) ?? NONE)[1] ?? cx.member(keywords, name, at);
  };
  let next = 0;
  const pieces = fill(text, BRACE_SLOT, ([whole, name, path = '', specifier = '']) => {
    if (name === undefined) return whole.charAt(0);
    const isPositional = /^\d*$/.test(name);
    const root = isPositional ? valueAt(name ? Number(name) : next++) : named(name);
    const value = (path.match(/\w+/g) ?? []).reduce(
      (base, step) => cx.member(base, step, at),
      root,
    );
    return isNumericFormat(specifier) ? cx.operator('arithmetic', at, [value]) : value;
  });
  return joinPieces(cx, at, pieces);
}
