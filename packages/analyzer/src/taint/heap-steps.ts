import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { Step, isDigit } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Edge, Writes } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { Crossings, replacesWhole } from './crossings.js';
import type { Demand, Demands } from './demands.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import { isSelective, writtenKey } from './keys.js';
import { Lists } from './lists.js';
import { isExchange } from './moved-input.js';
import { isAlive } from './bits.js';
import type { CompiledPolicy } from './compile.js';

/** Past this, a write counts as one on the finished object, which is followed at the factory's call. */
const MAX_HELPERS = 8;

/** Steps back from a part of an object to what was written there. */
export class HeapSteps {
  readonly crossings: Crossings;

  private readonly lists: Lists;

  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    policy: CompiledPolicy,
    private readonly demands: Demands,
  ) {
    this.lists = new Lists(r);
    this.crossings = new Crossings(r, filters, policy, this.lists);
  }

  /** As crossing the edge, but unnamed fields of a long-lived object that other code wrote are in doubt. */
  private written(edge: Edge, fact: Fact): Fact | undefined {
    const { program, places } = this.r;
    const next = this.crossings.across(edge, fact);
    if (!next || this.names(edge, fact) || program.op(edge.site) === Op.Define) return next;
    const holder = places.root(places.of(edge.to));
    const isLongLived = holder === NONE || program.isAtTop(holder);
    const isNear =
      program.isInside(fact.node, program.owner(edge.site)) && !program.isAtTop(edge.site);
    const isMixed =
      program.op(holder) === Op.This &&
      program.origin(edge.to) === holder &&
      edge.toSteps.length > 0;
    const isCache = /^\[\d/.test(edge.flow?.to.steps[0] ?? '');
    if (isNear || !(isLongLived || isMixed || isCache)) return next;
    return { ...next, doubt: { reason: 'shared-state', site: edge.site } };
  }

  /** Whether the write names the very field that `fact` is about. */
  private names(edge: Edge, { path: { head } }: Fact): boolean {
    if (head < 0 || edge.toSteps[0] === head) return head >= 0 || head === Step.Content;
    return this.r.constants.text(writtenKey(this.r, edge)) === this.r.program.string(head);
  }

  /** As `written`, but a write to a value that may be almost anything is in doubt for each `token`. */
  private writtenOn(token: number, edge: Edge, fact: Fact): Fact | undefined {
    const { program, pointsTo, callers, calls } = this.r;
    const next = this.written(edge, fact);
    const holder = program.origin(edge.to);
    if (!next || !pointsTo.isSaturated(holder) || program.op(holder) === Op.This) return next;
    const giving = program.op(holder) === Op.Parameter ? callers.giving(holder, token) : [];
    if (giving.every(({ site }) => pointsTo.isSaturated(calls.argumentFor(site, holder))))
      next.doubt ??= { reason: 'shared-state', site: edge.site };
    return next;
  }

  /** Follows the writes that name the same place. A store on every way here hides older values. */
  atPlace(fact: Fact, walk: Walk): 'overwritten' | 'open' {
    const { program, edges } = this.r;
    const { node, path } = fact;
    const writes = edges.atPlace(node);
    if (!writes) return 'open';
    const latest = writes
      .named(path.head)
      .findLast(
        ({ site }) =>
          site < node &&
          program.op(site) === Op.Store &&
          program.owner(site) === program.owner(node) &&
          program.isUnder(node, program.guard(site)),
      );
    // Flask's `g` is one name for each request's own object, and is followed along the chain.
    const isPerRequest = program.isAtTop(program.origin(node)) && isExchange(this.r, node);
    for (const edge of this.visible(writes, fact)) {
      if (isPerRequest && program.owner(edge.site) !== program.owner(node)) continue;
      if (latest && (edge.site < latest.site || edge.site > node)) continue;
      const next = this.written(edge, fact);
      if (next) this.whereGiven(this.ofKey(edge, fact), next, walk);
    }
    return latest ? 'overwritten' : 'open';
  }

  /** Follows what is written over the whole value: by a call that fills it, or through a pointer. */
  throughPointers(fact: Fact, walk: Walk): void {
    const { program, edges } = this.r;
    const { node } = fact;
    const isWhole = (edge: Edge): boolean => replacesWhole(program, edge);
    if (program.origin(node) !== node) return;
    for (const edge of edges.atPlace(node)?.copies().filter(isWhole) ?? []) {
      const next = this.crossings.across(edge, fact);
      if (next) walk.go(next);
    }
    for (const edge of edges.onToken(node)?.copies().filter(isWhole) ?? [])
      this.follow(edge, node, fact, walk);
  }

  /** Follows the writes to every object that the value may be. */
  onTokens(fact: Fact, walk: Walk, only?: (token: number) => boolean): void {
    if (fact.path.length === 0 || this.r.pointsTo.isSaturated(fact.node)) return;
    const tokens = only ? this.writtenTokens(fact.node, only) : this.allWritten(fact.node);
    for (const token of tokens) this.onToken(token, fact, walk);
  }

  onToken(token: number, fact: Fact, walk: Walk): void {
    const { edges } = this.r;
    // What is put on a request is seen only along its chain.
    const writes =
      token < 0 && this.r.api.node(token).marks.includes('exchange')
        ? undefined
        : edges.onToken(token);
    const visible = writes && this.visible(writes, fact);
    if (!visible?.length) return;
    // What others write on the product of a factory is not the same for all its callers.
    const isProduct = this.productsOf(walk.fn).includes(token);
    // A framework's request is one of Node's too.
    const isInChain = token < 0 && isExchange(this.r, fact.node);
    const isStandIn = this.r.types.isStandIn(token);
    for (const edge of visible) {
      if (this.isConstant(edge) || (isStandIn && this.r.types.isShown(edge.to))) continue;
      if (isInChain && (edge.toSteps[0] ?? NONE) >= 0 && isExchange(this.r, edge.to)) continue;
      if (!isProduct || this.isPartOfMaking(edge, walk.fn)) this.follow(edge, token, fact, walk);
    }
  }

  /** Follows what is written on the object that a call has made, once it has left its factory. */
  afterMaking({ site, fn, kind }: Invocation, fact: Fact, walk: Walk): void {
    const { program, edges, makers, calls } = this.r;
    for (const token of fact.path.length > 0 ? this.productsOf(fn) : []) {
      const writes = edges.onToken(token);
      const isHandedOn =
        fn !== walk.fn &&
        program.owner(site) === walk.fn &&
        this.productsOf(walk.fn).includes(token);
      for (const edge of writes ? this.visible(writes, fact) : []) {
        if (program.isInside(edge.site, fn)) continue;
        if (isHandedOn && !this.isPartOfMaking(edge, walk.fn)) continue;
        if (program.owner(token) !== fn && !makers.mayComeFrom(edge.to, token, site)) continue;
        if (kind !== 'callback' && !makers.mayBeSame(site, edge.to, token)) continue;
        const isOfAny = calls.callers.get(fn).length > 1 && !makers.of(edge.to, token);
        const next = this.writtenOn(token, edge, { ...fact, node: site });
        if (next && isOfAny) next.doubt ??= { reason: 'shared-state', site: edge.site };
        const demand = { holder: program.origin(edge.to), token };
        if (next) this.whereGiven([demand, ...this.ofKey(edge, fact)], next, walk);
      }
    }
  }

  private isConstant({ from }: Edge): boolean {
    const op = this.r.program.op(from);
    return op === Op.String || op === Op.Number || op === Op.Regex;
  }

  /** Whether a write is in a factory, or in a function that the factory hands the object to. */
  private isPartOfMaking({ site, to }: Edge, factory: number): boolean {
    const { program, calls, places } = this.r;
    if (program.isInside(site, factory)) return true;
    const holder = places.root(places.of(to));
    const helpers = new Set(program.op(holder) === Op.Parameter ? [program.owner(holder)] : []);
    for (const helper of helpers) {
      for (const call of calls.callers.get(helper)) {
        if (program.isInside(call.site, factory)) return true;
        const given = program.arguments(call.site).map((value) => program.origin(value));
        const passed = given.find((value) => program.op(value) === Op.Parameter);
        if (passed !== undefined && helpers.size < MAX_HELPERS) helpers.add(program.owner(passed));
      }
    }
    return false;
  }

  /** The objects that a function makes and returns. In typed code, also those that it has others make. */
  private readonly productsOf = memoized((fn: number): readonly number[] => {
    const { program, calls, language } = this.r;
    const makers = new Set([fn]);
    for (const maker of language.isTyped && fn !== NONE ? makers : []) {
      for (const value of program.returns(maker).flatMap((one) => program.candidates(one)))
        for (const call of calls.targets.get(value))
          if (makers.size < MAX_HELPERS) makers.add(call.fn);
    }
    return [...makers].flatMap((maker) => this.madeBy(maker));
  });

  private readonly madeBy = memoized((fn: number): readonly number[] => {
    const { program, pointsTo } = this.r;
    return program
      .returns(fn)
      .flatMap((value) => program.candidates(value))
      .filter(
        (value) =>
          program.owner(value) === fn &&
          program.op(value) !== Op.This &&
          program.op(value) !== Op.Function &&
          pointsTo.has(value, value),
      );
  });

  private follow(edge: Edge, token: number, fact: Fact, walk: Walk): void {
    const { program, pointsTo, heap } = this.r;
    const holder = program.origin(edge.to);
    if (program.op(token) === Op.This && this.throughGetter(edge, token, fact, walk)) return;
    if (program.op(token) !== Op.This || program.is(holder, Op.Member, 'prototype')) {
      const demands = token < 0 ? [] : [this.demands.toBe(holder, token)];
      return this.followFor(demands, edge, token, fact, walk);
    }
    // A class does not have what is written on its instances.
    if (pointsTo.tokens(fact.node).every((one) => heap.isFunction(one))) return;
    this.onInstance(edge, token, fact, walk);
  }

  /** If the edge defines a getter, runs that on the instance in `fact`. */
  private throughGetter(edge: Edge, token: number, fact: Fact, walk: Walk): boolean {
    const { program, calls, pointsTo } = this.r;
    const site = program.origin(edge.from);
    const isGetter = program.op(site) === Op.Call && (program.flag(site) & Flag.Accessor) !== 0;
    const [call] = isGetter ? calls.targets.get(site) : [];
    const isInstance = pointsTo.tokens(fact.node).some((one) => program.op(one) === Op.This);
    if (!call || !isInstance) return false;
    const next = this.crossings.across(edge, fact);
    if (!next) return true;
    const { fn } = call;
    this.afterMaking(call, { ...next, node: site }, walk);
    const starts = program
      .returns(fn)
      .map((node): Fact => ({ ...next, node, move: 'return', site: fn }));
    const instance = this.demands.instanceLike(fact.node, token);
    walk.enter(starts, [call], [{ holder: program.operand(fn, 0), instance }]);
    return true;
  }

  private followFor(demands: Demand[], edge: Edge, token: number, fact: Fact, walk: Walk): void {
    const next = this.writtenOn(token, edge, fact);
    if (!next || !isAlive(next.state) || (next.doubt && !walk.lenient)) return;
    // A copy keeps the name of each field, and a read of any field needs none.
    const isCopy = next.path === fact.path && !isSelective(this.r, edge.site);
    const isExact = isCopy || fact.path.head < 0 || this.names(edge, fact);
    next.inferred = this.r.program.op(edge.site) === Op.StoreIndex && !isExact;
    this.whereGiven([...demands, ...this.ofKey(edge, fact)], next, walk);
  }

  /** The demand that `holder` be the instance `node`; nothing if it cannot be. */
  private toBe(holder: number, node: number, token: number): Demand[] | undefined {
    const { program, makers, kin } = this.r;
    const op = program.op(holder);
    if (op === Op.This || op === Op.Parameter)
      return [{ holder, instance: this.demands.instanceLike(node, token) }];
    return kin.mayBeSame(node, holder) && makers.mayBeSame(node, holder, token) ? [] : undefined;
  }

  /** Follows a write to an instance of the class `token`, as far as that may be the one in `fact`. */
  private onInstance(edge: Edge, token: number, fact: Fact, walk: Walk): void {
    const { program, edges } = this.r;
    const demands = this.toBe(program.origin(edge.to), fact.node, token);
    if (!demands) return;
    const own = this.containerOf(edge);
    if (own === NONE || fact.path.length < 2 || fact.path.head !== edge.toSteps[0])
      return this.followFor(demands, edge, token, fact, walk);
    // Each instance has a container of its own, which is known by the instance that it is read from.
    const inner = { ...fact, path: fact.path.tail };
    const writes = edges.onToken(own);
    for (const write of writes ? this.visible(writes, inner) : []) {
      if (this.isConstant(write)) continue;
      const to = program.origin(write.to);
      const isField = program.op(to) === Op.Member && program.name(to) === fact.path.head;
      let asked: Demand[] | undefined = to === own ? demands : [{ holder: to, token: own }];
      if (isField) asked = this.toBe(program.origin(program.operand(to, 0)), fact.node, token);
      if (asked) this.followFor(asked, write, own, inner, walk);
    }
  }

  /** The object, empty list or empty map that a method makes for a field of `this`, or `NONE`. */
  private containerOf({ site, from, to, flow }: Edge): number {
    const { program, pointsTo, calls } = this.r;
    const self = program.origin(to);
    if (flow || program.op(self) !== Op.This || program.owner(from) !== program.owner(site))
      return NONE;
    const op = program.op(from);
    const isEmpty = program.isCall(from)
      ? program.arity(from) === 2 && !calls.targets.has(from) && pointsTo.has(from, from)
      : op === Op.Array && program.arity(from) === 0;
    return op === Op.Object || isEmpty ? from : NONE;
  }

  /** A setter writes the field in `fact` only for the callers that name it. */
  private ofKey(edge: Edge, { path }: Fact): Demand[] {
    const holder = path.head < 0 ? NONE : this.r.program.origin(writtenKey(this.r, edge));
    return this.r.program.op(holder) === Op.Parameter ? [{ holder, field: path.head }] : [];
  }

  /**
   * Goes to `next`, inside a function that others share. Only the calls that meet the demands on
   * that function are looked at, so that it does not mix its callers.
   */
  whereGiven(demands: readonly Demand[], next: Fact, walk: Walk): void {
    const { program } = this.r;
    const kept: Demand[] = [];
    let calls: readonly Invocation[] | undefined;
    for (const demand of demands) {
      const fn = program.owner(demand.holder);
      const isOwn = fn === walk.fn && program.op(demand.holder) !== Op.This;
      if (isOwn || (kept[0] && program.owner(kept[0].holder) !== fn)) continue;
      const meeting = this.demands.meeting(demand);
      if (!meeting) continue;
      const earlier: ReadonlySet<Invocation> | undefined = calls && new Set(calls);
      calls = earlier ? meeting.filter((call) => earlier.has(call)) : meeting;
      kept.push(demand);
    }
    if (calls) walk.enter([next], calls, kept);
    else walk.go(next);
  }

  array(fact: Fact, walk: Walk): void {
    const { program } = this.r;
    const { node, path, state } = fact;
    if (path.head === Step.First && program.flag(node) === Flag.Tuple)
      return walk.go({ node: program.operand(node, 0), path: path.tail, state });
    const index = isDigit(program.string(path.head)) ? Number(program.string(path.head)) : NONE;
    if (index === NONE && path.head !== Step.Element && path.head !== Step.Deep) return;
    const rest = path.head === Step.Deep ? path : path.tail;
    let ordered = true;
    let before = 0;
    program.operands(node).forEach((element, at) => {
      if (index !== NONE && before > index) return;
      const list = program.op(element) === Op.Spread ? program.operand(element, 0) : NONE;
      before += list === NONE ? 1 : index === NONE ? 0 : this.lists.leastLength(list);
      if (list !== NONE) {
        const isPlaced = ordered && index !== NONE && this.lists.leastLength(list) > 0;
        const step = isPlaced ? program.intern(`${index - at}`) : Step.Element;
        ordered = false;
        walk.go({ node: list, path: rest.prepend(step), state });
      } else if (index === NONE || !ordered || at === index) {
        const follows = ordered && at > 0 && index === NONE;
        const left = follows ? this.filters.listedAfter(program.operand(node, 0), state) : state;
        walk.go({ node: element, path: rest, state: left });
      }
    });
    this.onTokens(fact, walk);
  }

  /** The objects that a value may be, and their relatives, as far as anything is written to them. */
  private writtenTokens(node: number, only: (token: number) => boolean): number[] {
    const { pointsTo, heap, edges, types } = this.r;
    const isShown = types.isShown(node);
    const tokens = pointsTo
      .tokens(node)
      .filter((one) => only(one) && !(isShown && types.isStandIn(one)));
    if (tokens.length === 0) return tokens;
    const related = new Set(tokens.flatMap((token) => heap.family(token)));
    return [...related].filter((token) => edges.onToken(token));
  }

  private readonly allWritten = memoized((node: number): readonly number[] =>
    this.writtenTokens(node, () => true),
  );

  /** In `{ ...a, f: 1 }`, the field of `a` is gone. */
  private visible(writes: Writes, { path }: Fact): readonly Edge[] {
    const { program } = this.r;
    const all = writes.visibleTo(path.head);
    const defined = writes.named(path.head).findLast(({ site }) => program.op(site) === Op.Define);
    if (!defined || all.length === 1) return all;
    return all.filter(
      ({ site, to }) => to !== defined.to || site >= defined.site || program.op(site) === Op.Define,
    );
  }
}
