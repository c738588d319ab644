import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { Invocation } from '../resolve/call-graph.js';
import { CHANNELS, Rank, rankOf } from './channels.js';
import { nameOf, type Demand } from './demands.js';
import type { Doubt, Fact, Walk, Witnessed } from './facts.js';
import type { Keys } from './keys.js';
import { covers } from '../models/schema.js';
import { Bit, isAlive } from './bits.js';
import { without, type CompiledPolicy } from './compile.js';
import type { Origin } from './policy.js';
import type { Stepper } from './stepper.js';

/** Past this, a node is not met twice on one way: `node = node.parent` has no end of paths. */
const FREE_VISITS = 12;

/** A source, and the way from it to the sink. */
export interface Flow {
  origin: Origin;
  witness: Witnessed;
  /** Searches for a flow from each source of the same sink. Gives nothing when that is too much work. */
  siblings?: () => Flow[] | undefined;
}

export interface Outcome {
  flow: Flow | undefined;
  /** The step budget ran out before the search ended. */
  exhausted: boolean;
}

/** Where a summary's walk leaves its function: at a source, at a parameter, or for other code. */
interface Exit {
  fact: Witnessed;
  origin?: Origin;
}

interface Caller {
  summary: Summary;
  fact: Witnessed;
  call: Invocation;
  given: readonly Demand[] | undefined;
}

/** Where one part of one value of a function comes from, whoever calls the function. */
interface Summary {
  fn: number;
  exits: Exit[];
  /** The worst kind of source among the exits. */
  rank: number;
  /** The facts about each node. Absent once the summary is finished. */
  seen: Map<number, Witnessed[]> | undefined;
  /** What tells it from the other summaries that start at the same node. */
  start: Fact | undefined;
  keys: Keys | undefined;
  callers: Caller[];
  /** The facts with demands that it has met, until it is finished. */
  handedOn?: Set<string> | undefined;
}

/**
 * Walks back from sinks, breadth first. A call is crossed through a summary of the callee, which is
 * made on first demand and then shared, so callers stay apart and recursion ends.
 */
export class Tracer implements Walk {
  /** By the node that they start at. */
  private readonly summaries: Map<number, Summary[]> = new Map();
  /** By node: the shapes of the facts from which an earlier search found no source. */
  private readonly barren: Map<number, Set<number>> = new Map();

  private queue: Witnessed[] = [];
  /** The summary of each fact in the queue. */
  private owners: Summary[] = [];
  private fresh: Summary[] = [];
  private spent: number = 0;
  private root: Summary = newSummary(NONE);
  private summary: Summary = this.root;
  private current: Witnessed | undefined;

  /** A `lenient` tracer also takes steps that are in doubt. A `thorough` one goes on past a source. */
  constructor(
    private readonly program: Program,
    private readonly stepper: Stepper,
    private readonly policy: CompiledPolicy,
    readonly lenient: boolean,
    private readonly thorough: boolean = false,
  ) {}

  get fn(): number {
    return this.summary.fn;
  }

  get keys(): Keys | undefined {
    return this.summary.keys;
  }

  trace(start: Fact, budget: number): Outcome {
    const root = (this.root = newSummary(NONE));
    this.queue = [];
    this.owners = [];
    this.fresh = [];
    this.add(root, start, undefined, undefined);
    this.spent = 0;
    let done = 0;
    for (; this.spent < budget && root.rank < Rank.Remote; done++) {
      const fact = this.queue[done];
      if (!fact) break;
      this.summary = this.owners[done] ?? root;
      this.current = fact;
      this.stepper.step(fact, this);
    }
    const isComplete = done === this.queue.length;
    for (const summary of this.fresh) {
      summary.seen = undefined;
      summary.handedOn = undefined;
      summary.callers = [];
      // The unfinished ones are the latest at their nodes.
      if (!isComplete) this.summaries.get(summary.start?.node ?? NONE)?.pop();
    }
    const exit = root.exits.at(-1);
    if (isComplete && !exit) this.rememberBarren(root);
    const flow = exit?.origin && { origin: exit.origin, witness: exit.fact };
    return { flow, exhausted: !isComplete && !flow };
  }

  /** For a `thorough` tracer: a flow from each source, or nothing when the budget runs out. */
  traceAll(start: Fact, budget: number): Flow[] | undefined {
    this.trace(start, budget);
    if (this.spent >= budget) return undefined;
    return this.root.exits.flatMap(({ origin, fact }) => (origin ? { origin, witness: fact } : []));
  }

  allow(reason: Doubt, site: number): boolean {
    if (this.lenient && this.current) this.current.doubt ??= { reason, site };
    return this.lenient;
  }

  go(fact: Fact): void {
    this.add(this.summary, fact, this.current, undefined);
  }

  found(origin: Origin, left?: number): void {
    const { current, summary, policy } = this;
    if (!current) return;
    // To name a file is not to write it.
    if (current.path.isOfFile && !origin.saved && !CHANNELS[origin.row.channel].isFile) return;
    let state = (left ?? current.state) | Bit.Unvetted;
    const { cleans, removes } = origin.row;
    // Decoding brings back what an encoding has removed.
    if (covers(cleans, policy.kind) && (removes === undefined || !(state & Bit.Decoded)))
      state = without(policy, state, removes);
    if (!isAlive(state)) return;
    if (CHANNELS[origin.row.channel].only?.includes(policy.kind) === false) return;
    if (origin.row.channel !== 'parameter') {
      state = policy.fromRemote?.(state, origin) ?? state;
    } else {
      const name =
        origin.fields.findLast((field) => /\D/.test(field)) ?? this.program.text(origin.node);
      if (!policy.fromLibrary?.(state, name, origin)) return;
    }
    if (!isAlive(state) || (!(state & Bit.Unvetted) && !this.allow('trusted-source', origin.node)))
      return;
    this.leave(summary, { fact: { ...current, state }, origin });
  }

  enter(
    starts: readonly Fact[],
    calls: readonly Invocation[],
    given?: readonly Demand[],
    keys?: Keys,
  ): void {
    const [first] = starts;
    const fn = calls[0]?.fn;
    if (!first || fn === undefined || !this.current || !isAlive(first.state)) return;
    let alike = this.summaries.get(first.node);
    if (!alike) this.summaries.set(first.node, (alike = []));
    let summary = alike.find(
      (known) =>
        known.fn === fn && isSameStart(known.start, first) && areSameKeys(known.keys, keys),
    );
    if (!summary) {
      alike.push((summary = newSummary(fn, first, keys)));
      this.fresh.push(summary);
      for (const start of starts) this.add(summary, start, undefined, undefined);
    }
    this.spent += calls.length >> 2;
    for (const call of calls) {
      const caller = { summary: this.summary, fact: this.current, call, given };
      // A finished summary gains no exits, so it need not remember who asked.
      if (summary.seen) summary.callers.push(caller);
      for (const exit of summary.exits.slice()) this.resume(caller, exit);
    }
  }

  /** Many ways may lead to one call, and need only be handed on from it once. */
  private isNewDemand(summary: Summary, fact: Fact, given: readonly Demand[]): boolean {
    const key = `${fact.node} ${shapeOf(fact)} ${given.map(nameOf).join()}`;
    const handedOn = (summary.handedOn ??= new Set());
    return !handedOn.has(key) && Boolean(handedOn.add(key));
  }

  private rememberBarren({ seen }: Summary): void {
    for (const [node, facts] of seen ?? []) {
      let shapes = this.barren.get(node);
      if (!shapes) this.barren.set(node, (shapes = new Set()));
      for (const fact of facts) shapes.add(shapeOf(fact));
    }
  }

  private add(
    summary: Summary,
    fact: Fact,
    previous: Witnessed | undefined,
    through: Witnessed | undefined,
  ): void {
    const { node, path, state, move, site, doubt, inferred } = fact;
    this.spent++;
    if (node === NONE || !isAlive(state) || (doubt && !this.lenient)) return;
    const op = this.program.op(node);
    if (op === Op.String || op === Op.Number || op === Op.Regex) return;
    const met = summary.seen?.get(node);
    if (met) {
      for (const other of met) if (other.path === path && other.state === state) return;
      if (met.length >= FREE_VISITS && isOnWay(node, previous)) return;
    }
    if (summary === this.root && this.barren.get(node)?.has(shapeOf(fact))) return;
    const witnessed = { node, path, state, move, site, doubt, inferred, previous, through };
    if (met) met.push(witnessed);
    else summary.seen?.set(node, [witnessed]);
    if (summary === this.root || this.staysIn(summary.fn, witnessed)) this.push(summary, witnessed);
    else this.leave(summary, { fact: witnessed });
  }

  private push(summary: Summary, fact: Witnessed): void {
    if (fact.doubt && !this.lenient) return;
    this.queue.push(fact);
    this.owners.push(summary);
  }

  private staysIn(fn: number, { node }: Fact): boolean {
    return this.program.isInside(node, fn) && !this.isInput(fn, node);
  }

  private isInput(fn: number, node: number): boolean {
    const op = this.program.op(node);
    const isParameter = op === Op.Parameter || op === Op.This || op === Op.Rest;
    return isParameter && this.program.owner(node) === fn;
  }

  private leave(summary: Summary, exit: Exit): void {
    if (exit.origin && this.thorough) {
      const { node, fields } = exit.origin;
      const isSame = ({ origin }: Exit): boolean =>
        origin?.node === node && origin.fields.join() === fields.join();
      if (summary.exits.some(isSame)) return;
    } else if (exit.origin) {
      const rank = rankOf(exit.origin);
      if (summary.rank >= rank) return;
      summary.rank = rank;
    }
    summary.exits.push(exit);
    for (const caller of [...summary.callers]) this.resume(caller, exit);
  }

  private resume({ summary, fact, call, given }: Caller, exit: Exit): void {
    const { node, path, state } = exit.fact;
    const same: Fact = { node, path, state };
    if (exit.origin) {
      const witness = { ...same, previous: fact, through: exit.fact };
      return this.leave(summary, { fact: witness, origin: exit.origin });
    }
    if (!this.isInput(call.fn, node)) {
      for (const next of this.stepper.calls.captured(call, same) ?? [same])
        this.add(summary, next, fact, exit.fact);
      return;
    }
    const isSelf = this.program.op(node) === Op.This;
    const instance = isSelf ? this.stepper.demands.readFrom(call, given) : NONE;
    if (instance !== NONE) return this.add(summary, { ...same, node: instance }, fact, exit.fact);
    const passed = this.stepper.calls.passed(call, same);
    // Without a receiver that can be followed, the fields of `this` are those of its class.
    const isLoose = call.kind !== 'direct' || passed[0]?.node === NONE;
    if (isLoose && isSelf) this.add(summary, same, fact, exit.fact);
    this.spent++;
    const outer = given && this.stepper.demands.handedOn(call, given, summary.fn);
    for (const next of passed) {
      if (!outer?.length || next.node === NONE || isOnWay(next.node, fact))
        this.add(summary, next, fact, exit.fact);
      else if (this.isNewDemand(summary, next, outer))
        this.push(summary, { ...next, given: outer, previous: fact, through: exit.fact });
    }
  }
}

function newSummary(fn: number, start?: Fact, keys?: Keys): Summary {
  return { fn, exits: [], rank: Rank.None, seen: new Map(), start, keys, callers: [] };
}

function areSameKeys(one: Keys | undefined, other: Keys | undefined): boolean {
  if (!one || !other) return one === other;
  return one.size === other.size && [...one].every(([key, name]) => other.get(key) === name);
}

function isOnWay(node: number, last: Witnessed | undefined): boolean {
  let fact = last;
  while (fact && fact.node !== node) fact = fact.previous;
  return fact !== undefined;
}

function shapeOf({ path, state }: Fact): number {
  return path.id * 0x10000000 + state;
}

function isSameStart(one: Fact | undefined, { path, state, site, inferred }: Fact): boolean {
  return (
    one?.path === path && one.state === state && one.site === site && one.inferred === inferred
  );
}

/** The facts of a flow in the order that the data moves. */
export function unwind(witness: Witnessed): Witnessed[] {
  const facts: Witnessed[] = [];
  const pending = [witness];
  for (let fact = pending.pop(); fact && facts.length < 2000; fact = pending.pop()) {
    facts.push(fact);
    if (fact.previous) pending.push(fact.previous);
    if (fact.through) pending.push(fact.through);
  }
  return facts;
}
