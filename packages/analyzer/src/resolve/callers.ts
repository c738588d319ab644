import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Input, Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';

/** The parameter of a wrapper's maker that the wrapper calls, or whose `field` it calls. */
interface Wrapped {
  holder: number;
  field: number;
}

/** Says which calls of a shared helper are about one object or function. Ask once identities have settled. */
export class Callers {
  private readonly byToken: Map<number, MultiMap<number, Invocation>> = new Map();
  private readonly parameters: Map<number, number> = new Map();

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

  /** For the call that a wrapper makes of what its maker was given: the calls of the wrappers around that callee. */
  readonly ofWrapper = memoized((inner: Invocation): Invocation[] | undefined => {
    const { program, calls, library, makers, exported } = this.r;
    const { site, fn } = inner;
    const wrapped = this.wrappedAt(inner);
    if (!wrapped) return undefined;
    const { holder } = wrapped;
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
        makers.captured(call, holder)?.some((input) => this.holds(input, wrapped, fn)) ?? true,
    );
  });

  /** Whether `outer`, the call of another wrapper, may run one that is made around the callee of `inner`. */
  mayRun(outer: Invocation, middle: Invocation, inner: Invocation): boolean {
    const { program, makers, calls } = this.r;
    const [around, within] = [this.wrappedAt(middle), this.wrappedAt(inner)];
    if (!around || !within || around.field !== NONE) return true;
    const isAround = ({ node, steps }: Input): boolean =>
      (steps.length > 0 ? undefined : makers.of(node, middle.fn))?.some(
        ({ call }) =>
          call.fn !== program.owner(within.holder) ||
          calls.inputsOf(call.site, within.holder).some((at) => this.holds(at, within, inner.fn)),
      ) ?? this.holds({ node, steps }, around, middle.fn);
    return makers.captured(outer, around.holder)?.some(isAround) ?? true;
  }

  private wrappedAt({ site, kind }: Invocation): Wrapped | undefined {
    const { program } = this.r;
    const callee = program.origin(program.operand(site, 0));
    const isField = program.op(callee) === Op.Member;
    const holder = this.parameterBehind(isField ? program.operand(callee, 0) : callee);
    if (kind !== 'direct' || holder === NONE || program.owner(site) === program.owner(holder))
      return undefined;
    return { holder, field: isField ? program.name(callee) : NONE };
  }

  private holds({ node, steps }: Input, { field }: Wrapped, fn: number): boolean {
    const { program, pointsTo, constants } = this.r;
    if (steps.length > 0) return true;
    if (field === NONE) return pointsTo.has(node, fn);
    const isWritten = program.op(program.origin(node)) === Op.Object;
    const values = isWritten ? constants.fieldValues(node, field) : [];
    return values.length === 0 || values.some((value) => pointsTo.has(value, fn));
  }
}
