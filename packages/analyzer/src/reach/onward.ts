import { Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';

const UNUSED: readonly Op[] = [Op.Function, Op.Guard, Op.Throw];

/** Where a value goes next, whatever it holds. */
export class Onward {
  constructor(private readonly r: Resolution) {}

  /** The flows that the models give a call which takes the value. */
  flowsFrom(value: number): readonly Edge[] {
    return this.flows().get(value);
  }

  /** Pairs of a name for the value and a node that uses it, through variables with no other value. */
  readonly usesOf = memoized((value: number): readonly number[] => {
    const { program, uses } = this.r;
    const pairs: number[] = [];
    const names = [value];
    for (const node of names) {
      for (const user of new Set(uses.of(node))) {
        if (user !== value && program.origin(user) === value) names.push(user);
        else if (!UNUSED.includes(program.op(user))) pairs.push(node, user);
      }
    }
    return pairs;
  });

  private readonly flows = memoized((): MultiMap<number, Edge> => {
    const flows = new MultiMap<number, Edge>();
    const { program, edges, pointsTo, heap } = this.r;
    const add = (edge: Edge): void => {
      if (!program.isCall(edge.site) || (edge.byName && this.r.isOutranked(edge.site))) return;
      const from = program.origin(edge.from);
      flows.add(from, edge);
      if (edge.fromSteps[0] !== Step.Result) return;
      for (const fn of pointsTo.tokens(edge.from))
        if (fn !== from && heap.isFunction(fn)) flows.add(fn, edge);
    };
    edges.all.forEach(add);
    for (const [, into] of edges.into.entries()) into.forEach(add);
    return flows;
  });
}
