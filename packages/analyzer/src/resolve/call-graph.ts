import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Program } from '../program/program.js';
import { Step } from '../program/steps.js';
import type { Edges } from './edges.js';
import type { Heap } from './heap.js';
import type { PointsTo } from './points-to.js';
import { isOpen } from './selection.js';

export interface Invocation {
  site: number;
  fn: number;
  /**
   * `callback`: a library calls it. `inferred`: it has the method's name, and fits the receiver.
   * `guessed`: the same, but libraries use that name too. `selected`: its name is computed, and starts as this one's does.
   */
  kind: 'direct' | 'callback' | 'inferred' | 'guessed' | 'selected';
}

/** A value, and the steps into it, that a call passes for one parameter. */
export interface Input {
  node: number;
  steps: number[];
}

/** The parameters of a function, or the arguments of a call. */
interface Layout {
  positions: ReadonlyMap<number, number>;
  /** The position of the first rest list or spread. */
  firstList: number;
}

/** What a function gives: its own values, some of its parameters, and the results of others. */
interface Result {
  slot: number;
  parameters: number[];
  callbacks: number[];
}

const LISTS: readonly Op[] = [Op.Rest, Op.Spread];
/** Up to here, searching the arguments of a call is cheaper than keeping their layout. */
const SHORT_LIST = 16;

/** Which functions each call may run, and what it passes to them. */
export class CallGraph {
  readonly targets: MultiMap<number, Invocation> = new MultiMap();
  readonly callers: MultiMap<number, Invocation> = new MultiMap();
  /** The calls of each field that is picked by the start of its name. */
  readonly selections: MultiMap<number, number> = new MultiMap();
  /** Functions that copy the fields of their other arguments into the first. */
  readonly mixers: Set<number> = new Set();

  private readonly results: Map<number, Result> = new Map();
  private readonly returns: Map<number, number> = new Map();
  /** The objects that have been made the `this` of their method of some name. */
  private readonly bound: Set<string> = new Set();
  /** By call: the members that stand for its results after the first. */
  private readonly laterResults: MultiMap<number, number> = new MultiMap();
  private readonly usedLists: Set<number> = new Set();

  constructor(
    private readonly program: Program,
    private readonly pointsTo: PointsTo,
    private readonly heap: Heap,
    private readonly edges: Edges,
  ) {}

  /** Says that the code reads this `arguments` or rest list, so that calls must fill it. */
  useList(rest: number): void {
    this.usedLists.add(rest);
    this.pointsTo.add(rest, rest);
  }

  useResult(member: number): void {
    this.laterResults.add(this.program.operand(member, 0), member);
  }

  invoke(invocation: Invocation): void {
    const { program, pointsTo, heap } = this;
    const { site, fn } = invocation;
    this.targets.add(site, invocation);
    this.callers.add(fn, invocation);
    if (invocation.kind === 'guessed') return;
    if (this.constructs(invocation)) pointsTo.add(site, heap.instanceOf(fn));
    else this.bindReceiver(invocation);
    const result = this.result(fn);
    pointsTo.connect(result.slot, site);
    for (const member of this.laterResults.get(site))
      for (const value of program.returns(fn, program.resultPosition(member)))
        pointsTo.connect(value, member);
    for (const parameter of program.operands(fn, 1)) {
      if (program.op(parameter) === Op.Rest) {
        this.fillList(site, parameter);
        continue;
      }
      for (const input of parameter === NONE ? [] : this.inputsOf(site, parameter)) {
        const value = heap.follow(input.node, input.steps);
        pointsTo.connect(value, parameter);
        if (result.parameters.includes(parameter)) pointsTo.connect(value, site);
        if (result.callbacks.includes(parameter)) this.connectResults(value, site);
      }
    }
    if (this.mixers.has(fn)) this.mix(site);
  }

  /** Whether the call makes an instance, and does not run a constructor on one that it is given. */
  constructs({ site, fn }: Invocation): boolean {
    const { program } = this;
    if (program.op(site) === Op.New) return true;
    const receiver = program.operand(site, 1);
    const isGiven = receiver !== NONE && receiver !== program.operand(program.operand(site, 0), 0);
    return (program.flag(fn) & Flag.Constructor) !== 0 && !isGiven;
  }

  /** What a call may pass for one parameter, by name or by position. */
  inputsOf(site: number, parameter: number): Input[] {
    const { program } = this;
    const keywords = program.keywords(site);
    if (program.flag(parameter) === Flag.Keywords) {
      return keywords === NONE ? [] : [{ node: keywords, steps: [] }];
    }
    const named = keywords === NONE ? NONE : program.keyword(site, program.text(parameter));
    if (named !== NONE) return [{ node: named, steps: [] }];
    const position = this.position(parameter);
    const input = this.followsRest(parameter, position) ? undefined : this.input(site, position);
    const inputs = input ? [input] : [];
    const isWritten = input?.steps.length === 0;
    if (!isWritten && isOpen(program, site))
      inputs.push({ node: keywords, steps: [program.name(parameter)] });
    return inputs;
  }

  /** The argument that a call writes for one parameter, or `NONE`. */
  argumentFor(site: number, parameter: number): number {
    return this.inputsOf(site, parameter)[0]?.node ?? NONE;
  }

  /** The values that the callees of a call return. */
  resultsOf(site: number): number[] {
    return this.targets.get(site).flatMap(({ fn }) => this.program.returns(fn));
  }

  /** The slot with everything that `fn` returns. */
  returned(fn: number): number {
    let slot = this.returns.get(fn);
    if (slot !== undefined) return slot;
    this.returns.set(fn, (slot = this.pointsTo.newSlot()));
    const result = this.result(fn);
    for (const from of [result.slot, ...result.parameters]) this.pointsTo.connect(from, slot);
    for (const callback of result.callbacks) this.connectResults(callback, slot);
    return slot;
  }

  /** Where a parameter or a rest list starts among the arguments. */
  position(parameter: number): number {
    return this.layout(this.program.owner(parameter)).positions.get(parameter) ?? 0;
  }

  /** What a call passes at one position, which may be an element of a spread list. */
  input(site: number, position: number): Input | undefined {
    const { program } = this;
    const start = position < SHORT_LIST ? 0 : Math.min(position, this.layout(site).firstList);
    for (let at = start; at <= position; at++) {
      const argument = program.argument(site, at);
      if (argument === NONE) return undefined;
      if (program.op(argument) === Op.Spread) {
        return { node: program.operand(argument, 0), steps: [program.intern(`${position - at}`)] };
      }
      if (at === position) return { node: argument, steps: [] };
    }
    return undefined;
  }

  /** What a call passes from one position on. */
  inputsFrom(site: number, position: number): Input[] {
    return this.program.arguments(site).flatMap((argument, at): Input[] => {
      if (this.program.op(argument) === Op.Spread) {
        return [{ node: this.program.operand(argument, 0), steps: [Step.Element] }];
      }
      return at >= position ? [{ node: argument, steps: [] }] : [];
    });
  }

  private followsRest(parameter: number, position: number): boolean {
    return this.layout(this.program.owner(parameter)).firstList < position;
  }

  private readonly layout = memoized((node: number): Layout => {
    const { program } = this;
    const values = program.operands(node, 2);
    const first = values.findIndex((at) => LISTS.includes(program.op(at)));
    const positions = new Map(values.map((value, at) => [value, at]));
    return { positions, firstList: first < 0 ? Infinity : first };
  });

  /** An object is the `this` of the method that it has itself, and not of its namesakes. */
  private bindReceiver({ site, fn, kind }: Invocation): void {
    const { program, pointsTo, heap } = this;
    const callee = program.operand(site, 0);
    const receiver = program.operand(site, 1);
    if (
      kind !== 'direct' ||
      program.op(callee) !== Op.Member ||
      program.operand(callee, 0) !== receiver
    ) {
      return pointsTo.connect(receiver, program.operand(fn, 0));
    }
    if (this.targets.get(site).length > 1) return;
    const name = program.name(callee);
    pointsTo.listen(receiver, (token) => {
      const key = `${token} ${name}`;
      if (heap.isBornWith(token, name) || !heap.holdsFields(token) || this.bound.has(key)) return;
      this.bound.add(key);
      const methods = pointsTo.newSlot();
      heap.read(token, name, methods);
      pointsTo.listen(methods, (method) => {
        if (heap.isFunction(method)) pointsTo.add(program.operand(method, 0), token);
      });
    });
  }

  private fillList(site: number, rest: number): void {
    if (!this.usedLists.has(rest)) return;
    const first = this.position(rest);
    const spreads = this.program.arguments(site).some((at) => this.program.op(at) === Op.Spread);
    const count = Math.min(10, this.program.arguments(site).length - first + (spreads ? 3 : 0));
    for (let at = 0; at < count; at++) {
      const input = this.input(site, first + at);
      if (!input) return;
      const value = this.heap.follow(input.node, input.steps);
      this.heap.write(rest, this.program.intern(`${at}`), value);
    }
  }

  private mix(site: number): void {
    const to = this.program.argument(site, 0);
    if (to === NONE) return;
    for (const { node, steps } of this.inputsFrom(site, 1)) {
      this.heap.extend(to, this.heap.follow(node, steps), false);
      this.edges.addWrite({ site, from: node, fromSteps: steps, to, toSteps: [] });
    }
  }

  /** What a call gives back of the function's own parameters goes only to those who passed it. */
  private connectResult(value: number, fn: number, result: Result): void {
    const { program, pointsTo } = this;
    const given =
      program.op(value) === Op.Call
        ? program.arguments(value).flatMap((at) => program.candidates(at))
        : [];
    const handedOn = given.filter((at) => program.isParameterOf(at, fn));
    if (handedOn.length === 0) return pointsTo.connect(value, result.slot);
    pointsTo.listen(value, (token) => {
      const parameter = handedOn.find((at) => pointsTo.has(at, token));
      if (parameter === undefined) return pointsTo.add(result.slot, token);
      if (result.parameters.includes(parameter)) return;
      result.parameters.push(parameter);
      pointsTo.connect(parameter, this.returns.get(fn) ?? NONE);
      for (const { site, kind } of this.callers.get(fn)) {
        for (const { node, steps } of kind === 'callback' || kind === 'guessed'
          ? []
          : this.inputsOf(site, parameter))
          pointsTo.connect(this.heap.follow(node, steps), site);
      }
    });
  }

  private connectResults(callback: number, to: number): void {
    const { pointsTo, heap } = this;
    pointsTo.listen(callback, (fn) => {
      if (heap.isFunction(fn)) pointsTo.connect(this.returned(fn), to);
    });
  }

  /** Parameters are kept apart, so that each call gets back only what comes of its own arguments. */
  private result(fn: number): Result {
    let result = this.results.get(fn);
    if (result) return result;
    const { program } = this;
    this.results.set(
      fn,
      (result = { slot: this.pointsTo.newSlot(), parameters: [], callbacks: [] }),
    );
    const isOwn = (node: number): boolean => program.isParameterOf(node, fn);
    for (const value of program.returns(fn)) {
      for (const candidate of program.candidates(value)) {
        const callee =
          program.op(candidate) === Op.Call ? program.origin(program.operand(candidate, 0)) : NONE;
        if (isOwn(candidate)) result.parameters.push(candidate);
        else if (isOwn(callee)) result.callbacks.push(callee);
        else this.connectResult(candidate, fn, result);
      }
    }
    return result;
  }
}
