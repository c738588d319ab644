import { NONE, Op, laterResult } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { Path } from '../taint/paths.js';
import { suppliedTo } from '../validation/decorated.js';
import type { Parses } from '../validation/parses.js';
import { Bindings } from './bindings.js';
import { endsInput, nameOfInput } from './declared-types.js';
import {
  follow,
  guessed,
  inside,
  isInput,
  listed,
  recordAt,
  recordStep,
  whole,
  type Holding,
  type Scope,
  type Sent,
} from './holdings.js';
import type { Start } from './inputs.js';
import { Onward } from './onward.js';
import type { SharedFields } from './shared-fields.js';

/** A read of a field of the request, and a write that has put `from` there. */
interface Moved {
  holding: Holding;
  from: Holding;
  site: number;
}

/** What a function returns at `path`. */
interface Stray {
  from: Holding;
  fn: number;
  path: Path;
}

/** Past this, further parts of a value count as all of it, which loses no input. */
const MAX_PARTS = 24;
/** The same for the parts that are only guessed to hold input. */
const MAX_GUESSES = 2;
/** A function of more nodes is crossed just once for all but the first parts of a parameter. */
const SMALL_FUNCTION = 120;
const FIRST_PARTS = 2;
const MAX_NESTING = 6;
/** For each node of the program. */
const HOLDINGS_PER_NODE = 2;
const LEAST_BUDGET = 200_000;
/** Calls with many targets move input often, and make few holdings. */
const LEAST_MOVES = 1_000_000;

/**
 * Follows input forwards from where it enters, and heeds no check on the way. A call is crossed
 * once for each part of each parameter, so its callers stay apart.
 */
export class Spread {
  readonly all: Holding[] = [];
  /** By function: the holdings of its sources. */
  readonly starts: MultiMap<number, Holding> = new MultiMap();
  /** By function: its reads of what middleware has left on the request. */
  readonly moved: MultiMap<number, Moved> = new MultiMap();
  /** By function. */
  readonly scopes: MultiMap<number, Scope> = new MultiMap();
  /** By call: the holdings among its arguments, and its receiver where that is input itself. */
  readonly given: MultiMap<number, Holding> = new MultiMap();
  /** The first holding that was not followed, when the budget ran out. */
  readonly unfinished: Holding | undefined;

  /** By node: the holdings that have no scope. */
  private readonly free: MultiMap<number, Holding> = new MultiMap();
  private readonly byParameter: MultiMap<number, Scope> = new MultiMap();
  private readonly bindings: Bindings;
  private readonly onward: Onward;
  /** Those that a function returns. They wait until its scopes are known. */
  private readonly strays: Stray[] = [];
  private moves: number = 0;
  private readonly none: Path = Path.empty();
  private readonly anywhere: Path = guessed(this.none);

  constructor(
    private readonly r: Resolution,
    private readonly parses: Parses,
    private readonly shared: SharedFields,
    starts: readonly Start[],
  ) {
    this.bindings = new Bindings(r);
    this.onward = new Onward(r);
    for (const { node, input, holder, isRecord, isHarmless } of starts) {
      if (isHarmless) continue;
      let path = isRecord ? this.none.prepend(recordStep(input.channel)) : this.none;
      if (holder !== undefined) path = path.prepend(r.program.intern(holder));
      const holding = this.hold(node, path, undefined, { ...input, start: node });
      this.starts.add(r.program.owner(node), holding);
    }
    const budget = Math.max(LEAST_BUDGET, r.program.size * HOLDINGS_PER_NODE);
    let done = 0;
    const maxMoves = Math.max(LEAST_MOVES, budget);
    while (done < budget && this.moves < maxMoves) {
      const holding = this.all[done];
      const stray = holding ? undefined : this.strays.pop();
      if (holding) this.step(holding);
      else if (stray) this.returnStray(stray);
      else break;
      if (holding) done++;
    }
    this.unfinished = this.all[done];
  }

  private hold(node: number, path: Path, scope: Scope | undefined, input: Sent): Holding {
    const byNode = scope?.holdings ?? this.free;
    const known = byNode.get(node);
    let guesses = 0;
    for (const one of known) {
      if (one.path === path || (path.isCut && one.path === this.anywhere)) return one;
      if (one.path.isCut) guesses++;
    }
    if (path !== whole(path) && (path.isCut ? guesses >= MAX_GUESSES : known.length >= MAX_PARTS))
      return this.hold(node, this.anywhere, scope, input);
    const holding = this.create(node, path, scope, input);
    byNode.add(node, holding);
    return holding;
  }

  private create(node: number, path: Path, scope: Scope | undefined, input: Sent): Holding {
    const id = this.all.length;
    const holding = { node, path, scope, input, isStray: false, next: [], reads: undefined, id };
    this.all.push(holding);
    return holding;
  }

  private go(from: Holding, node: number, path: Path | undefined, input = from.input): void {
    if (!path || node === NONE || endsInput(this.r, node)) return;
    this.moves++;
    const { scope } = from;
    const stays = scope && this.r.program.isInside(node, scope.fn);
    const count = this.all.length;
    const holding = this.hold(this.r.program.origin(node), path, stays ? scope : undefined, input);
    if (holding.id === count) holding.isStray = scope ? !stays : from.isStray;
    if (holding !== from.next.at(-1)) from.next.push(holding);
  }

  /** Notes the name of the input, where these steps take one field out of a record. */
  private named(from: Holding, steps: readonly number[]): Sent {
    let path: Path | undefined = from.path;
    for (const step of steps) {
      const channel = path && recordAt(path);
      if (channel && step >= 0) {
        const input = {
          channel,
          name: nameOfInput(this.r, from.node, step, channel),
          start: from.input.start,
        };
        (from.reads ??= []).push(input);
        return input;
      }
      path &&= inside(path, step);
    }
    return from.input;
  }

  private read(from: Holding, user: number, step: number): void {
    const path = inside(from.path, step);
    if (path) this.go(from, user, path, this.named(from, [step]));
  }

  private step(from: Holding): void {
    const { program } = this.r;
    for (const edge of this.onward.flowsFrom(from.node)) this.across(from, edge);
    const pairs = this.onward.usesOf(from.node);
    const field = from.path.head;
    for (let at = 0; at < pairs.length; at += 2) {
      const user = pairs[at + 1] ?? NONE;
      const isOther = field >= 0 && program.op(user) === Op.Member && program.name(user) !== field;
      if (!isOther) this.use(from, pairs[at] ?? NONE, user);
    }
  }

  private use(from: Holding, node: number, user: number): void {
    const { program, constants, uses } = this.r;
    const { path } = from;
    const first = program.operand(user, 0);
    const second = program.operand(user, 1);
    switch (program.op(user)) {
      case Op.Read:
      case Op.Spread:
        return this.go(from, user, path);
      case Op.Operator:
        if (program.choices(user)?.includes(node)) this.go(from, user, path);
        return;
      case Op.Member: {
        const isMethod = (): boolean =>
          uses.of(user).some((at) => program.isCall(at) && program.operand(at, 0) === user);
        if (isInput(path) && (program.text(user) === 'length' || isMethod())) return;
        // A source at a call is its first result.
        if (isInput(path) && program.resultPosition(user) > 0) return;
        return this.read(from, user, program.name(user));
      }
      case Op.Index: {
        if (first !== node) return;
        const key = constants.text(second);
        return this.read(from, user, key === undefined ? Step.Element : program.intern(key));
      }
      case Op.Key:
        return this.read(from, user, Step.Key);
      case Op.Concat:
        if (isInput(path) || path.head === Step.Element) this.go(from, user, whole(path));
        return;
      case Op.Array:
        return this.inList(from, node, user);
      case Op.Store:
      case Op.Define:
        if (second === node) this.write(from, first, path.prepend(program.name(user)), user);
        return;
      case Op.StoreIndex:
        if (second === node) this.write(from, first, path.prepend(Step.Element), user);
        if (program.operand(user, 2) === node && isInput(path))
          this.write(from, first, whole(path).prepend(Step.Key), user);
        return;
      case Op.Copy:
        if (second === node) this.write(from, first, path, user);
        return;
      case Op.Annotate:
        if (second === node && suppliedTo(this.r, first).includes(node)) this.go(from, first, path);
        return;
      case Op.Return:
        return this.returned(from, program.owner(user), program.operands(user).indexOf(node));
      case Op.Call:
      case Op.New:
        return this.call(from, node, user);
    }
  }

  private inList(from: Holding, element: number, list: number): void {
    const { program } = this.r;
    const isSpread = program.op(element) === Op.Spread;
    const path = isSpread ? inside(from.path, Step.Element) : from.path;
    // Only a list of several values can be a tuple.
    const count = program.arity(list) > 1 ? Math.min(10, program.arity(list)) : 0;
    for (let at = 0; at < count && program.op(program.operand(list, at)) !== Op.Spread; at++) {
      if (program.operand(list, at) === element)
        return this.go(from, list, path?.prepend(program.intern(`${at}`)));
    }
    this.go(from, list, path && listed(path));
  }

  private across(from: Holding, edge: Edge): void {
    const { edges } = this.r;
    let path = follow(from.path, edge.fromSteps);
    if (!path || edge.fromSteps.includes(Step.Content) || edge.toSteps.includes(Step.Content))
      return;
    if (edge.flow?.mode === 'derived') {
      if (!isInput(path) && path.head !== Step.Element) return;
      // A text that is parsed gives the record that the caller has sent.
      if (edge.flow.effect !== 'decode') path = whole(path);
    }
    const input = this.named(from, edge.fromSteps);
    const [step, deeper] = edge.toSteps;
    path =
      step === Step.Element && deeper === undefined ? listed(path) : path.prependAll(edge.toSteps);
    if (edges.into.get(edge.to).includes(edge)) this.go(from, edge.to, path, input);
    else this.write(from, edge.to, path, edge.site);
  }

  /** Puts input in the part `path` of `to`, and so in the objects that `to` is a part of. */
  private write(from: Holding, to: number, path: Path, site: number, depth: number = 0): void {
    const { program } = this.r;
    for (const holder of depth > MAX_NESTING ? [] : program.candidates(to, 6)) {
      const op = program.op(holder);
      if (this.shared.isShared(holder, site)) {
        this.share(from, holder, path, site);
      } else if (op === Op.Member || op === Op.Index) {
        const step = op === Op.Member ? program.name(holder) : Step.Element;
        this.go(from, holder, path);
        this.write(from, program.operand(holder, 0), path.prepend(step), site, depth + 1);
      } else if (op !== Op.Literal && op !== Op.String && op !== Op.Number) {
        this.go(from, holder, path);
        if (op !== Op.Parameter && op !== Op.This) continue;
        if (from.scope?.fn === program.owner(holder)) this.leave(from.scope, path, holder);
        else if (op === Op.This) this.share(from, holder, path, site);
        // A helper that reads the request fills what each of its callers points it to.
        else if (!from.scope && this.r.language.hasPointers)
          for (const call of this.r.calls.callers.get(program.owner(holder)))
            this.write(
              from,
              this.r.calls.argumentFor(call.site, holder),
              path,
              call.site,
              depth + MAX_NESTING / 2,
            );
      }
    }
  }

  private share(from: Holding, holder: number, path: Path, site: number): void {
    const { program } = this.r;
    for (const { node, isMoved } of this.shared.readsOf(holder, path.head, site)) {
      // What a long-lived object holds may be another request's.
      const isSure = isMoved || program.op(holder) === Op.This;
      const left = isSure ? path.tail : guessed(path.tail);
      const holding = this.hold(node, left, undefined, from.input);
      from.next.push(holding);
      if (isMoved) this.moved.add(program.owner(node), { holding, from, site });
    }
  }

  private returned(from: Holding, fn: number, position: number): void {
    const { scope } = from;
    const path =
      position > 0 ? from.path.prepend(this.r.program.intern(laterResult(position))) : from.path;
    if (scope?.fn === fn) return this.leave(scope, path, undefined);
    // What a handler returns is its answer, and its wrappers also serve other handlers.
    if (this.r.entrances.runs(fn)) return;
    if (from.isStray && this.r.calls.callers.get(fn).length > 1)
      this.strays.push({ from, fn, path });
    else this.returnToAll(from, fn, path);
  }

  /** It belongs to one of the callers that have passed input in, if any have. */
  private returnStray({ from, fn, path: returned }: Stray): void {
    const scopes = this.starts.has(fn) ? [] : [...this.scopes.get(fn)];
    const path = scopes.length === 1 ? returned : guessed(returned);
    if (scopes.length === 0) this.returnToAll(from, fn, path);
    for (const scope of scopes) this.leave(scope, path, undefined);
  }

  private returnToAll(from: Holding, fn: number, path: Path): void {
    for (const { site, kind } of this.r.calls.callers.get(fn))
      if (kind !== 'callback') this.go(from, site, path);
    const edges = this.onward.flowsFrom(fn);
    if (edges.length === 0) return;
    this.moves += edges.length;
    const result = { ...from, path: path.prepend(Step.Result) };
    for (const edge of edges) if (edge.fromSteps[0] === Step.Result) this.across(result, edge);
  }

  private call(from: Holding, node: number, site: number): void {
    const { program, calls, ownRows } = this.r;
    const { path } = from;
    const isReceiver = program.operand(site, 1) === node;
    const isArgument = program.operands(site, 2).includes(node);
    // No caller sends a library's object, such as `window` or a database's session.
    const isSent = (): boolean =>
      program.op(from.node) !== Op.Global && !(isReceiver && path.isCut && this.isLibrarys(node));
    if ((isArgument || (isReceiver && isInput(path))) && isSent()) this.given.add(site, from);
    const parse = this.parses.at.get(site);
    if (parse?.input === node) {
      if (parse.holders.length === 0) this.go(from, site, path);
      for (const holder of parse.holders) this.go(from, site, path.prepend(program.intern(holder)));
    }
    // A call that may run almost anything is a gap.
    if (this.r.pointsTo.isSaturated(this.r.program.operand(site, 0))) return;
    for (const call of calls.targets.get(site)) {
      if (ownRows.describes(call)) continue;
      // Input is text and data, which has no methods of the repository's unless it has a type.
      if (isReceiver && (!isInput(path) || this.r.language.isTyped) && !calls.constructs(call))
        this.enter(from, call, program.operand(call.fn, 0), path);
      if (isArgument) this.pass(from, node, call);
    }
  }

  private isLibrarys(node: number): boolean {
    const { pointsTo, api } = this.r;
    const tokens = pointsTo.tokens(node);
    return tokens.some((at) => at < 0 && at !== api.opaque.token && !api.node(at).source);
  }

  private pass(from: Holding, given: number, call: Invocation): void {
    for (const { parameter, steps, into } of this.bindings.of(call, given)) {
      const path = follow(from.path, steps);
      this.enter(from, call, parameter, into === undefined ? path : path?.prepend(into), steps);
    }
    const { program } = this.r;
    if (program.keywords(call.site) !== given) return;
    for (const parameter of program.operands(call.fn, 1)) {
      if (program.op(parameter) === Op.Parameter && from.path.head === program.name(parameter))
        this.enter(from, call, parameter, from.path.tail);
    }
  }

  private enter(
    from: Holding,
    call: Invocation,
    parameter: number,
    path: Path | undefined,
    steps: readonly number[] = [],
  ): void {
    if (!path || parameter === NONE || endsInput(this.r, parameter)) return;
    this.moves++;
    const { fn, site } = call;
    const input = this.named(from, steps);
    const entered = this.byParameter.get(parameter);
    let scope = entered.find(({ entry }) => entry.path === path);
    if (!scope && path.isCut && path !== this.anywhere) {
      const guesses = entered.filter(({ entry }) => entry.path.isCut);
      if (guesses.length >= MAX_GUESSES) return this.enter(from, call, parameter, this.anywhere);
    }
    let holding = scope?.entry;
    const most = (): number =>
      this.r.bodies.of(fn).length <= SMALL_FUNCTION ? MAX_PARTS : FIRST_PARTS;
    if (!scope && path !== whole(path) && entered.length > most()) {
      scope = entered.findLast(({ entry }) => entry.path !== whole(entry.path));
      if (scope) scope.isMerged = true;
      holding = this.hold(parameter, path, scope, input);
    }
    if (!scope || !holding) {
      const entry = (holding = this.create(parameter, path, undefined, input));
      const holdings = new MultiMap<number, Holding>();
      entry.scope = scope = { fn, entry, holdings, callers: [], exits: [], isMerged: false };
      scope.holdings.add(parameter, entry);
      this.scopes.add(fn, scope);
      this.byParameter.add(parameter, scope);
    }
    const caller = { from, site, constructs: this.r.calls.constructs(call) };
    from.next.push(holding);
    scope.callers.push(caller);
    for (const exit of [...scope.exits]) this.resume(scope, caller, exit);
  }

  private leave(scope: Scope, path: Path, parameter: number | undefined): void {
    const { exits } = scope;
    if (exits.some((exit) => exit.path === path && exit.parameter === parameter)) return;
    const alike = exits.filter((exit) => exit.path.isCut === path.isCut).length;
    if (alike >= (path.isCut ? MAX_GUESSES : MAX_PARTS) && path !== whole(path))
      return this.leave(scope, this.anywhere, parameter);
    const exit = { path, parameter };
    exits.push(exit);
    for (const caller of [...scope.callers]) this.resume(scope, caller, exit);
  }

  private resume(
    { isMerged }: Scope,
    { from, site, constructs }: Scope['callers'][number],
    { path: left, parameter }: Scope['exits'][number],
  ): void {
    const { program, calls } = this.r;
    const path = isMerged ? guessed(left) : left;
    const isThis = program.op(parameter ?? NONE) === Op.This;
    if (parameter === undefined || (isThis && constructs)) return this.go(from, site, path);
    const given = isThis ? program.operand(site, 1) : calls.argumentFor(site, parameter);
    if (given !== NONE) this.write(from, given, path, site);
  }
}
