import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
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
   * `callback`: a library calls it. `inferred`: it is the one function with the method's name.
   * `guessed`: it is one of a few. `selected`: its name is computed, and starts as this one's does.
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

  private readonly results: Map<number, { slot: number; parameters: number[] }> = new Map();
  private readonly layouts: Map<number, Layout> = new Map();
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

  invoke(invocation: Invocation): void {
    const { program, pointsTo, heap } = this;
    const { site, fn } = invocation;
    this.targets.add(site, invocation);
    this.callers.add(fn, invocation);
    if (this.constructs(invocation)) pointsTo.add(site, heap.instanceOf(fn));
    else this.bindReceiver(site, program.operand(fn, 0));
    const result = this.result(fn);
    pointsTo.connect(result.slot, site);
    for (const parameter of program.operands(fn, 1)) {
      if (program.op(parameter) === Op.Rest) {
        this.fillList(site, parameter);
        continue;
      }
      for (const input of parameter === NONE ? [] : this.inputsOf(site, parameter)) {
        const value = heap.follow(input.node, input.steps);
        pointsTo.connect(value, parameter);
        if (result.parameters.includes(parameter)) pointsTo.connect(value, site);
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

  /** The slot with everything that `fn` returns. */
  returned(fn: number): number {
    const slot = this.pointsTo.newSlot();
    const result = this.result(fn);
    for (const from of [result.slot, ...result.parameters]) this.pointsTo.connect(from, slot);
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

  private layout(node: number): Layout {
    let layout = this.layouts.get(node);
    if (layout) return layout;
    const { program } = this;
    const values = program.operands(node, 2);
    const first = values.findIndex((at) => LISTS.includes(program.op(at)));
    const positions = new Map(values.map((value, at) => [value, at]));
    this.layouts.set(node, (layout = { positions, firstList: first < 0 ? Infinity : first }));
    return layout;
  }

  /** An object that is born with the method is already its `this`, and is no other method's. */
  private bindReceiver(site: number, self: number): void {
    const { program, pointsTo, heap } = this;
    const callee = program.operand(site, 0);
    const receiver = program.operand(site, 1);
    if (program.op(callee) !== Op.Member || program.operand(callee, 0) !== receiver) {
      return pointsTo.connect(receiver, self);
    }
    pointsTo.listen(receiver, (token) => {
      if (!heap.isBornWith(token, program.name(callee))) pointsTo.add(self, token);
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

  /** A returned parameter is kept apart, so that each call gets back only what it passed. */
  private result(fn: number): { slot: number; parameters: number[] } {
    let result = this.results.get(fn);
    if (result) return result;
    const { program } = this;
    this.results.set(fn, (result = { slot: this.pointsTo.newSlot(), parameters: [] }));
    for (const value of program.returns(fn)) {
      for (const candidate of program.candidates(value)) {
        if (program.op(candidate) === Op.Parameter && program.owner(candidate) === fn) {
          result.parameters.push(candidate);
        } else {
          this.pointsTo.connect(candidate, result.slot);
        }
      }
    }
    return result;
  }
}
