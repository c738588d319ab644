import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { positionOfResult } from '../program/results.js';
import { Step, isDigit } from '../program/steps.js';
import type { Input, Invocation } from '../resolve/call-graph.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Demands } from './demands.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import type { HeapSteps } from './heap-steps.js';
import type { Parses } from '../validation/parses.js';
import { KeyParameters, isForOtherKey, readKey } from './keys.js';
import { PickedCallees } from './picked-callees.js';
import { Bit } from './bits.js';
import type { CompiledPolicy } from './compile.js';

/** Steps back into callees, out to callers and through library calls. */
export class CallSteps {
  private readonly picked: PickedCallees;
  private readonly keys: KeyParameters;

  constructor(
    private readonly r: Resolution,
    private readonly heap: HeapSteps,
    private readonly filters: Filters,
    private readonly policy: CompiledPolicy,
    private readonly demands: Demands,
    parses: Parses,
  ) {
    this.keys = new KeyParameters(r, parses.schemaParameters);
    this.picked = new PickedCallees(r);
  }

  result(fact: Fact, walk: Walk): void {
    const { program, calls, edges, described, ownRows } = this.r;
    const { node, path, state } = fact;
    const isLater = this.resultAt(fact) > 0;
    for (const edge of edges.into.get(node))
      if (!isLater || edge.toSteps[0] === path.head) this.library(edge, fact, walk);
    const targets = calls.targets.get(node).filter((call) => !ownRows.describes(call));
    const isNew = program.op(node) === Op.New || targets.some((call) => calls.constructs(call));
    this.heap.onTokens(fact, walk, (token) => isNew || token === node);
    if (targets.length === 0 && described.has(node)) return;
    if (targets.length === 0) return this.unknown(fact, walk);
    const callee = program.operand(node, 0);
    if (program.op(program.origin(callee)) === Op.Parameter && !isNew && !isLater) {
      // Which callback this is depends on the caller.
      return walk.go({ node: callee, path: path.prepend(Step.Result), state });
    }
    if (targets.every((call) => this.isGuess(call)) && !walk.allow('guessed-call', node)) return;
    const isSure = targets.some((call) => !this.isGuess(call));
    for (const target of targets) {
      if (!this.picked.mayHappen(target)) continue;
      if (!isSure || !this.isGuess(target)) this.returned(target, { node, path, state }, walk);
    }
  }

  /** Which of several results of its call a fact is about. */
  private resultAt({ path }: Fact): number {
    const { program, language } = this.r;
    return language.returnsErrors ? positionOfResult(program.string(path.head)) : 0;
  }

  /** A parameter that no summary is waiting for takes its value from every caller. */
  parameter(fact: Fact, walk: Walk): void {
    const { program, calls } = this.r;
    const fn = program.owner(fact.node);
    const callers = calls.callers.get(fn);
    if (program.op(fact.node) === Op.This && fact.path.length > 0) {
      // A receiver is one more parameter, where every call shows what it is.
      const isShown = ({ site }: Invocation): boolean => {
        const receiver = program.origin(program.operand(site, 1));
        // A library may fill a list with elements that no code makes.
        const list = program.op(receiver) === Op.Index ? program.operand(receiver, 0) : NONE;
        return this.r.types.isShown(receiver) || this.r.types.isShown(list);
      };
      // A request is decoded into such a parameter, which no flow shows.
      const isDecoded = ({ site }: Invocation): boolean => {
        const { filled, entries } = this.r.library;
        const given = program.origin(program.operand(site, 1));
        return filled.has(given) || entries.get(given).some(({ source }) => source);
      };
      const isKnown = (call: Invocation): boolean => isShown(call) || isDecoded(call);
      if (!this.r.language.isTyped || callers.length === 0 || !callers.every(isKnown))
        return this.heap.onTokens(fact, walk);
    }
    this.heap.onTokens(fact, walk, (token) => token < 0 || callers.length === 0);
    for (const caller of callers) {
      const callee = program.operand(caller.site, 0);
      const isListener =
        caller.kind === 'direct' && this.r.callers.parameterBehind(callee) === NONE;
      const event = isListener ? this.r.subscriptions.callsFor(caller) : undefined;
      for (const next of this.passed(caller, fact)) {
        if (event === 'unknown') next.doubt ??= { reason: 'guessed-call', site: caller.site };
        if (event && event !== 'unknown') walk.enter([next], event);
        else this.heap.whereGiven(this.demands.ofCallee(caller, walk.fn), next, walk);
      }
    }
  }

  /** What one call passes for the parameter that `fact` is about. */
  passed(call: Invocation, fact: Fact): Fact[] {
    const { program, edges } = this.r;
    const { site, kind } = call;
    if (!this.picked.mayHappen(call)) return [];
    if (kind === 'callback') {
      const feeding = edges.into.get(fact.node).filter((edge) => edge.site === site);
      return feeding.flatMap((edge) => this.heap.crossings.across(edge, fact) ?? []);
    }
    const isList = program.op(fact.node) === Op.Rest;
    const path = isList && fact.path.head !== Step.Deep ? fact.path.tail : fact.path;
    const isGuess = this.isGuess(call);
    const inputs = this.inputs(call, fact).filter(
      ({ node }) => !this.r.ownRows.sinks(call, node, this.policy.kind),
    );
    const isAny = isList && fact.path.head === Step.Element;
    const first = isAny ? program.argument(site, this.r.calls.position(fact.node)) : NONE;
    const isPlain = first !== NONE && program.op(first) !== Op.Spread;
    const later = isPlain ? this.filters.listedAfter(first, fact.state) : fact.state;
    return inputs.map(({ node, steps }) => ({
      node,
      path: path.prependAll(steps),
      state: node === first ? fact.state : later,
      move: 'argument',
      site,
      inferred: kind === 'inferred',
      doubt: isGuess ? { reason: 'guessed-call', site } : undefined,
    }));
  }

  private isGuess({ site, kind }: Invocation): boolean {
    return (
      kind === 'guessed' ||
      (kind === 'direct' && this.r.pointsTo.isSaturated(this.r.program.operand(site, 0)))
    );
  }

  private inputs(call: Invocation, { node, path }: Fact): Input[] {
    const { program, calls } = this.r;
    const { site } = call;
    const op = program.op(node);
    if (op === Op.This) {
      if (path.length === 0 && !this.r.language.isTyped && this.isOwnMethod(node)) return [];
      if (!calls.constructs(call)) return [{ node: program.operand(site, 1), steps: [] }];
      // Of a call that may make any of several classes, the constructor's own `this` says more.
      return [{ node: calls.targets.get(site).length === 1 ? site : NONE, steps: [] }];
    }
    // A keyword that has a parameter of its own is not among the others.
    const isNamed = (at: number): boolean =>
      at !== node && program.op(at) === Op.Parameter && program.name(at) === path.head;
    if (program.flag(node) === Flag.Keywords && program.arguments(call.fn).some(isNamed)) return [];
    if (op !== Op.Rest) return calls.inputsOf(site, node);
    const first = calls.position(node);
    if (path.head === Step.Element || path.head === Step.Deep) return calls.inputsFrom(site, first);
    if (!isDigit(program.string(path.head))) return [];
    const input = calls.input(site, first + Number(program.string(path.head)));
    return input ? [input] : [];
  }

  /** An object that has a method of the repository may hold input, but is none itself. */
  private isOwnMethod(self: number): boolean {
    const { program, pointsTo, heap } = this.r;
    const isClass = (token: number): boolean =>
      program.op(token) === Op.This && heap.libraryParents(token).length === 0;
    return pointsTo.tokens(self).some(isClass);
  }

  /** What the closure that a call runs has captured, for a parameter of the function that made it. */
  captured(call: Invocation, { node, path, state }: Fact): Fact[] | undefined {
    if (call.kind !== 'direct') return undefined;
    return this.r.makers.captured(call, node)?.map(({ node, steps, site }) => ({
      node,
      path: path.prependAll(steps),
      state,
      move: 'argument',
      site,
    }));
  }

  private returned(call: Invocation, fact: Fact, walk: Walk): void {
    const position = this.resultAt(fact);
    const { state } = fact;
    const path = position > 0 ? fact.path.tail : fact.path;
    if (position === 0) this.heap.afterMaking(call, fact, walk);
    const inferred = call.kind === 'inferred';
    const keys = this.keys.of(call, walk.keys);
    const starts = this.r.program
      .returns(call.fn, position)
      .filter((node) => !isForOtherKey(this.r, node, keys))
      .map((node): Fact => ({ node, path, state, move: 'return', site: call.fn, inferred }));
    walk.enter(starts, [call], undefined, keys);
  }

  private library(edge: Edge, fact: Fact, walk: Walk): void {
    const { program, pointsTo, heap } = this.r;
    const name = walk.keys?.get(program.origin(readKey(this.r, edge)));
    const named = name === undefined ? edge : { ...edge, fromSteps: edge.fromSteps.with(0, name) };
    const next = this.heap.crossings.across(named, fact);
    if (!next) return;
    const isGiven = program.op(program.origin(next.node)) === Op.Parameter;
    if (edge.fromSteps[0] !== Step.Result || isGiven) return walk.go(next);
    for (const fn of pointsTo.tokens(next.node)) {
      if (!heap.isFunction(fn)) continue;
      const result = { ...next, path: next.path.tail };
      if (program.arguments(fn).some((at) => this.r.library.filled.has(at))) {
        // A framework fills its parameters, so this call passes nothing to them.
        for (const node of program.returns(fn))
          walk.go({ ...result, node, move: 'return', site: fn });
      } else this.returned({ site: edge.site, fn, kind: 'callback' }, result, walk);
    }
  }

  /** Nothing is known about the callee, so its result may hold whatever it was given. */
  private unknown({ node, path, state }: Fact, walk: Walk): void {
    const { program } = this.r;
    if (path.head === Step.Result || path.head === Step.First || path.isOfFile) return;
    // The generated code of a message, which may not be in the repository, has a getter for each field.
    const field = /^Get([A-Z]\w*)$/.exec(program.spelling(node))?.[1];
    if (field !== undefined && this.r.language.isTyped && program.arity(node) === 2)
      walk.go({ node: program.operand(node, 1), path: path.prepend(program.intern(field)), state });
    const doubt = { reason: 'unknown-call', site: node } as const;
    for (const given of program.operands(node, 1)) {
      const isList = given !== NONE && program.op(program.origin(given)) === Op.Array;
      const inside = isList || given === program.keywords(node) ? [Step.Element] : [];
      const next = { node: given, path: path.none.prependAll(inside), state: state | Bit.Text };
      walk.go({ ...next, move: 'library', site: node, doubt });
    }
  }
}
