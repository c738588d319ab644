import type { Resolution } from '../../resolve/resolution.js';

/** Whether the models say that a value is a `#type`. */
export function isA({ api, pointsTo }: Resolution, node: number, type: string): boolean {
  return pointsTo.tokens(node).includes(api.type(type).token);
}

/** A named argument of a call, or a field of the options that it ends on. */
export function optionOf(r: Resolution, call: number, name: string): number | undefined {
  const options = r.program.operands(call, 2).at(-1);
  if (options === undefined) return undefined;
  return r.constants.fieldValues(options, r.program.intern(name)).at(-1);
}

export function isLiteral(r: Resolution, node: number | undefined, text: string): boolean {
  return node !== undefined && r.constants.text(node) === text;
}
