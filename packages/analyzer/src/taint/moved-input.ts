import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import type { HeapSteps } from './heap-steps.js';
import { nextCalls } from './next-calls.js';
import { Bit, isAlive } from './policy.js';

const MAX_FIELDS = 4;
/** Hono's `c.var.name` is what `c.set('name', …)` has put there. */
const SAME_OBJECT = 'var';

/** What middleware has left on a request, a response or a context, by the field that it starts at. */
export class ExchangeWrites {
  private known: MultiMap<number, Edge> | undefined;

  constructor(private readonly r: Resolution) {}

  /** Whether a framework hands this value to each part of a chain in turn. */
  isExchange(node: number): boolean {
    const { pointsTo, api } = this.r;
    return pointsTo
      .tokens(node)
      .some((token) => token < 0 && api.node(token).marks.includes('exchange'));
  }

  /** The `toSteps` of each lead all the way from the exchange. */
  at(step: number): readonly Edge[] {
    return (this.known ??= this.collect()).get(step);
  }

  private collect(): MultiMap<number, Edge> {
    const { program, edges } = this.r;
    const writes = new MultiMap<number, Edge>();
    for (const edge of edges.all) {
      let found: Edge | undefined;
      let toSteps = edge.toSteps;
      for (
        let to = program.origin(edge.to);
        toSteps.length <= MAX_FIELDS;
        to = program.origin(program.operand(to, 0))
      ) {
        if (this.isExchange(to)) found = { ...edge, to, toSteps };
        if (program.op(to) !== Op.Member) break;
        toSteps = [program.name(to), ...toSteps];
      }
      const [first = NONE] = found?.toSteps ?? [];
      if (found && first >= 0) writes.add(first, found);
    }
    // A procedure's middleware hands on `next({ ctx })`.
    const ctx = program.intern('ctx');
    for (const site of program.nodes(Op.Call)) {
      const from = program.argument(site, 0);
      if (program.spelling(site) === 'next' && from !== NONE)
        writes.add(ctx, { site, from, fromSteps: [ctx], to: site, toSteps: [ctx] });
    }
    return writes;
  }
}

/** Steps back from a field of the request to the middleware of the same chain that has set it. */
export class MovedInput {
  constructor(
    private readonly r: Resolution,
    private readonly writes: ExchangeWrites,
    private readonly heap: HeapSteps,
    private readonly filters: Filters,
  ) {}

  step(fact: Fact, walk: Walk): void {
    const { program, library, entrances } = this.r;
    const { node } = fact;
    const path = program.string(fact.path.head) === SAME_OBJECT ? fact.path.tail : fact.path;
    const edges = path.head >= 0 ? this.writes.at(path.head) : [];
    if (edges.length === 0 || !this.writes.isExchange(node)) return;
    // Elsewhere it is followed back to where it enters. Flask's `g` enters wherever it is named.
    const isNamed =
      program.op(node) === Op.Read &&
      program.op(program.origin(node)) === Op.Member &&
      program.owner(program.origin(node)) !== program.owner(node);
    if (
      !library.entries.has(node) &&
      !isNamed &&
      !(
        program.op(node) === Op.Member &&
        !this.writes.isExchange(program.operand(node, 0)) &&
        program.owner(program.owner(node)) !== NONE
      )
    )
      return;
    const readers = entrances.reaching(node);
    for (const edge of edges) {
      if (program.owner(edge.site) === program.owner(node)) continue;
      const writers = entrances.reaching(edge.site);
      const isKnown = readers.size > 0 && writers.size > 0;
      if (isKnown && ![...readers].some((one) => writers.has(one))) continue;
      const next = this.heap.crossings.across(edge, { ...fact, path });
      if (!next) continue;
      // A middleware may store a value first, and check it before it lets the chain go on.
      const exits = nextCalls(this.r, program.owner(edge.site)).filter((at) => at > edge.site);
      next.state = this.filters.atAny(exits, next);
      if (next.state & Bit.Unvetted) walk.go(isKnown ? next : { ...next, inferred: true });
      else if (isAlive(next.state))
        walk.go({
          ...next,
          state: next.state | Bit.Unvetted,
          doubt: { reason: 'unread-check', site: next.node },
        });
    }
  }
}
