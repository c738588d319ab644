import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';

/**
 * Keeps apart the callers of a helper that picks a function from what it is given, such as
 * `(hook) => hook.handler ?? hook`. Resolution gives each of them the functions of all.
 */
export class PickedCallees {
  constructor(private readonly r: Resolution) {}

  mayHappen({ site, fn, kind }: Invocation): boolean {
    const { program } = this.r;
    const callee = program.origin(program.operand(site, 0));
    if (kind !== 'direct' || program.op(callee) !== Op.Call) return true;
    return this.resultsOf(callee)?.has(fn) ?? true;
  }

  /** Nothing, unless the call only gives back its arguments and their fields. */
  private readonly resultsOf = memoized((site: number): Set<number> | undefined => {
    const { program, calls, pointsTo, heap, edges } = this.r;
    const helpers = calls.targets.get(site);
    if (helpers.length === 0 || edges.into.has(site)) return undefined;
    const slots: number[] = [];
    for (const { fn } of helpers) {
      for (const value of program.returns(fn).flatMap((result) => program.candidates(result))) {
        const isField = program.op(value) === Op.Member;
        const parameter = isField ? program.origin(program.operand(value, 0)) : value;
        if (!program.isParameterOf(parameter, fn)) return undefined;
        const [given] = calls.inputsOf(site, parameter);
        const tokens = pointsTo.tokens(given?.node ?? NONE);
        if (!given || given.steps.length > 0 || tokens.length === 0) return undefined;
        slots.push(given.node);
        for (const token of isField ? tokens : [])
          for (const [step, slot] of heap.fieldsOf(token, new Set()))
            if (step === program.name(value)) slots.push(slot);
      }
    }
    if (slots.some((slot) => pointsTo.isSaturated(slot))) return undefined;
    return new Set(slots.flatMap((slot) => pointsTo.tokens(slot)));
  });
}
