import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';

export function imports({ program }: Resolution, packages: RegExp): boolean {
  return program.nodes(Op.Import).some((node) => packages.test(program.text(node)));
}

/** What the application's `app.set(name, value)` calls give for a setting. */
export function appSettings(
  { program, constants }: Resolution,
  name: string,
): (string | undefined)[] {
  return program
    .nodes(Op.Call)
    .filter((call) => program.text(program.argument(call, 0)) === name && program.arity(call) > 3)
    .map((call) => constants.text(program.argument(call, 1)));
}

/** A named argument of a call, or a field of the options that it ends on. */
export function optionOf(r: Resolution, call: number, name: string): number | undefined {
  const options = r.program.operands(call, 2).at(-1);
  if (options === undefined) return undefined;
  return r.constants.field(options, name).at(-1);
}

export function isLiteral(r: Resolution, node: number | undefined, text: string): boolean {
  return node !== undefined && r.constants.text(node) === text;
}
