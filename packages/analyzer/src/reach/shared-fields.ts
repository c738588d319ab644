import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import type { ExchangeWrites } from '../taint/moved-input.js';

interface Read {
  node: number;
  /** Middleware has left the value on the request that this code handles. */
  isMoved: boolean;
}

/** Finds the reads of a field whose holder no call passes on: a request, or a long-lived object. */
export class SharedFields {
  private readonly known: Map<string, Read[]> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly exchanges: ExchangeWrites,
  ) {}

  /** Whether other code than the writer at `site` and its callers can see the holder. */
  isShared(holder: number, site: number): boolean {
    const { program, places } = this.r;
    if (this.exchanges.isExchange(holder)) return true;
    const root = places.root(places.of(holder));
    const isTop = (node: number): boolean => program.owner(program.owner(node)) === NONE;
    return root === NONE || (isTop(root) && !isTop(site));
  }

  readsOf(holder: number, field: number, site: number): readonly Read[] {
    const { program, places } = this.r;
    if (field < 0) return [];
    const key = `${places.of(holder)} ${field} ${program.owner(site)}`;
    return remember(this.known, key, () => this.find(holder, field, site));
  }

  private find(holder: number, field: number, site: number): Read[] {
    const { pointsTo, places, entrances, heap } = this.r;
    const named = this.byName().get(field);
    if (!this.exchanges.isExchange(holder)) {
      const objects = pointsTo
        .tokens(holder)
        .flatMap((token) => (token < 0 ? [] : heap.family(token)));
      const isSame = (base: number): boolean =>
        places.of(base) === places.of(holder) ||
        pointsTo.tokens(base).some((token) => objects.includes(token));
      return named
        .filter((node) => isSame(this.baseOf(node)))
        .map((node) => ({ node, isMoved: false }));
    }
    const writers = entrances.reaching(site);
    const isOnChain = (node: number): boolean => {
      const readers = entrances.reaching(node);
      if (readers.size === 0 || writers.size === 0) return true;
      for (const one of readers) if (writers.has(one)) return true;
      return false;
    };
    return named
      .filter((node) => this.isPart(this.baseOf(node)) && isOnChain(node))
      .map((node) => ({ node, isMoved: true }));
  }

  /** Hono's `c.var` has the fields that are set on `c`. */
  private isPart(base: number): boolean {
    const { program } = this.r;
    const holder = program.text(base) === 'var' ? program.operand(program.origin(base), 0) : base;
    return this.exchanges.isExchange(holder);
  }

  private baseOf(read: number): number {
    const { program } = this.r;
    return program.operand(read, program.isCall(read) ? 1 : 0);
  }

  private readonly byName = memoized((): MultiMap<number, number> => {
    const { program } = this.r;
    const reads = new MultiMap<number, number>();
    for (const node of program.nodes(Op.Member)) reads.add(program.name(node), node);
    for (const node of program.nodes(Op.Call)) {
      const key = program.argument(node, 0);
      if (program.op(key) === Op.String && program.spelling(node) === 'get')
        reads.add(program.name(key), node);
    }
    return reads;
  });
}
