import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from './resolution.js';

/** Where a library with no model makes a function of one function, a call of that runs the one inside. */
export function callWrapped(r: Resolution): void {
  const { program, pointsTo, heap, calls, constants, api } = r;
  for (const site of program.nodes(Op.Call)) {
    const callee = program.operand(site, 0);
    if (!pointsTo.has(callee, api.opaque.token) || calls.targets.has(site)) continue;
    const made = constants.definition(callee);
    if (program.op(made) !== Op.Call || calls.targets.has(made) || r.described.has(made)) continue;
    const [fn, other] = program
      .arguments(made)
      .map((value) => constants.definition(value))
      .filter((value) => heap.isFunction(value));
    // With no arguments, it may as well end a subscription.
    if (fn !== undefined && other === undefined && program.arguments(site).length > 0)
      calls.invoke({ site, fn, kind: 'direct' });
  }
}
