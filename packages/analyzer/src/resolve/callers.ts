import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';

/** Says which calls of a shared helper are about one object or function. Ask once identities have settled. */
export class Callers {
  private readonly byToken: Map<number, MultiMap<number, Invocation>> = new Map();
  private readonly parameters: Map<number, number> = new Map();
  private readonly wrappers: Map<Invocation, Invocation[] | undefined> = new Map();

  constructor(private readonly r: Resolution) {}

  /** The calls that pass `token` for a parameter. */
  giving(parameter: number, token: number): readonly Invocation[] {
    const { program, calls, pointsTo } = this.r;
    let giving = this.byToken.get(parameter);
    if (giving) return giving.get(token);
    this.byToken.set(parameter, (giving = new MultiMap()));
    for (const call of calls.callers.get(program.owner(parameter))) {
      const given = call.kind === 'callback' ? NONE : calls.argumentFor(call.site, parameter);
      for (const one of pointsTo.tokens(given)) if (one >= 0) giving.add(one, call);
    }
    return giving.get(token);
  }

  /** The one parameter that a value is, also after `fn = promisify(fn)` or a default; else `NONE`. */
  parameterBehind(node: number): number {
    const { program, edges } = this.r;
    const origin = program.origin(node);
    const op = program.op(origin);
    if (op === Op.Parameter) return origin;
    if (op === Op.Member || op === Op.Function) return NONE;
    let parameter = this.parameters.get(origin);
    if (parameter !== undefined) return parameter;
    const values = new Set(program.candidates(origin));
    for (const value of values) {
      const flows = program.isCall(value) ? edges.into.get(value) : [];
      for (const { from, fromSteps, toSteps, flow } of flows) {
        if (flow?.mode === 'same' && fromSteps.length + toSteps.length === 0)
          for (const earlier of program.candidates(from)) values.add(earlier);
      }
    }
    const found = [...values].filter((value) => program.op(value) === Op.Parameter);
    this.parameters.set(origin, (parameter = found.length === 1 ? (found[0] ?? NONE) : NONE));
    return parameter;
  }

  /** For the call that a wrapper makes of its parameter `holder`: the calls of the wrappers around that callee. */
  ofWrapper(call: Invocation, holder: number): Invocation[] | undefined {
    const { program } = this.r;
    if (program.op(holder) !== Op.Parameter || program.owner(call.site) === program.owner(holder))
      return undefined;
    if (!this.wrappers.has(call)) this.wrappers.set(call, this.findWrappers(call, holder));
    return this.wrappers.get(call);
  }

  private findWrappers({ site, fn }: Invocation, holder: number): Invocation[] | undefined {
    const { program, calls, library, makers, pointsTo, exported } = this.r;
    const maker = program.owner(holder);
    let wrapper = program.owner(site);
    while (wrapper !== NONE && program.owner(wrapper) !== maker) wrapper = program.owner(wrapper);
    const callers = calls.callers.get(wrapper);
    const isHanded = program
      .operands(wrapper)
      .some((at) => library.entries.has(at) || library.filled.has(at));
    if (callers.length === 0 || isHanded || exported.has(wrapper)) return undefined;
    if (callers.some((call) => call.kind !== 'direct' || program.isInside(call.site, maker)))
      return undefined;
    return callers.filter(
      (call) =>
        makers
          .captured(call, holder)
          ?.some(({ node, steps }) => steps.length > 0 || pointsTo.has(node, fn)) ?? true,
    );
  }
}
