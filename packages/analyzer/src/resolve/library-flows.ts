import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Flow } from '../models/api-graph.js';
import { CONTENT, Step } from '../program/steps.js';
import { EACH_PARAMETER, FILLING, type Position } from '../models/selector.js';
import { MultiMap } from '../program/multi-map.js';
import type { Input } from './call-graph.js';
import type { Edge } from './edges.js';
import type { Resolution } from './resolution.js';
import { select } from './selection.js';

const FIXED_STEPS: Readonly<Record<string, number>> = {
  '()': Step.Result,
  '[]': Step.Element,
  '{}': Step.Key,
  '**': Step.Deep,
  [CONTENT]: Step.Content,
};

/** Whether a flow makes its result of one whole value, whatever the other arguments are. */
function convertsText({ from, to, effect = 'decode' }: Flow): boolean {
  const isFirst = from.base === 'this' || (from.base !== 'result' && from.base.first === 0);
  return (
    isFirst &&
    to.base === 'result' &&
    from.steps.length + to.steps.length === 0 &&
    effect === 'decode'
  );
}

/** Turns the flow rows of a library call into edges, and moves identities along them. */
export class LibraryFlows {
  /** What to do with the argument when a function that a library made is called, by its token. */
  private readonly settlers: MultiMap<number, (call: number) => void> = new MultiMap();
  /** The paths that are the same at every call, as no argument names a field of theirs. */
  private readonly fixedPaths: Map<Position, number[]> = new Map();

  constructor(private readonly r: Resolution) {}

  apply(site: number, flow: Flow, byName: boolean): void {
    const { from, to } = flow;
    const targets = this.values(site, to);
    const link = ({ node, steps }: Input): void => {
      for (const target of targets) {
        this.link(
          {
            site,
            from: node,
            fromSteps: steps,
            to: target.node,
            toSteps: target.steps,
            flow,
            byName,
          },
          to,
        );
      }
    };
    // A map or a set that starts empty is an object too.
    if (
      !byName &&
      to.base === 'result' &&
      flow.mode !== 'derived' &&
      (to.steps.length > 0 || flow.mode === 'copy')
    )
      this.r.pointsTo.add(site, site);
    const isFormatted = flow.effect === 'format' || flow.effect === 'fill';
    if (isFormatted && typeof from.base === 'object' && from.base.keyword === '**')
      return this.eachKeyword(site).forEach(link);
    const entries = flow.to.steps.join('') === '[]' ? this.writtenEntries(site, from) : undefined;
    if (entries) {
      for (const [name, value] of entries)
        this.link(
          { site, from: value, fromSteps: [], to: site, toSteps: [name], flow, byName },
          to,
        );
      return;
    }
    if (!from.steps.includes('(0)')) return this.values(site, from).forEach(link);
    // The data is what a function of the library's making is called with, such as `resolve`.
    const made = this.r.program.operand(site, 0);
    this.settlers.add(made, (call) => {
      const input = this.r.calls.input(call, 0);
      if (input) link(input);
    });
    const { pointsTo, heap } = this.r;
    const slot = pointsTo.newSlot();
    pointsTo.add(slot, made);
    for (const { node, steps } of this.values(site, from)) {
      if (from.parameter === undefined) {
        pointsTo.add(node, node);
        heap.write(node, steps[0] ?? Step.Element, slot);
      } else {
        this.eachParameter(node, from.parameter, (parameter) => pointsTo.add(parameter, made));
      }
    }
  }

  /** In `list.map(String)` the callback is a library's too, and its flow joins two of the call's. */
  applyCallback(site: number, flows: readonly Flow[], byName: boolean): void {
    const { program, pointsTo, api } = this.r;
    const out = flows.find(({ from, to }) => from.steps[0] === '()' && to.base === 'result');
    const fed = out && flows.find(({ to }) => to.parameter === 0);
    const callback = fed ? program.origin(this.values(site, out.from)[0]?.node ?? NONE) : NONE;
    if (!fed || callback === NONE || program.op(callback) === Op.Function) return;
    // `str.strip` is known only by its name.
    const isOfGlobal = program.op(program.origin(program.operand(callback, 0))) === Op.Global;
    pointsTo.listen(callback, (token) => {
      const selector = token < 0 ? api.node(token) : undefined;
      const own =
        selector && (isOfGlobal || !selector.byName)
          ? selector.flows.find(convertsText)
          : undefined;
      if (own) this.apply(site, { ...own, from: fed.from, to: out.to }, byName);
    });
  }

  /** Whether `token` is a function that a library made, which `call` has now been given to. */
  settle(token: number, call: number): void {
    if (!this.settlers.has(token)) return;
    this.r.described.add(call);
    for (const settle of this.settlers.get(token)) settle(call);
  }

  /** The fields of a map that is made from pairs which are all written out, with their keys. */
  private writtenEntries(
    site: number,
    from: Position,
  ): [name: number, value: number][] | undefined {
    const { program } = this.r;
    const list = from.steps.join('') === '[].1' ? program.argument(site, 0) : NONE;
    const pairs = program.op(list) === Op.Array ? program.operands(list) : [];
    const keyOf = (pair: number): number => program.origin(program.operand(pair, 0));
    const isWritten = (pair: number): boolean =>
      program.op(pair) === Op.Array &&
      program.arity(pair) === 2 &&
      program.op(keyOf(pair)) === Op.String;
    if (pairs.length === 0 || !pairs.every(isWritten)) return undefined;
    return pairs.map((pair) => [program.name(keyOf(pair)), program.operand(pair, 1)]);
  }

  /** Each keyword of a format has a slot of its own. */
  private eachKeyword(site: number): Input[] {
    const { program } = this.r;
    return program.operands(program.keywords(site)).map((entry) => ({
      node: program.operand(entry, 1),
      steps: program.op(entry) === Op.Copy ? [Step.Element] : [],
    }));
  }

  private values(site: number, position: Position): Input[] {
    const { program } = this.r;
    const { base } = position;
    let nodes: number[];
    if (base === 'result') nodes = [site];
    else if (base === 'this') nodes = [program.operand(site, 1)];
    else nodes = select(program, site, base);
    const steps = this.path(site, position);
    const values: Input[] = [];
    for (const node of nodes) {
      if (program.op(node) === Op.Spread) {
        values.push({ node: program.operand(node, 0), steps: [Step.Element, ...steps] });
      } else if (node !== NONE) values.push({ node, steps });
    }
    return values;
  }

  private path(site: number, position: Position): number[] {
    let path = this.fixedPaths.get(position);
    if (path) return path;
    const steps = position.steps.filter((step) => step !== '(0)');
    path = steps.flatMap((step) => this.step(site, step));
    if (!steps.some((step) => /\d\]$/.test(step))) this.fixedPaths.set(position, path);
    return path;
  }

  private step(site: number, text: string): number | number[] {
    const { program, constants } = this.r;
    if (text.startsWith('.')) return program.intern(text.slice(1));
    const fixed = FIXED_STEPS[text];
    if (fixed !== undefined) return fixed;
    const given = program.argument(site, Number(text.at(-2)));
    const key = constants.text(given);
    // `Events.SAVED` names one event, whatever its text is.
    const member = program.op(given) === Op.Member ? program.text(given) : '';
    if (text.startsWith('[on')) return program.intern(`${key ?? member} event`);
    const names = text.startsWith('[path') ? key?.match(/[^.[\]]+/g) : undefined;
    if (names) return names.map((name) => program.intern(name));
    const name = key ?? this.identityOf(given);
    return name === undefined ? Step.Element : program.intern(name);
  }

  /** Where types are declared, a key may be an empty value of a type, or a package's own object. */
  private identityOf(key: number): string | undefined {
    const { program, constants, language } = this.r;
    const made = language.isTyped && key !== NONE ? constants.definition(key) : NONE;
    if (made === NONE) return undefined;
    const isOwn = program.isAtTop(made) && (program.isCall(made) || program.op(made) === Op.Object);
    if (isOwn) return `key ${made}`;
    const isTyped = program.op(made) === Op.Object && program.op(made + 1) === Op.Annotate;
    return isTyped ? `key ${program.origin(program.operand(made + 1, 1))}` : undefined;
  }

  private link(edge: Edge, { base, parameter }: Position): void {
    const { edges, calls } = this.r;
    if (parameter !== undefined) {
      this.eachParameter(edge.to, parameter, (to, fn) => {
        const callers = calls.callers.get(fn);
        if (callers.at(-1)?.site !== edge.site) {
          calls.callers.add(fn, { site: edge.site, fn, kind: 'callback' });
        }
        const { site, from, toSteps, flow, byName } = edge;
        for (const steps of parameter === EACH_PARAMETER ? this.fieldsFor(to) : [[]]) {
          const fromSteps = [...edge.fromSteps, ...steps];
          const inward = { site, from, fromSteps, to, toSteps, flow, byName };
          edges.into.add(to, inward);
          this.move(inward, true);
        }
      });
      return;
    }
    if (base === 'result') edges.into.add(edge.to, edge);
    else edges.addWrite(edge);
    this.move(edge, base === 'result');
  }

  /** The ways to a parameter's value in a list of arguments, or in an object of named ones. */
  private fieldsFor(parameter: number): number[][] {
    const { program, calls } = this.r;
    if (program.flag(parameter) === Flag.Keywords) return [[]];
    return [[program.name(parameter)], [program.intern(`${calls.position(parameter)}`)]];
  }

  /** `fresh` is set when the library makes the receiving value. */
  private move(edge: Edge, fresh: boolean): void {
    const { pointsTo, heap } = this.r;
    const { fromSteps, toSteps, flow } = edge;
    if (toSteps.includes(Step.Content) || flow?.from.steps[0] === `.${FILLING}`) return;
    const from = this.withoutOwners(edge, edge.from, fromSteps);
    const to = this.withoutOwners(edge, edge.to, toSteps);
    const [step] = toSteps;
    if (fresh && (step !== undefined || flow?.mode === 'copy')) pointsTo.add(to, to);
    if (flow?.mode === 'derived' || toSteps.length > 1 || step === Step.Key) return;
    if (fromSteps.includes(Step.Key) || fromSteps.includes(Step.Deep)) return;
    const value = this.follow(from, fromSteps);
    if (flow?.mode === 'copy') heap.extend(heap.follow(to, toSteps), value, step !== undefined);
    else if (step !== undefined) pointsTo.listen(to, (token) => heap.write(token, step, value));
    else pointsTo.connect(value, to);
  }

  /** An object with a `find` or an `add` of its own is no list: a row for that name does not look into it. */
  private withoutOwners({ site, byName }: Edge, node: number, steps: readonly number[]): number {
    const { program, pointsTo } = this.r;
    if (!byName || steps.length === 0 || node !== program.operand(site, 1)) return node;
    const owners = this.owners().get(program.name(program.operand(site, 0)));
    if (!owners) return node;
    const slot = pointsTo.newSlot();
    pointsTo.listen(node, (token) => {
      if (!owners.has(token)) pointsTo.add(slot, token);
    });
    return slot;
  }

  /** By name: the objects and classes that are written with such a method. */
  private readonly owners = memoized((): Map<number, Set<number>> => {
    const { program } = this.r;
    const owners = new Map<number, Set<number>>();
    for (const field of program.nodes(Op.Define)) {
      if (program.op(program.origin(program.operand(field, 1))) !== Op.Function) continue;
      const holder = program.origin(program.operand(field, 0));
      const isOfClass = program.is(holder, Op.Member, 'prototype');
      const token = isOfClass
        ? program.operand(program.origin(program.operand(holder, 0)), 0)
        : holder;
      const name = program.name(field);
      owners.set(name, (owners.get(name) ?? new Set<number>()).add(token));
    }
    return owners;
  });

  private follow(node: number, steps: readonly number[]): number {
    const { pointsTo, heap, calls } = this.r;
    if (steps[0] !== Step.Result) return heap.follow(node, steps);
    const slot = pointsTo.newSlot();
    pointsTo.listen(node, (token) => {
      if (heap.isFunction(token)) pointsTo.connect(calls.returned(token), slot);
    });
    return heap.follow(slot, steps.slice(1));
  }

  private eachParameter(
    callback: number,
    index: number,
    visit: (parameter: number, fn: number) => void,
  ): void {
    const { program, pointsTo, heap } = this.r;
    pointsTo.listen(callback, (fn) => {
      if (!heap.isFunction(fn)) return;
      const chosen =
        index === EACH_PARAMETER ? program.arguments(fn) : [program.argument(fn, index)];
      for (const parameter of chosen)
        if (program.op(parameter) === Op.Parameter) visit(parameter, fn);
    });
  }
}
