import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_DEPTH = 3;

/**
 * A shared `run(command)` that only hands its parameter to a sink is doing its job; each caller that
 * builds the text is a bug of its own. Gives the arguments of those callers, or else nothing.
 */
export function callersOfWrapper(r: Resolution, sink: Sink, depth: number = 0): Sink[] {
  const { program, calls } = r;
  const parameter = program.origin(sink.node);
  if (sink.steps.length > 0 || program.op(parameter) !== Op.Parameter || depth >= MAX_DEPTH) {
    return [];
  }
  const callers = calls.callers.get(program.owner(parameter));
  // A function that is picked by a computed name is an entry point, not a helper.
  if (callers.some(({ kind }) => kind === 'selected')) return [];
  const sinks = callers
    .filter(({ kind }) => kind === 'direct')
    .flatMap(({ site }) => {
      const { node = NONE, steps = [] } = calls.inputsOf(site, parameter)[0] ?? {};
      if (node === NONE) return [];
      const passed = { ...sink, site, node, steps };
      const further = callersOfWrapper(r, passed, depth + 1);
      return further.length > 0 ? further : [passed];
    });
  return sinks.length > 1 ? sinks : [];
}
