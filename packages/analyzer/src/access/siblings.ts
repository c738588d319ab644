import { NONE } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import { MultiMap } from '../program/multi-map.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operations } from '../stores/operations.js';
import type { Parses } from '../validation/parses.js';
import { Areas } from './areas.js';
import { Code } from './code.js';
import { Conducts, type Conduct } from './conduct.js';
import type { Lapse } from './lapses.js';
import type { Touch } from './touches.js';

export const Rank = { Anyone: 0, Member: 1, Entitled: 2, Administrator: 3 } as const;

/** One touch of one route. */
export interface Deed {
  conduct: Conduct;
  touch: Touch;
}

/** The conduct of every entry point, and which of them deal with the same records. */
export class Siblings {
  readonly all: readonly Conduct[];

  /** By node: the checks that cannot refuse, each with the routes that make it. */
  readonly lapses: Map<number, { lapse: Lapse; entrances: Entrance[] }> = new Map();

  private readonly areas: Areas<Conduct>;
  private readonly byEntrance: Map<Entrance, Conduct>;
  /** By a store's id: the touches of the store, and those that name one of its records. */
  private readonly byKind: MultiMap<string, Deed> = new MultiMap();
  private readonly byFile: MultiMap<number, Conduct> = new MultiMap();

  constructor(
    private readonly r: Resolution,
    operations: Operations,
    parses: Parses,
  ) {
    const entrances = r.entrances.all.filter(({ kind }) => kind !== 'job' && kind !== 'tool');
    const conducts =
      entrances.length > 0 ? new Conducts(new Code(r, operations, parses)) : undefined;
    this.all = entrances.flatMap((one) => conducts?.of(one) ?? []);
    this.areas = new Areas(this.all);
    this.byEntrance = new Map(this.all.map((one) => [one.entrance, one]));
    for (const conduct of this.all) {
      this.byFile.add(this.fileOf(conduct), conduct);
      for (const lapse of conduct.lapses) {
        const known = this.lapses.get(lapse.node) ?? { lapse, entrances: [] };
        this.lapses.set(lapse.node, known);
        if (known.entrances.at(-1) !== conduct.entrance) known.entrances.push(conduct.entrance);
      }
      for (const touch of conduct.touches) {
        const named = [...touch.keys, ...touch.data].flatMap(({ names }) => names ?? []);
        for (const kind of new Set([touch.operation.id, ...named]))
          this.byKind.add(kind, { conduct, touch });
      }
    }
  }

  of(entrance: Entrance): Conduct | undefined {
    return this.byEntrance.get(entrance);
  }

  /** What the other handlers do with a kind of record. */
  deeds(kind: string, own: Conduct): Deed[] {
    return this.byKind.get(kind).filter(({ conduct }) => this.areApart(conduct, own));
  }

  /** The other handlers in its file. */
  neighbours(own: Conduct): Conduct[] {
    return this.byFile.get(this.fileOf(own)).filter((one) => this.areApart(one, own));
  }

  /** The other handlers under the longest start of its path at which enough of them pass `counts`. */
  area(own: Conduct, fewest: number, counts: (one: Conduct) => boolean): Conduct[] {
    for (const group of this.areas.around(own)) {
      const others = group.filter((one) => this.areApart(one, own) && counts(one));
      const found = byHandler(others.map((conduct) => ({ conduct })));
      if (found.length >= fewest) return found.map(({ conduct }) => conduct);
    }
    return [];
  }

  /** How much a caller needs. One that may be public counts as a member's. */
  rankOf({ entrance: { access, check }, rights, tied }: Conduct): number {
    if (access === 'public') return Rank.Anyone;
    if (access !== 'role' && rights.length === 0) return Rank.Member;
    const { program } = this.r;
    const isHigh = (name: string): boolean => Words.highRight.test(name);
    const names = [
      ...rights.map(({ name }) => name),
      program.text(program.owner(check?.node ?? NONE)),
    ];
    return tied.length === 0 && names.some(isHigh) ? Rank.Administrator : Rank.Entitled;
  }

  private areApart({ entrance: a }: Conduct, { entrance: b }: Conduct): boolean {
    return a.handler !== b.handler || (a.method !== b.method && a.helpers.length > 0);
  }

  private fileOf({ entrance }: Conduct): number {
    return this.r.program.moduleOf(Math.max(entrance.start, 0)).base;
  }
}

/** Whether a route has a gate that these do not, which may be its own way to make their check. */
export function hasOwnGate({ gates }: Conduct, others: readonly { conduct: Conduct }[]): boolean {
  return gates.some((name) => others.every(({ conduct }) => !conduct.gates.includes(name)));
}

/** Whether it only reads, by its method or else by what it is seen to do. */
export function reads({ entrance: { method, kind, path }, main }: Conduct): boolean {
  if (method !== undefined && method !== 'ALL') return method === 'GET' || method === 'HEAD';
  return main
    ? !main.changes
    : kind === 'http' ||
        path.text.startsWith('Query.') ||
        /\.(?:get|list|find)\w*$|s$/.test(path.text);
}

/** One of each handler. */
export function byHandler<T extends { conduct: Conduct }>(deeds: readonly T[]): T[] {
  const firsts = new Map<string, T>();
  for (const deed of deeds) {
    const { handler, helpers, method } = deed.conduct.entrance;
    const key = `${handler} ${helpers.length > 0 ? method : ''}`;
    if (!firsts.has(key)) firsts.set(key, deed);
  }
  return [...firsts.values()];
}
