import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import { mayName } from './keys.js';

/** One of the instances that share `token`: the value `like`, or else what the calls `made` give. */
export interface Instance {
  id: number | string;
  token: number;
  like: number;
  made: ReadonlySet<number> | undefined;
}

/** What a call must pass for `holder`, a parameter or `this`, for a way to go on through it. */
export type Demand = { holder: number } &
  /** An object, or with `at` one that holds it in this field. */
  (
    | { token: number; at?: number }
    | { instance: Instance }
    /** A key that may be this name. */
    | { field: number }
    /** A wrapper, whose call `wraps` runs the function in question, or runs a wrapper that makes `inner`. */
    | { wraps: Invocation; inner?: Invocation }
  );

/** Equal demands have the same name. */
export function nameOf(demand: Demand): string {
  const { holder } = demand;
  if ('token' in demand) return `${holder}.${demand.at} is ${demand.token}`;
  if ('field' in demand) return `${holder} names ${demand.field}`;
  if ('instance' in demand) return `${holder} is like ${demand.instance.id}`;
  return `${holder} wraps ${demand.wraps.fn} ${demand.inner?.site} ${demand.inner?.fn}`;
}

/** Picks the calls of a shared function that are about one object, one callback or one key. */
export class Demands {
  private readonly instances: Map<number, Instance> = new Map();
  private readonly holders: Map<string, Instance | undefined> = new Map();
  private readonly naming: Map<number, readonly Invocation[]> = new Map();

  constructor(private readonly r: Resolution) {}

  /** `token` is any class of the value. */
  instanceLike(node: number, token: number): Instance {
    const { program, makers } = this.r;
    const like = program.origin(node);
    let instance = this.instances.get(like);
    if (instance) return instance;
    const made = makers.of(like, token)?.map(({ call }) => call.site);
    this.instances.set(like, (instance = { id: like, token, like, made: made && new Set(made) }));
    return instance;
  }

  /** The demand that `value` be the object `token`, on the parameter that it is or is a field of. */
  toBe(value: number, token: number): Demand {
    const { program, pointsTo } = this.r;
    const [only = NONE, other] = program.candidates(value).filter((at) => pointsTo.has(at, token));
    const made = other === undefined && only !== NONE ? only : program.origin(value);
    const holder = program.op(made) === Op.Member ? program.origin(program.operand(made, 0)) : NONE;
    return program.op(holder) === Op.Parameter
      ? { holder, token, at: program.name(made) }
      : { holder: made, token };
  }

  /** For a call of a function that has come from elsewhere: what leads to that function. */
  ofCallee(call: Invocation, summarised: number): Demand[] {
    const { program, pointsTo, callers } = this.r;
    const { site, fn, kind } = call;
    if (summarised === NONE && callers.ofWrapper(call)) return [{ holder: site, wraps: call }];
    const callee =
      kind === 'callback'
        ? (program.arguments(site).find((at) => pointsTo.has(at, fn)) ?? NONE)
        : program.operand(site, 0);
    const holder =
      kind === 'callback' || kind === 'direct' ? callers.parameterBehind(callee) : NONE;
    return [this.ofHeldCallee(call) ?? { holder, token: fn }];
  }

  /** For the instance that a getter is read from: that value, in place of the getter's `this`. */
  readFrom({ site }: Invocation, given: readonly Demand[] | undefined): number {
    const { program } = this.r;
    const [demand] = program.flag(site) & Flag.Accessor ? (given ?? []) : [];
    return demand && 'instance' in demand ? demand.instance.like : NONE;
  }

  /** For the call `this.task(…)` of `fn`: the instances whose constructor was given that function. */
  private ofHeldCallee({ site, fn }: Invocation): Demand | undefined {
    const { program } = this.r;
    const callee = program.origin(program.operand(site, 0));
    const holder = program.origin(program.operand(callee, 0));
    if (program.op(callee) !== Op.Member || program.op(holder) !== Op.This) return undefined;
    const key = `${callee} ${fn}`;
    const instance = remember(this.holders, key, () => this.holding(holder, callee, fn));
    return instance && { holder, instance };
  }

  /** The calls that meet a demand; nothing when any call may, as one that is not in sight. */
  meeting(demand: Demand): readonly Invocation[] | undefined {
    const { program, calls, callers, makers } = this.r;
    const { holder } = demand;
    const op = program.op(holder);
    if ('wraps' in demand) {
      const { wraps, inner } = demand;
      const around = callers.ofWrapper(wraps);
      return inner ? around?.filter((call) => callers.mayRun(call, wraps, inner)) : around;
    }
    if ('token' in demand) {
      const { token, at } = demand;
      if (op !== Op.Parameter) return undefined;
      const giving =
        at === undefined ? callers.giving(holder, token) : this.lending(holder, at, token);
      return giving.length > 0 ? giving : undefined;
    }
    if (op !== Op.Parameter && op !== Op.This) return undefined;
    const fn = program.owner(holder);
    const known = 'field' in demand ? this.naming : this.callsAbout(demand.instance);
    const key = 'field' in demand ? demand.field * program.size + holder : holder;
    let found = known.get(key);
    if (!found) {
      const fits = (call: Invocation): boolean =>
        'field' in demand
          ? mayName(this.r, calls.argumentFor(call.site, holder), demand.field)
          : this.isAbout(demand.instance, call, holder);
      known.set(key, (found = calls.callers.get(fn).filter(fits)));
    }
    // Whoever else calls a constructor does not make an instance whose makers are all known.
    const isMade = 'instance' in demand && demand.instance.made !== undefined;
    const isOwn = isMade && found.length > 0 && found.every((call) => calls.constructs(call));
    return (op === Op.This && isOwn) || !makers.isOpen(fn) ? found : undefined;
  }

  /** When a call passes on what its own function is given: the same demands, on that function. */
  handedOn(call: Invocation, given: readonly Demand[], summarised: number): Demand[] {
    const { program, callers } = this.r;
    return given.flatMap((demand): Demand | Demand[] => {
      if ('wraps' in demand) {
        const isWrapped = summarised === NONE && callers.ofWrapper(call) !== undefined;
        return isWrapped ? { holder: call.site, wraps: call, inner: demand.wraps } : [];
      }
      const passed = program.origin(this.passedFor(call, demand.holder));
      const isSelf = 'instance' in demand && program.op(passed) === Op.This;
      const holder = isSelf ? passed : callers.parameterBehind(passed);
      return holder === NONE || program.owner(holder) === summarised ? [] : { ...demand, holder };
    });
  }

  /** The calls whose argument for a parameter may hold `token` in the field `at`. */
  private lending(parameter: number, at: number, token: number): readonly Invocation[] {
    const { program, calls, pointsTo, constants, makers } = this.r;
    const fn = program.owner(parameter);
    if (makers.isOpen(fn)) return [];
    const mayHold = (value: number): boolean =>
      pointsTo.has(value, token) || pointsTo.isSaturated(value);
    return calls.callers.get(fn).filter(({ site }) =>
      calls.inputsOf(site, parameter).some(({ node, steps }) => {
        const isOne = steps.length === 0 && pointsTo.tokens(node).length === 1;
        const values = isOne ? constants.fieldValues(node, at) : [];
        return values.length === 0 || values.some(mayHold);
      }),
    );
  }

  private passedFor(call: Invocation, holder: number): number {
    const { program, calls } = this.r;
    if (program.op(holder) !== Op.This) return calls.argumentFor(call.site, holder);
    return calls.constructs(call) ? call.site : program.operand(call.site, 1);
  }

  private readonly callsAbout = memoized<Instance, Map<number, readonly Invocation[]>>(
    () => new Map(),
  );

  private isAbout({ token, like, made }: Instance, call: Invocation, holder: number): boolean {
    const { makers, kin } = this.r;
    const passed = this.passedFor(call, holder);
    // One call may make an instance of any of several classes.
    if (passed === call.site)
      return (
        made?.has(call.site) !== false && kin.mayBeOf(like, this.r.program.operand(call.fn, 0))
      );
    if (!kin.mayBeSame(like, passed)) return false;
    const theirs = made && passed !== NONE ? makers.of(passed, token) : undefined;
    return theirs?.some((its) => made?.has(its.call.site)) ?? true;
  }

  private holding(self: number, callee: number, fn: number): Instance | undefined {
    const { program, pointsTo, heap, edges, calls, callers, makers } = this.r;
    if (pointsTo.isSaturated(callee) || pointsTo.tokens(callee).length < 2) return undefined;
    const classes = pointsTo.tokens(self).filter((token) => program.op(token) === Op.This);
    const writes = classes
      .flatMap((own) => heap.ancestry(own))
      .flatMap((token) => edges.onToken(token)?.visibleTo(program.name(callee)) ?? [])
      .filter(({ from, toSteps }) => toSteps.length === 0 || pointsTo.has(from, fn));
    const made = new Set<number>();
    for (const { from, to, toSteps } of writes) {
      const given = callers.parameterBehind(from);
      const maker = program.owner(given);
      const isOwn = toSteps.length > 0 && program.origin(to) === program.operand(maker, 0);
      if (given === NONE || !isOwn || makers.isOpen(maker)) return undefined;
      for (const call of callers.giving(given, fn)) {
        if (!calls.constructs(call)) return undefined;
        made.add(call.site);
      }
    }
    const [token] = classes;
    return token === undefined || made.size === 0
      ? undefined
      : { id: `${callee} ${fn}`, token, like: self, made };
  }
}
