import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { STATEMENT } from './receivers.js';

const MAX_WRAPPERS = 3;
const MAX_CALLERS = 8;

/** A list or a map, as a library makes it or as it is declared. */
function isContainer({ program, types, edges }: Resolution, node: number): boolean {
  if (program.isCall(node)) return edges.into.get(node).some(({ flow }) => flow?.list);
  const holders = program.op(node) === Op.Member ? types.typesOf(program.operand(node, 0)) : [];
  const fields = holders.map((type) => program.operand(types.field(type, program.name(node)), 1));
  return [node, ...fields].some((at) => program.flag(at) === Flag.Container);
}

/** A struct, a map, a list or a value of a named type, none of which a library takes for a text. */
function isComposite(r: Resolution, node: number, depth: number): boolean {
  const { program, pointsTo, calls } = r;
  const isMade = (at: number): boolean =>
    program.op(at) === Op.Array || (program.op(at) === Op.Object && program.flag(at) !== Flag.Cell);
  const values = program
    .candidates(node)
    .filter((at) => program.op(at) !== Op.Literal && (isMade(at) || program.op(at) !== Op.Object));
  return values.every((at) => {
    if (isContainer(r, at)) return true;
    if (program.op(at) !== Op.Parameter) return pointsTo.tokens(at).some(isMade);
    if (program.isAnnotated(at)) return true;
    const callers = depth < MAX_WRAPPERS ? calls.callers.get(program.owner(at)) : [];
    return (
      callers.length > 0 &&
      callers.length <= MAX_CALLERS &&
      callers.every(({ site }) => isComposite(r, calls.argumentFor(site, at), depth + 1))
    );
  });
}

/** A `condition` is SQL only where it is a text, and what follows a `statement` is bound to it. */
export function takesText(r: Resolution, { site, node, row, steps }: Sink): boolean {
  const first = r.program.argument(site, 0);
  if (row.variety === 'statement' && r.language.isTyped && node !== first)
    return !STATEMENT.test(r.constants.template(first));
  return row.variety !== 'condition' || steps.length > 0 || !isComposite(r, node, 0);
}
