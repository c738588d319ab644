import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Effect } from '../models/schema.js';
import { Step, isDigit } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Edge, Writes } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import { isAlive } from './policy.js';

/** Past this, a write counts as one on the finished object, which is followed at the factory's call. */
const MAX_HELPERS = 8;
/** The effects whose result is plain text, which has no fields. */
const GIVES_TEXT: ReadonlySet<string> = new Set<Effect>([
  'url-part',
  'parse-url',
  'join',
  'format',
  'fill',
  'route',
  'tag',
  'quote',
  'replace',
  'replace-all',
  'json',
  'normalize',
  'join-path',
  'resolve-path',
  'append-path',
]);

/** The effects that rest on a template or a route, which is not read. */
const IN_DOUBT: ReadonlySet<string> = new Set<Effect>(['maybe', 'route']);

/** Steps back from a part of an object to what was written there. */
export class HeapSteps {
  private readonly products: Map<number, readonly number[]> = new Map();
  private readonly writtenAt: Map<number, readonly number[]> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
  ) {}

  /** The fact at the start of an edge, if the edge fills the part that `fact` is about. */
  across(edge: Edge, { path, state }: Fact): Fact | undefined {
    if (edge.byName && this.r.isOutranked(edge.site)) return undefined;
    const isCopy = edge.toSteps.length === 0 && (edge.flow?.mode ?? 'copy') === 'copy';
    const rest = isCopy && path.length === 0 ? undefined : path.after(edge.toSteps);
    const isDerived = edge.flow?.mode === 'derived';
    if (!rest || (isDerived && rest.head === Step.Result)) return undefined;
    const isNamed = rest.head >= 0 && !isDigit(this.r.program.string(rest.head));
    if (isNamed && GIVES_TEXT.has(edge.flow?.effect ?? '')) return undefined;
    // The fields of a parsed URL have flows of their own.
    if (edge.flow?.effect === 'whole-url' && !rest.isWhole) return undefined;
    const isInDoubt = IN_DOUBT.has(edge.flow?.effect ?? '');
    return {
      doubt: isInDoubt ? { reason: 'unknown-call', site: edge.site } : undefined,
      node: edge.from,
      path: (isDerived ? rest.none : rest).prependAll(edge.fromSteps),
      state: this.filters.through(edge, state),
      move: edge.flow ? 'library' : 'store',
      site: edge.site,
    };
  }

  /** As `across`, but unnamed fields of a long-lived object that other code wrote are in doubt. */
  private written(edge: Edge, fact: Fact): Fact | undefined {
    const { program, places } = this.r;
    const next = this.across(edge, fact);
    const isNamed = edge.toSteps[0] === fact.path.head && fact.path.head >= 0;
    if (!next || isNamed || program.op(edge.site) === Op.Define) return next;
    const holder = places.root(places.of(edge.to));
    const isLongLived = holder === NONE || program.owner(program.owner(holder)) === NONE;
    const isNear =
      program.isInside(fact.node, program.owner(edge.site)) &&
      program.owner(program.owner(edge.site)) !== NONE;
    const isMixed =
      program.op(holder) === Op.This &&
      program.origin(edge.to) === holder &&
      edge.toSteps.length > 0;
    const isCache = /^\[\d/.test(edge.flow?.to.steps[0] ?? '');
    if (isNear || !(isLongLived || isMixed || isCache)) return next;
    return { ...next, doubt: { reason: 'shared-state', site: edge.site } };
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
    const isPerRequest =
      program.owner(program.owner(program.origin(node))) === NONE &&
      this.r.pointsTo
        .tokens(node)
        .some((token) => token < 0 && this.r.api.node(token).marks.includes('exchange'));
    for (const edge of this.visible(writes, fact)) {
      if (isPerRequest && program.owner(edge.site) !== program.owner(node)) continue;
      if (latest && (edge.site < latest.site || edge.site > node)) continue;
      const next = this.written(edge, fact);
      if (next) walk.go(next);
    }
    return latest ? 'overwritten' : 'open';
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
    for (const edge of visible) {
      if (this.isConstant(edge)) continue;
      if (!isProduct || this.isPartOfMaking(edge, walk.fn)) this.follow(edge, token, fact, walk);
    }
  }

  /** Follows what is written on the object that a call has made, once it has left its factory. */
  afterMaking({ site, fn, kind }: Invocation, fact: Fact, walk: Walk): void {
    const { program, edges, makers, calls } = this.r;
    for (const token of fact.path.length > 0 ? this.productsOf(fn) : []) {
      const writes = edges.onToken(token);
      for (const edge of writes ? this.visible(writes, fact) : []) {
        if (program.isInside(edge.site, fn)) continue;
        if (kind !== 'callback' && !makers.mayBeSame(site, edge.to, token)) continue;
        const isOfAny = calls.callers.get(fn).length > 1 && !makers.of(edge.to, token);
        const next = this.writtenOn(token, edge, { ...fact, node: site });
        if (next && isOfAny) next.doubt ??= { reason: 'shared-state', site: edge.site };
        if (next) this.whereGiven(program.origin(edge.to), token, next, walk);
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

  /** The objects that a function makes and returns. */
  private productsOf(fn: number): readonly number[] {
    const { program, pointsTo } = this.r;
    let products = this.products.get(fn);
    if (products) return products;
    products = program
      .returns(fn)
      .flatMap((value) => program.candidates(value))
      .filter(
        (value) =>
          program.owner(value) === fn &&
          program.op(value) !== Op.This &&
          program.op(value) !== Op.Function &&
          pointsTo.has(value, value),
      );
    this.products.set(fn, products);
    return products;
  }

  private follow(edge: Edge, token: number, fact: Fact, walk: Walk): void {
    const { program, makers } = this.r;
    const next = this.writtenOn(token, edge, fact);
    if (!next || !isAlive(next.state) || (next.doubt && !walk.lenient)) return;
    const holder = program.origin(edge.to);
    next.inferred = edge.toSteps[0] !== fact.path.head && program.op(edge.site) === Op.StoreIndex;
    const isOfClass = program.op(token) === Op.This && program.op(edge.site) !== Op.Define;
    if (program.op(holder) === Op.This && program.op(token) === Op.This)
      this.onInstance(holder, fact.node, next, walk);
    else if (!isOfClass || makers.mayBeSame(fact.node, holder, token))
      this.whereGiven(holder, token, next, walk);
  }

  /** What a base class writes for one heir is not on the instances of another. */
  private onAnyInstance(fn: number, instance: number, next: Fact, walk: Walk): void {
    const { program, calls, pointsTo, makers, kin } = this.r;
    const isBase = pointsTo.tokens(program.operand(fn, 0)).length > 1;
    if (!isBase || !program.isInside(next.node, fn) || makers.isOpen(fn)) return walk.go(next);
    const fitting = kin.callsOn(instance, fn);
    if (!fitting || fitting.length === calls.callers.get(fn).length) walk.go(next);
    else walk.enter([next], fitting);
  }

  /** Goes to `next`, inside a method or a constructor, for the calls in which `self` may be `instance`. */
  private onInstance(self: number, instance: number, next: Fact, walk: Walk): void {
    const { program, calls, makers } = this.r;
    const fn = program.owner(self);
    const made = program.isInside(next.node, fn) ? makers.of(instance, self) : undefined;
    const callers = calls.callers.get(fn);
    if (!made) return this.onAnyInstance(fn, instance, next, walk);
    const own = made.filter(({ call }) => call.fn === fn).map(({ call }) => call);
    if (own.length > 0) walk.enter([next], own);
    if (own.length === made.length) return;
    if (makers.isOpen(fn)) return walk.go(next);
    const given = program.origin(next.node);
    const isPassed = program.op(given) === Op.Parameter && program.owner(given) === fn;
    for (const call of callers) {
      const receiver = program.origin(program.operand(call.site, 1));
      if (calls.constructs(call) || !makers.mayBeSame(instance, receiver, self)) continue;
      // `super(name)` hands on what the constructor of an heir is given.
      const isSuper =
        isPassed &&
        program.op(receiver) === Op.This &&
        made.some(({ call }) => call.fn === program.owner(receiver));
      const heirs = made
        .filter(({ call }) => isSuper && call.fn === program.owner(receiver))
        .map(({ call }) => call);
      if (heirs.length === 0) walk.enter([next], [call]);
      for (const { node, steps } of heirs.length > 0 ? calls.inputsOf(call.site, given) : [])
        walk.enter([{ ...next, node, path: next.path.prependAll(steps) }], heirs);
    }
  }

  /**
   * Goes to `next`, inside a function that acts on its parameter `holder`. Only the calls that pass
   * `token` there are looked at, so that a shared helper does not mix its callers.
   */
  whereGiven(holder: number, token: number, next: Fact, walk: Walk): void {
    const { program, callers } = this.r;
    const isShared = program.op(holder) === Op.Parameter && program.owner(holder) !== walk.fn;
    const giving = isShared && token >= 0 ? callers.giving(holder, token) : [];
    if (giving.length > 0) walk.enter([next], giving, { holder, token });
    else walk.go(next);
  }

  array(fact: Fact, walk: Walk): void {
    const { program } = this.r;
    const { node, path, state } = fact;
    const index = isDigit(program.string(path.head)) ? Number(program.string(path.head)) : NONE;
    if (index === NONE && path.head !== Step.Element && path.head !== Step.Deep) return;
    const rest = path.head === Step.Deep ? path : path.tail;
    let ordered = true;
    program.operands(node).forEach((element, at) => {
      if (program.op(element) === Op.Spread) {
        ordered = false;
        const list = program.operand(element, 0);
        walk.go({ node: list, path: rest.prepend(Step.Element), state });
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
    const { pointsTo, heap, edges } = this.r;
    const tokens = pointsTo.tokens(node).filter(only);
    if (tokens.length === 0) return tokens;
    const related = new Set(tokens.flatMap((token) => heap.family(token)));
    return [...related].filter((token) => edges.onToken(token));
  }

  private allWritten(node: number): readonly number[] {
    let tokens = this.writtenAt.get(node);
    if (!tokens) this.writtenAt.set(node, (tokens = this.writtenTokens(node, () => true)));
    return tokens;
  }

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
