import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { PackageInfo } from '../resolve/conventions.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operation, Operations } from '../stores/operations.js';
import type { ExchangeWrites } from '../taint/moved-input.js';
import { isOfOutgoingRequest } from '../taint/outgoing-requests.js';
import type { Parses } from '../validation/parses.js';
import { BlindCalls } from './blind-calls.js';
import { Callees, MAX_CALLEES } from './callees.js';
import type { BlindSpot } from './causes.js';
import { follow, isInput, type Holding } from './holdings.js';
import { bringsInput, findStarts, type NamedInput, type Start } from './inputs.js';
import { SelectorsOfValues } from './selectors-of-values.js';
import { SharedFields } from './shared-fields.js';
import { Spread } from './spread.js';
import { unfilledFields, untypedRequest } from './unknown-requests.js';
import { looseRoutes, unknownServers } from './unknown-servers.js';
import { unmappedServers } from './unmapped-routes.js';

/** What one entry point takes and reaches, in terms of nodes. The nearest come first. */
export interface Reached {
  inputs: NamedInput[];
  operations: Operation[];
  sinks: { sink: Sink; reachedByInput: boolean }[];
  blindSpots: BlindSpot[];
  input: EntryPoint['input'];
}

/** Input in an entry point's own functions. It has no `input` where it is not sure to be its own. */
interface First {
  holding: Holding;
  input: NamedInput | undefined;
}

/** Follows input forwards, to say what each entry point reaches and where input is lost. */
export class Reach {
  readonly spread: Spread;
  readonly operations: Operations;
  readonly blindSpots: BlindSpot[] = [];

  private readonly callees: Callees;
  private readonly selectors: SelectorsOfValues;
  /** These are by function. */
  private readonly startsIn: MultiMap<number, Start> = new MultiMap();
  private readonly operationsIn: MultiMap<number, Operation> = new MultiMap();
  private readonly sinksIn: MultiMap<number, Sink> = new MultiMap();
  /** The blind spots that hide input from the start, and so need none to be brought to them. */
  private readonly spotsIn: MultiMap<number, BlindSpot> = new MultiMap();
  private readonly spotsAt: MultiMap<Holding, BlindSpot> = new MultiMap();
  private readonly sinksAt: MultiMap<Holding, Sink> = new MultiMap();
  private readonly sinksOn: MultiMap<number, Sink> = new MultiMap();
  private readonly untyped: Map<number, BlindSpot | undefined> = new Map();
  /** These are by the id of a holding. It is notable when it has a blind spot or a sink. */
  private readonly notable: Uint8Array;
  private readonly owners: Int32Array;
  private readonly visits: Int32Array;
  private losing: Uint8Array | undefined;
  private walks: number = 0;

  constructor(
    private readonly r: Resolution,
    known: {
      parses: Parses;
      exchanges: ExchangeWrites;
      operations: Operations;
      packages: readonly PackageInfo[];
    },
    sinks: readonly Sink[],
  ) {
    const { program, entrances } = r;
    const starts = findStarts(r, known.parses);
    this.spread = new Spread(r, known.parses, new SharedFields(r, known.exchanges), starts);
    this.visits = new Int32Array(this.spread.all.length);
    this.owners = Int32Array.from(this.spread.all, ({ node }) => program.owner(node));
    this.operations = known.operations;
    this.callees = new Callees(r);
    this.selectors = new SelectorsOfValues(r);
    for (const start of starts) this.startsIn.add(program.owner(start.node), start);
    for (const one of this.operations.all) this.operationsIn.add(program.owner(one.site), one);
    for (const sink of sinks) {
      this.sinksIn.add(program.owner(sink.node), sink);
      this.sinksOn.add(program.origin(sink.node), sink);
    }
    for (const holding of this.spread.all) {
      for (const sink of this.sinksOn.get(holding.node)) {
        const path = follow(holding.path, sink.steps);
        if (path && !path.isCut && (isInput(path) || path.head === Step.Element))
          this.sinksAt.add(holding, sink);
      }
    }
    const blind = new BlindCalls(r, known.parses, this.selectors);
    this.findBlindCalls(blind);
    for (const spot of unfilledFields(r, this.selectors, known.exchanges))
      if (!blind.isExcused(spot.node)) this.addHidden(spot);
    for (const entrance of entrances.all) {
      if (this.untyped.has(entrance.handler)) continue;
      const spot = untypedRequest(r, this.selectors, entrance);
      this.untyped.set(entrance.handler, spot);
      if (spot) this.blindSpots.push(spot);
    }
    const unmapped = r.language.isTyped
      ? unmappedServers(r, this.selectors)
      : unknownServers(r, this.selectors, known.packages);
    this.blindSpots.push(...unmapped, ...looseRoutes(r));
    this.notable = new Uint8Array(this.spread.all.length);
    for (const [{ id }] of [...this.spotsAt.entries(), ...this.sinksAt.entries()])
      this.notable[id] = 1;
  }

  /** A rule has traced its input to the values `proven`, however far away they are. */
  of(entrance: Entrance, proven: readonly number[]): Reached {
    const { program } = this.r;
    const { handler, path } = entrance;
    const functions = this.callees.of(entrance);
    const within = <T>(all: MultiMap<number, T>): T[] => {
      const found: T[] = [];
      for (const fn of functions) if (all.has(fn)) found.push(...all.get(fn));
      return found;
    };
    const brought = this.firstOf(entrance, functions);
    const first = brought.map(({ holding }) => holding);
    const inputs: NamedInput[] = [
      ...path.placeholders.map(({ name }) => ({ channel: 'params' as const, name })),
      ...within(this.startsIn).map(({ input }) => input),
      ...brought.flatMap(({ input }) => input ?? []),
    ];
    const spots = new Set(within(this.spotsIn));
    const fed = new Set(proven.flatMap((node) => this.sinksOn.get(program.origin(node))));
    const { found, beyond } = this.walk(first, functions);
    for (const holding of found) {
      if (holding.reads) inputs.push(...holding.reads);
      if (!this.notable[holding.id]) continue;
      for (const spot of this.spotsAt.get(holding)) spots.add(spot);
      for (const sink of this.sinksAt.get(holding)) fed.add(sink);
    }
    const untyped = this.untyped.get(handler);
    const isView = handler !== NONE && (program.flag(handler) & Flag.Constructor) !== 0;
    const ofView = isView ? this.operations.ofView(entrance) : undefined;
    if (isView && /^P/.test(entrance.method ?? '')) inputs.push({ channel: 'body' });
    let input: Reached['input'] = inputs.length > 0 ? 'followed' : 'none';
    const isCut = functions.size >= MAX_CALLEES;
    const isLostLater = (): boolean => isCut && beyond.some((one) => this.isLostAfter(one));
    if (spots.size > 0 || (this.spread.unfinished && first.length > 0) || isLostLater())
      input = 'partly';
    if (untyped || handler === NONE) input = 'lost';
    return {
      inputs: distinct(
        this.r.language.isTyped && entrance.method === 'GET' ? inputs.map(inQuery) : inputs,
      ),
      operations: [...(ofView ? [ofView] : []), ...within(this.operationsIn)],
      sinks: [...new Set([...fed, ...within(this.sinksIn)])].map((sink) => ({
        sink,
        reachedByInput: fed.has(sink),
      })),
      blindSpots: [...(untyped ? [untyped] : []), ...spots],
      input,
    };
  }

  /** Where input first shows in the functions of an entry point, and what has brought it there. */
  private firstOf(entrance: Entrance, functions: ReadonlySet<number>): First[] {
    const { spread } = this;
    const { entrances } = this.r;
    const first: First[] = [];
    const add = (holding: Holding, from: Holding | undefined): void =>
      void first.push({ holding, input: from?.path.isCut ? undefined : from?.input });
    for (const { entry } of spread.scopes.get(entrance.handler)) add(entry, entry);
    for (const fn of functions) {
      for (const holding of spread.starts.get(fn)) add(holding, holding);
      for (const { holding, from, site } of spread.moved.get(fn)) {
        const writers = entrances.reaching(site);
        if (writers.size > 0 && !writers.has(entrance)) continue;
        add(holding, entrances.reaching(from.input.start).has(entrance) ? from : undefined);
      }
    }
    return first;
  }

  /** The holdings that follow from `first` while one request is handled, and those just past it. */
  private walk(
    first: readonly Holding[],
    functions: ReadonlySet<number>,
  ): { found: Holding[]; beyond: Holding[] } {
    const { visits, owners } = this;
    const visit = ++this.walks;
    const found = [...new Set(first)];
    const beyond: Holding[] = [];
    for (const { id } of first) visits[id] = visit;
    for (const { next } of found) {
      for (const holding of next) {
        if (visits[holding.id] === visit) continue;
        visits[holding.id] = visit;
        (functions.has(owners[holding.id] ?? NONE) ? found : beyond).push(holding);
      }
    }
    return { found, beyond };
  }

  /** Whether a blind spot lies anywhere after a holding. */
  private isLostAfter({ id }: Holding): boolean {
    if (!this.losing) {
      const { all } = this.spread;
      const losing = (this.losing = new Uint8Array(all.length));
      for (const [one] of this.spotsAt.entries()) losing[one.id] = 1;
      // Most steps lead to a later holding, so a few rounds backwards settle it.
      const backwards = all.toReversed();
      for (let hasGrown = true; hasGrown;) {
        hasGrown = false;
        for (const one of backwards) {
          if (losing[one.id] || !one.next.some((next) => losing[next.id])) continue;
          losing[one.id] = 1;
          hasGrown = true;
        }
      }
    }
    return this.losing[id] === 1;
  }

  private addHidden(spot: BlindSpot): void {
    this.blindSpots.push(spot);
    this.spotsIn.add(this.r.program.owner(spot.node), spot);
  }

  private findBlindCalls(blind: BlindCalls): void {
    const { program, pointsTo, api } = this.r;
    const brings = memoized((token: number) => bringsInput(api.node(token)));
    const isRequest = (node: number): boolean =>
      pointsTo.tokens(node).some((token) => token < 0 && brings(token)) &&
      // A framework's context also serves as the one that cancels a call.
      !(this.r.language.isTyped && this.r.isA(node, 'Context')) &&
      !isOfOutgoingRequest(this.r, node);
    for (const site of program.nodes(Op.Call, Op.New)) {
      const given = this.spread.given.get(site);
      let asRequest = false;
      for (let at = 2; at < program.arity(site); at++)
        asRequest ||= isRequest(program.operand(site, at));
      if ((given.length === 0 && !asRequest) || !blind.isBlind(site)) continue;
      const isGiven = (value: number): boolean =>
        given.some(({ node }) => node === program.origin(value));
      const cause = blind.causeOf(site, {
        asRequest,
        asArgument: program.arguments(site).some(isGiven),
        asKeyword: isGiven(program.keywords(site)),
        asReceiver: isGiven(program.operand(site, 1)),
      });
      const spot = { node: site, cause };
      if (asRequest) this.addHidden(spot);
      else this.blindSpots.push(spot);
      for (const holding of given) this.spotsAt.add(holding, spot);
    }
  }
}

/** A binder fills a struct from the query of a request that has no body. */
function inQuery(input: NamedInput): NamedInput {
  return input.channel === 'body' ? { ...input, channel: 'query' } : input;
}

/** Each input once. A channel goes without a name only where none of its names is known. */
function distinct(inputs: readonly NamedInput[]): NamedInput[] {
  const named = new Set(inputs.flatMap(({ channel, name }) => (name ? [channel] : [])));
  const kept = inputs.filter(({ channel, name }) => name !== undefined || !named.has(channel));
  return [...new Map(kept.map((one) => [`${one.channel} ${one.name ?? ''}`, one])).values()];
}
