import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Entrance } from '../resolve/entrances.js';
import { runCall, type Call } from './calls.js';
import type { Code } from './code.js';
import { Lapses } from './lapses.js';
import { Ledger } from './ledger.js';
import { readField, readNode } from './reading.js';
import {
  CALLER,
  CONTEXT,
  NOTHING,
  add,
  choice,
  holding,
  originsOf,
  type Scope,
  type Term,
} from './terms.js';
import { passesByRecord } from './typed/examining.js';
import { assign } from './typed/filling.js';

/** For a handler, and for each middleware. Code that tests each error takes more steps for the same. */
export const Steps = { Handler: 6000, Stage: 600, StageWithErrors: 2400 } as const;
/** Checks come early. The more of its steps a run has spent, the nearer a call must be to be followed. */
const DEPTHS = [12, 7, 4, 3, 2, 2];

/** A longer chain of values would overflow the stack. It counts as spending all steps. */
const MAX_NESTING = 300;

/**
 * Follows one request through its chain and its handler, keeping each call apart. It takes both
 * sides of every branch, and notes in its ledger what meets what.
 */
export class Walk {
  /** The calls that are running. */
  readonly calls: number[] = [];
  readonly ledger: Ledger;
  readonly lapses: Lapses = new Lapses(this);
  readonly exchange: Term = { ...holding(), all: CALLER, is: 'exchange' };
  readonly view: Term = { ...holding(), is: 'view' };
  /** What each call has given, by its function and what it was given. */
  readonly results: Map<string, Term> = new Map();

  /** The latest run of each function, which the functions inside it go on seeing. */
  readonly scopes: Map<number, Scope> = new Map();
  /** The conditions that rest on the caller. */
  readonly ofCaller: Set<number> = new Set();

  /** Grows with each test of the caller that may refuse it. */
  refusals: number = 0;

  private readonly running: number[] = [];
  private nesting: number = 0;
  private steps: number = 0;
  private allowance: number = Steps.Handler;

  constructor(
    readonly code: Code,
    readonly entrance: Entrance,
  ) {
    const named = code.r.language.isTyped ? entrance.path.placeholders : [];
    this.ledger = new Ledger(
      this.calls,
      named.map(({ name }) => name),
    );
  }

  /** The handler's own calls could not all be followed. */
  get isSpent(): boolean {
    return this.steps > this.allowance || this.ledger.isFull;
  }

  allow(steps: number): void {
    [this.steps, this.allowance] = [0, steps];
  }

  /** The first part of its steps is not yet spent. */
  get isEarly(): boolean {
    return this.steps * DEPTHS.length < this.allowance;
  }

  mayRun(fn: number): boolean {
    const depth = DEPTHS[Math.floor((this.steps * DEPTHS.length) / this.allowance)] ?? 0;
    return !this.isSpent && this.running.length < depth && !this.running.includes(fn);
  }

  valueOf(node: number, from: Scope | undefined): Term {
    if (node === NONE) return NOTHING;
    const owner = this.code.r.program.owner(node);
    let scope = from;
    while (scope && scope.fn !== owner) scope = scope.outer;
    const known = scope?.values.get(node);
    if (known) return known;
    if (this.nesting === MAX_NESTING) {
      this.steps = this.allowance + 1;
      return NOTHING;
    }
    // This ends the cycle of a loop.
    scope?.values.set(node, NOTHING);
    this.nesting++;
    const before = scope?.ahead.length ?? 0;
    const value = readNode(this, node, scope);
    if (scope && this.code.r.language.isTyped && (node > scope.at || scope.ahead.length > before))
      scope.ahead.push(node);
    this.nesting--;
    scope?.values.set(node, value);
    return value;
  }

  /** Runs a function on what a call gives it. */
  call(fn: number, outer: Scope | undefined, given: Given): Term {
    const { values, self = NOTHING, keywords = NOTHING } = given;
    const { program } = this.code.r;
    let position = 0;
    return this.run(fn, outer, self, (parameter) => {
      if (program.op(parameter) === Op.Rest)
        return holding(values.slice(position).map((value, at) => [`${at}`, value]));
      if (program.flag(parameter) === Flag.Keywords) return keywords;
      return values[position++] ?? readField(this, keywords, program.text(parameter), NONE);
    });
  }

  run(fn: number, outer: Scope | undefined, self: Term, given: (parameter: number) => Term): Term {
    const { program } = this.code.r;
    const values = new Map([[program.operand(fn, 0), self]]);
    const scope: Scope = { fn, outer, values, ahead: [], at: fn };
    for (const parameter of program.operands(fn, 2)) scope.values.set(parameter, given(parameter));
    this.scopes.set(fn, scope);
    const results: Term[][] = [];
    const effects = this.code.effects(fn);
    this.steps += effects.length;
    this.running.push(fn);
    const closed = this.code.branches.closedFor(fn, this.entrance.method);
    for (const node of effects) {
      if (closed.some((guard) => program.isUnder(node, guard))) continue;
      scope.at = node;
      if (program.op(node) === Op.Region) this.leaveLoop(scope);
      else if (program.op(node) !== Op.Return) this.step(node, scope);
      else
        for (let at = 0; at < Math.max(program.arity(node), 1); at++)
          (results[at] ??= []).push(this.returned(node, at, scope));
    }
    this.running.pop();
    this.lapses.left(scope);
    const [first = NOTHING, ...later] = results.map((options) => choice(options));
    return later.length === 0 ? first : { ...first, later };
  }

  /** `for _, scope := range scopes { query = scope(query) }` leaves the query as its body has made it. */
  private leaveLoop({ ahead, values }: Scope): void {
    const { program } = this.code.r;
    for (const node of ahead.splice(0)) if (program.op(node) === Op.Read) values.delete(node);
  }

  /** `if (user.isAdmin) return true` gives a verdict too. */
  private returned(node: number, position: number, scope: Scope): Term {
    const { program, language } = this.code.r;
    const result = program.operand(node, position);
    const value = this.valueOf(result, scope);
    if (value.fields || value.closure || value.all !== 0n) return value;
    if (language.returnsErrors && program.is(program.origin(result), Op.Literal, 'null')) {
      scope.isPassed ||= passesByRecord(this, node, scope);
      return value;
    }
    const all = this.code.branches
      .conditionsOver(node)
      .reduce((sum, test) => sum | this.valueOf(test, scope).all, 0n);
    return (all & this.ledger.verdicts) === 0n
      ? value
      : { own: 0n, all: all & this.ledger.verdicts };
  }

  private branch(condition: number, { own, all }: Term, scope: Scope): void {
    if (all === 0n) return;
    const { ledger } = this;
    const refusal = this.code.branches.refusalAt(condition, scope.fn);
    ledger.tested |= all;
    ledger.examined |= own;
    if ((all & (CALLER | CONTEXT)) !== 0n) this.ofCaller.add(condition);
    if (refusal) ledger.demanded |= all;
    if (refusal && (all & CALLER) !== 0n) this.refusals++;
    // Whatever says 403 for some input may be the check of it, and so may a test of whose a record is.
    if (refusal === 'denial' || this.code.branches.testsOwner(condition))
      ledger.doubt(all, condition);
  }

  private step(node: number, scope: Scope): void {
    const { program, language } = this.code.r;
    const op = program.op(node);
    if (program.isCall(node)) return void scope.values.set(node, runCall(this, node, scope));
    const first = this.valueOf(program.operand(node, 0), scope);
    if (op === Op.Guard) return this.branch(program.operand(node, 0), first, scope);
    if (!first.fields && (first.own & this.ledger.inputs) === 0n) return;
    const value = this.valueOf(program.operand(node, 1), scope);
    if (!first.fields)
      return op === Op.Store ? this.ledger.write(first, program.text(node), value) : undefined;
    const embeds = language.isTyped && op === Op.Define && program.flag(node) === Flag.Embedded;
    if (op === Op.Copy || (embeds && !value.is)) {
      if (first.is) return;
      first.own |= value.own;
      first.all |= value.all;
      for (const [name, field] of (!value.is && value.fields) || []) add(first, name, field);
      return;
    }
    const name =
      op === Op.StoreIndex
        ? this.valueOf(program.operand(node, 2), scope).text
        : program.text(node);
    const isReply = language.isTyped
      ? program.text(program.operand(node, 0)) === 'Data'
      : name === 'body';
    if (first.is === 'exchange' && isReply) this.ledger.shown |= originsOf(value);
    else if (language.isTyped && op === Op.Store) assign(this, first, node, value);
    else add(first, name ?? '', value);
  }
}

type Given = Pick<Call, 'values'> & Partial<Call>;
