import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';

/** The part `steps` of an argument becomes a parameter, or the element `into` of a rest parameter. */
interface Binding {
  parameter: number;
  steps: readonly number[];
  into?: number;
}

const MAX_POSITION = 9;

/** Which parameters each argument of a call is given to. */
export class Bindings {
  constructor(private readonly r: Resolution) {}

  of(call: Invocation, argument: number): readonly Binding[] {
    const { program } = this.r;
    const value = program.op(argument) === Op.Spread ? program.operand(argument, 0) : argument;
    return this.find(call).get(value);
  }

  private readonly find = memoized(({ site, fn }: Invocation): MultiMap<number, Binding> => {
    const { program, calls, uses } = this.r;
    const all = new MultiMap<number, Binding>();
    for (const parameter of program.operands(fn, 1)) {
      if (parameter === NONE) continue;
      if (program.op(parameter) !== Op.Rest) {
        for (const { node, steps } of calls.inputsOf(site, parameter))
          all.add(node, { parameter, steps });
      } else if (uses.of(parameter).length > 1) {
        calls.inputsFrom(site, calls.position(parameter)).forEach(({ node, steps }, at) => {
          const isPlaced = steps.length === 0 && at <= MAX_POSITION;
          all.add(node, {
            parameter,
            steps,
            into: isPlaced ? program.intern(`${at}`) : Step.Element,
          });
        });
      }
    }
    return all;
  });
}
