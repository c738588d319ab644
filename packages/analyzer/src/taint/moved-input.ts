import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Edge } from '../resolve/edges.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import type { HeapSteps } from './heap-steps.js';
import { nextCalls } from './next-calls.js';
import { Bit, isAlive } from './bits.js';

const MAX_FIELDS = 4;
/** Hono's `c.var.name` is what `c.set('name', …)` has put there. */
const SAME_OBJECT = 'var';

/** Whether a framework hands this value to each part of a chain in turn. */
export function isExchange({ pointsTo, api }: Resolution, node: number): boolean {
  return pointsTo
    .tokens(node)
    .some((token) => token < 0 && api.node(token).marks.includes('exchange'));
}

/** What middleware has left on a request, a response or a context, by the field that it starts at. */
export class ExchangeWrites {
  private known: MultiMap<number, Edge> | undefined;
  private listed: MultiMap<number, number> | undefined;

  constructor(private readonly r: Resolution) {}

  isExchange(node: number): boolean {
    return isExchange(this.r, node);
  }

  /** The `toSteps` of each lead all the way from the exchange. */
  at(step: number): readonly Edge[] {
    return (this.known ??= this.collect()).get(step);
  }

  /** Those of `writers` that a call lists ahead of `reader`; none unless each call of its routes does. */
  listedBefore(reader: number, writers: readonly number[]): number[] {
    const { program, pointsTo, library } = this.r;
    if (!this.listed) {
      this.listed = new MultiMap();
      for (const [value, site] of [...library.handed.values()].flatMap((values) => [...values]))
        for (const token of pointsTo.tokens(value)) this.listed.add(token, site);
    }
    const found = this.listed.get(reader).map((site) => {
      const stages = program.arguments(site);
      const at = stages.findLastIndex((stage) => pointsTo.has(stage, reader));
      const earlier = stages.slice(0, Math.max(0, at));
      return writers.filter((writer) => earlier.some((stage) => pointsTo.has(stage, writer)));
    });
    return found.some((some) => some.length === 0) ? [] : found.flat();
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
    const isField = program.op(node) === Op.Member && !program.isAtTop(node);
    const enters = isNamed || (isField && !this.writes.isExchange(program.operand(node, 0)));
    if (!enters && !library.entries.has(node)) return;
    const readers = entrances.reaching(node);
    // On a route that is not mapped, the call that adds it may still show which stage sets the field.
    const owners = readers.size > 0 ? [] : edges.map(({ site }) => program.owner(site));
    const listed = owners.length > 1 ? this.writes.listedBefore(program.owner(node), owners) : [];
    for (const edge of edges) {
      if (program.owner(edge.site) === program.owner(node)) continue;
      const writers = entrances.reaching(edge.site);
      const isKnown = readers.size > 0 && writers.size > 0;
      const isEarlier = (route: Entrance): boolean =>
        writers.has(route) && !this.runsLater(route, program.owner(edge.site), program.owner(node));
      if (isKnown && ![...readers].some(isEarlier)) continue;
      const next = this.heap.crossings.across(edge, { ...fact, path });
      if (!next) continue;
      // A typed request has no fields of the program's own, so a write only changes it for one use.
      const isRewritten = this.r.language.isTyped && !edge.flow;
      if (isRewritten || (listed.length > 0 && !listed.includes(program.owner(edge.site))))
        next.doubt ??= { reason: 'shared-state', site: edge.site };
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

  /** Whether `writer` is a later stage of the route than `reader`, which is done by then. */
  private runsLater({ chain, handler }: Entrance, writer: number, reader: number): boolean {
    const { program, uses } = this.r;
    const stages = [...chain.map(({ functions }) => functions), [handler]];
    const read = stages.findLastIndex((functions) => functions.includes(reader));
    if (read < 0 || stages.findIndex((functions) => functions.includes(writer)) <= read)
      return false;
    // A middleware may use the request again after `await next()`, or in a listener.
    const calls = nextCalls(this.r, reader);
    const given = program.arguments(reader).slice(0, -1);
    const isLate = (use: number): boolean =>
      program.owner(use) !== reader ||
      calls.some((call) => use > call && program.isUnder(use, program.guard(call)));
    const reads = given.flatMap((parameter) => uses.of(parameter)).filter((use) => use !== reader);
    return calls.length > 0 && !reads.some(isLate);
  }
}
