import { NONE } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import { MultiMap } from '../program/multi-map.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operations } from '../stores/operations.js';
import type { Parses } from '../validation/parses.js';
import { Areas } from './areas.js';
import { Code } from './code.js';
import { conductOf, type Conduct } from './conduct.js';
import type { Lapse } from './lapses.js';
import { Stages } from './stages.js';
import type { Touch } from './touches.js';

export const Rank = { Anyone: 0, Member: 1, Entitled: 2, Administrator: 3 } as const;

/** One touch of one route. */
export interface Deed {
  conduct: Conduct;
  touch: Touch;
}

/** A class that answers stands for a handler of each method. */
const handlerOf = ({ entrance: { handler, helpers, method } }: Conduct): string =>
  helpers.length > 0 ? `${handler} ${method}` : `${handler}`;

export function deedsOf(conduct: Conduct): Deed[] {
  return conduct.touches.map((touch) => ({ conduct, touch }));
}

/** The first of each handler. */
export function byHandler<T extends { conduct: Conduct }>(deeds: readonly T[]): T[] {
  const firsts = new Map<string, T>();
  for (const deed of deeds)
    if (!firsts.has(handlerOf(deed.conduct))) firsts.set(handlerOf(deed.conduct), deed);
  return [...firsts.values()];
}

function areApart({ entrance: a }: Conduct, { entrance: b }: Conduct): boolean {
  return a.handler !== b.handler || (a.method !== b.method && a.helpers.length > 0);
}

/**
 * The gates that were seen to refuse nobody, though the routes behind them test who calls. A setting
 * may choose such a gate, and its default may be the one for development.
 */
function unreadGates(conducts: readonly Conduct[]): Set<string> {
  const byGate = new MultiMap<string, Conduct>();
  for (const conduct of conducts) for (const name of conduct.gates) byGate.add(name, conduct);
  const isUnread = (all: readonly Conduct[]): boolean =>
    all.every(({ entrance }) => entrance.access === 'public') &&
    all.filter(({ tied, testsCaller }) => tied.length > 0 && testsCaller).length > 1;
  return new Set([...byGate.entries()].flatMap(([name, all]) => (isUnread(all) ? name : [])));
}

/** The conduct of every entry point that has a caller, and which of them belong together. */
export class Siblings {
  readonly all: Conduct[] = [];
  /** By node: the checks that cannot refuse, each with the routes that make it. */
  readonly lapses: Map<number, { lapse: Lapse; entrances: Entrance[] }> = new Map();

  private readonly areas: Areas<Conduct>;
  private readonly byEntrance: Map<Entrance, Conduct> = new Map();
  /** By a store's id: the touches of the store, and those that name one of its records. */
  private readonly byKind: MultiMap<string, Deed> = new MultiMap();
  private readonly byFile: MultiMap<number, Conduct> = new MultiMap();

  constructor(private readonly r: Resolution) {
    this.areas = new Areas(r);
  }

  /** Follows a request through each entry point. */
  async learn(
    operations: () => Operations,
    parses: Parses,
    pause: () => Promise<void>,
  ): Promise<void> {
    const entrances = this.r.entrances.all.filter(({ kind }) => kind !== 'job' && kind !== 'tool');
    if (entrances.length === 0) return;
    const [code, stages] = [new Code(this.r, operations(), parses), new Stages(this.r)];
    const conducts: Conduct[] = [];
    for (const entrance of entrances) {
      await pause();
      conducts.push(conductOf(code, stages, entrance));
    }
    const unread = this.r.language.isTyped ? unreadGates(conducts) : new Set<string>();
    for (const conduct of conducts) {
      const { entrance, gates } = conduct;
      const isInDoubt = entrance.access === 'public' && gates.some((name) => unread.has(name));
      const judged = isInDoubt
        ? { ...conduct, entrance: { ...entrance, access: 'unknown' as const } }
        : conduct;
      this.byEntrance.set(entrance, judged);
      this.add(judged);
    }
  }

  of(entrance: Entrance): Conduct | undefined {
    return this.byEntrance.get(entrance);
  }

  /** What the other handlers do with a kind of record, in its own store or by its key in another. */
  naming(kind: string, own: Conduct): Deed[] {
    return this.byKind.get(kind).filter(({ conduct }) => areApart(conduct, own));
  }

  /** What they do to a store. */
  using(store: string, own: Conduct): Deed[] {
    return this.naming(store, own).filter(({ touch }) => touch.operation.id === store);
  }

  /** The other handlers in its file. */
  neighbours(own: Conduct): Conduct[] {
    return this.byFile.get(this.fileOf(own)).filter((one) => areApart(one, own));
  }

  /** The other handlers under the longest start of its path at which enough of them pass `counts`. */
  area(own: Conduct, fewest: number, counts: (one: Conduct) => boolean): Conduct[] {
    for (const group of this.areas.around(own)) {
      const others = group.filter((one) => areApart(one, own) && counts(one));
      const found = byHandler(others.map((conduct) => ({ conduct })));
      if (found.length >= fewest) return found.map(({ conduct }) => conduct);
    }
    return [];
  }

  /** The other handlers of the record below whose path it stands: `/notes/{id}` for `/notes/{id}/pin`. */
  above(own: Conduct): Conduct[] {
    return this.areas.above(own).filter((one) => areApart(one, own));
  }

  /** How much a caller needs. A route whose access is unknown counts as a member's. */
  rankOf({ entrance: { access, check }, rights, tied }: Conduct): number {
    if (access === 'public') return Rank.Anyone;
    if (access !== 'role' && rights.length === 0) return Rank.Member;
    const { program } = this.r;
    const names = [
      ...rights.map(({ name }) => name),
      program.text(program.owner(check?.node ?? NONE)),
    ];
    const isHigh = tied.length === 0 && names.some((name) => Words.highRight.test(name));
    return isHigh ? Rank.Administrator : Rank.Entitled;
  }

  private add(conduct: Conduct): void {
    const { entrance, lapses, touches } = conduct;
    this.all.push(conduct);
    this.areas.add(conduct);
    this.byFile.add(this.fileOf(conduct), conduct);
    for (const lapse of lapses) {
      const known = remember(this.lapses, lapse.node, () => ({ lapse, entrances: [] }));
      if (known.entrances.at(-1) !== entrance) known.entrances.push(entrance);
    }
    for (const touch of touches) {
      const named = [...touch.keys, ...touch.data].flatMap(({ names }) => names ?? []);
      for (const kind of new Set([touch.operation.id, ...named]))
        this.byKind.add(kind, { conduct, touch });
    }
  }

  private fileOf({ entrance }: Conduct): number {
    return this.r.program.moduleOf(Math.max(entrance.start, 0)).base;
  }
}
