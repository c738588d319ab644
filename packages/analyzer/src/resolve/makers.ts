import { NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Step } from '../program/steps.js';
import type { Input, Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';

/** Past this a value may come from any call, which can add a flow but never hide one. */
const MAX_VALUES = 400;

/** The call that made a value, and the calls whose results it was on its way out. */
export interface Making {
  call: Invocation;
  outer: Making | undefined;
}

/**
 * All instances of a class share one token, and so do all closures and objects that one function
 * makes. This tells them apart, by the calls that a value can have come from.
 */
export class Makers {
  private readonly known: Map<number, readonly Making[] | undefined> = new Map();

  constructor(private readonly r: Resolution) {}

  /** How the value has come to be `token`; nothing when that is not known for every way. */
  of(node: number, token: number): readonly Making[] | undefined {
    const key = this.r.program.origin(node) * this.r.program.size + token;
    return remember(this.known, key, () => this.search(node, token));
  }

  /** Whether two values may be the same one of those that share `token`. */
  mayBeSame(one: number, other: number, token: number): boolean {
    const ours = this.of(one, token);
    const theirs = ours && this.of(other, token);
    return !theirs || ours.some(({ call }) => theirs.some((its) => its.call.site === call.site));
  }

  /** Whether the value may be what the call at `site` gives, which has another call make `token`. */
  mayComeFrom(node: number, token: number, site: number): boolean {
    const passes = (making: Making | undefined): boolean =>
      making !== undefined && (making.call.site === site || passes(making.outer));
    return this.of(node, token)?.some(({ outer }) => !outer || passes(outer)) ?? true;
  }

  /** What the closure that `call` runs has captured for a parameter of the function that made it. */
  captured({ site, fn }: Invocation, parameter: number): (Input & { site: number })[] | undefined {
    const { program, calls } = this.r;
    if (program.owner(fn) !== program.owner(parameter) || program.op(parameter) !== Op.Parameter)
      return undefined;
    const callee = program.origin(program.operand(site, 0));
    const isMethod = program.op(callee) === Op.Member && this.isFieldOfMade(callee, fn);
    const made = isMethod ? this.ofHolder(program.operand(callee, 0), fn) : this.of(callee, fn);
    const passed = ({ call, outer }: Making, to: number): (Input & { site: number })[] =>
      calls.inputsOf(call.site, to).flatMap((input) => {
        const value = program.origin(input.node);
        const isHandedOn =
          input.steps.length === 0 && outer && program.isParameterOf(value, outer.call.fn);
        return isHandedOn ? passed(outer, value) : [{ ...input, site: call.site }];
      });
    return made?.flatMap((making) => passed(making, parameter));
  }

  private isFieldOfMade(callee: number, fn: number): boolean {
    const { program, pointsTo } = this.r;
    const tokens = pointsTo.tokens(program.operand(callee, 0));
    return (
      tokens.length === 1 &&
      program.op(tokens[0] ?? NONE) === Op.Object &&
      program.owner(tokens[0] ?? NONE) === program.owner(fn)
    );
  }

  private ofHolder(holder: number, fn: number): readonly Making[] | undefined {
    return this.of(holder, this.r.pointsTo.tokens(holder)[0] ?? fn);
  }

  private search(start: number, token: number): Making[] | undefined {
    const { program, pointsTo, calls } = this.r;
    const isInstance = program.op(token) === Op.This;
    const values = new Map<number, Making | undefined>();
    const found: Making[] = [];
    let isShared = false;
    const add = (node: number, outer: Making | undefined): void => {
      const value = program.origin(node);
      const holds = isInstance ? pointsTo.tokens(value).length > 0 : pointsTo.has(value, token);
      if (!holds && !pointsTo.isSaturated(value)) return;
      if (!values.has(value)) values.set(value, outer);
      // It is reached in two ways, so neither says what its function was given.
      else if (values.get(value) !== outer) isShared = true;
    };
    add(start, undefined);
    for (const [value, outer] of values) {
      if (values.size > MAX_VALUES || pointsTo.isSaturated(value)) return undefined;
      const targets = program.isCall(value) ? calls.targets.get(value) : [];
      for (const call of targets) {
        const isMaker = isInstance ? calls.constructs(call) : call.fn === program.owner(token);
        if (isMaker) found.push({ call, outer });
        else for (const result of program.returns(call.fn)) add(result, { call, outer });
      }
      if (targets.length > 0) continue;
      if (outer && program.isParameterOf(value, outer.call.fn)) {
        add(calls.argumentFor(outer.call.site, value), outer.outer);
        continue;
      }
      // A method that returns `this` gives back the receiver of that one call.
      if (program.op(value) === Op.This && program.owner(value) === outer?.call.fn) {
        const receiver = program.operand(outer.call.site, 1);
        if (pointsTo.tokens(receiver).length === 0) return undefined;
        add(receiver, outer.outer);
        continue;
      }
      if (program.op(value) === Op.This) {
        const callers = calls.callers.get(program.owner(value));
        if (!isInstance || this.isOpen(program.owner(value))) return undefined;
        for (const call of callers) {
          if (calls.constructs(call)) found.push({ call, outer: undefined });
          else if (pointsTo.tokens(program.operand(call.site, 1)).length === 0) return undefined;
          else add(program.operand(call.site, 1), undefined);
        }
        continue;
      }
      const earlier = this.earlier(value);
      if (!earlier?.length) return undefined;
      for (const next of earlier) add(next, program.choices(value) ? outer : undefined);
    }
    if (found.length === 0) return undefined;
    return isShared ? found.map(({ call }) => ({ call, outer: undefined })) : found;
  }

  /** Whether code that is not in sight may call the function. */
  isOpen(fn: number): boolean {
    const { calls, exported, entrances } = this.r;
    const callers = calls.callers.get(fn);
    return (
      callers.length === 0 ||
      callers.some(({ kind }) => kind === 'callback') ||
      exported.has(fn) ||
      entrances.runs(fn)
    );
  }

  private earlier(value: number): number[] | undefined {
    const { program, pointsTo, calls, edges, heap } = this.r;
    const op = program.op(value);
    if (op === Op.Parameter) {
      if (this.isOpen(program.owner(value))) return undefined;
      const inputs = calls.callers
        .get(program.owner(value))
        .flatMap(({ site }) => calls.inputsOf(site, value));
      return inputs.every(({ steps }) => steps.length === 0)
        ? inputs.map(({ node }) => node)
        : undefined;
    }
    if (op === Op.Call) {
      const flows = edges.into.get(value);
      return flows.every(({ fromSteps }) => fromSteps.length === 0)
        ? flows.map(({ from }) => from)
        : undefined;
    }
    if (op !== Op.Member) return program.choices(value);
    const base = program.operand(value, 0);
    if (pointsTo.isSaturated(base)) return undefined;
    const writes = pointsTo
      .tokens(base)
      .flatMap((token) => heap.sourcesOf(token))
      .flatMap((token) => edges.onToken(token)?.visibleTo(program.name(value)) ?? [])
      .filter(({ toSteps }) => toSteps.length > 0 && toSteps[0] !== Step.Key);
    const isPlain = writes.every(
      ({ fromSteps, toSteps }) => fromSteps.length === 0 && toSteps.length === 1,
    );
    return isPlain ? writes.map(({ from }) => from) : undefined;
  }
}
