import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import { namesPassword, nameOf } from './names.js';

const MAX_NODES = 100;
/** Calls whose result still shows what they were given. */
const KEEPS_TEXT =
  /^(?:encode|decode|str|bytes|String|toString|from|strip|trim|lower|upper|format|join|split|dumps|stringify|force_bytes|dict)$/;

/** A value, and all that shows in it: the parts of a text and the contents of a literal. */
export function ingredientsOf({ program, edges }: Resolution, value: number): number[] {
  const seen = new Set([value]);
  for (const node of seen) {
    if (seen.size > MAX_NODES) break;
    const op = program.op(node);
    let next = program.choices(node) ?? [];
    if (op === Op.Concat || op === Op.Array || op === Op.Spread) next = program.operands(node);
    else if (op === Op.Object) next = edges.fieldsOf(node).map(({ from }) => from);
    else if (op === Op.Call && KEEPS_TEXT.test(program.spelling(node)))
      next = program.operands(node, 1);
    for (const at of next) if (at !== NONE) seen.add(at);
  }
  return [...seen];
}

export function passwordIn(r: Resolution, value: number): number | undefined {
  return ingredientsOf(r, value).find((node) => namesPassword(nameOf(r.program, node)));
}
