import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { Resolution } from '../resolve/resolution.js';
import { builtInCall, builtInMember } from './built-ins.js';
import { Frame, Reach } from './frame.js';
import { Identities } from './identities.js';
import { Libraries } from './libraries.js';
import { runFrame } from './steps.js';
import {
  NULL,
  Thing,
  either,
  isLacking,
  isNull,
  isOpaque,
  isThing,
  layersOf,
  lineOf,
  optionsOf,
  scalar,
  unknown,
} from './values.js';
import type { Call, Value } from './values.js';

const MAX_DEPTH = 300;
const MAX_ITEMS = 5000;
const MAX_RECURSION = 6;
/** The names that wrappers give the function which they wrap. */
const WRAPPED = /handler|controller|^(?:f|fn|func|cb)$|view|action|middleware/i;

/** Decides what the machine runs, and may answer in its place. */
export interface Host {
  /** The steps that a call of the repository's own function may take; none leaves it out. */
  allowance(call: Call): number;
  /** Comes before the machine's own reading of a call. */
  call(call: Call): Value | undefined;
  overran(call: Call, steps: number): void;
  /** The result of a call that was not run. */
  skipped(call: Call): Value;
  member?(base: Thing, name: string): Value | undefined;
  /** The result of a call that was run. Nothing says that it never returns. */
  returned?(call: Call, frame: Frame, result: Value | undefined): Value | undefined;
  /** A parameter for which the call says nothing. */
  parameter?(node: number): Value | undefined;
  annotated?(type: Value, parameter: number): Value | undefined;
  stored?(base: Thing, name: string, value: Value): void;
  branched?(guard: number, test: Value, reach: number): void;
  exited?(value: Value, isThrown: boolean): void;
}

/** What a call gives when it never returns. */
export const NEVER: Thing = unknown();
const OUT_OF_STEPS = new RangeError('out of steps');

/**
 * Runs the IR on values that are known in part. It keeps each call, row and instance apart, which
 * the analysis of identities cannot. Nothing of the repository runs for real.
 */
export class Machine {
  readonly program: Program;
  readonly libraries: Libraries;
  readonly identities: Identities;
  /** The latest run of each function. */
  readonly frames: Map<number, Frame> = new Map();
  /** The modules that were not run to their end. */
  readonly unfinished: number[] = [];
  frame: Frame | undefined;
  /** 0 while the application sets itself up. */
  epoch: number = 0;
  host: Host;

  private steps: number = 0;
  private limit: number = Infinity;
  private depth: number = 0;
  private readonly running: Map<number, number> = new Map();

  constructor(
    readonly r: Resolution,
    private readonly setUp: Host & { isEager(module: number): boolean },
    /** For all that one module starts. */
    private readonly moduleSteps: number,
  ) {
    this.program = r.program;
    this.host = setUp;
    this.libraries = new Libraries(r);
    this.identities = new Identities(this);
  }

  get reach(): number {
    return this.frame?.reach ?? Reach.Sure;
  }

  spend(steps: number): void {
    if ((this.steps += steps) > this.limit) throw OUT_OF_STEPS;
  }

  isEager(module: number): boolean {
    return this.setUp.isEager(module);
  }

  make(kind: Thing['is']): Thing {
    return new Thing(kind, this.epoch);
  }

  list(parts: readonly (Value | { spread: Value })[]): Thing {
    const list = this.make('list');
    const items: Value[] = (list.items = []);
    for (const part of parts) {
      if (!('spread' in part)) items.push(part);
      else if (part.spread.is === 'either') {
        items.push(
          ...new Set(part.spread.options.flatMap((one) => (isThing(one) ? (one.items ?? []) : []))),
        );
        list.isPartial ||= part.spread.options.some(isOpaque);
      } else if (isThing(part.spread)) {
        for (const item of part.spread.items ?? []) items.push(item);
        list.isPartial ||= part.spread.isPartial || !part.spread.items;
      }
    }
    this.spend(items.length);
    if (items.length > MAX_ITEMS) list.isPartial = items.splice(MAX_ITEMS).length > 0;
    return list;
  }

  /** Runs the module that holds `node`, once, and gives its frame. */
  load(node: number): Frame | undefined {
    const { base } = this.program.moduleOf(node);
    let frame = this.frames.get(base);
    if (frame || this.depth > MAX_DEPTH) return frame;
    this.frames.set(
      base,
      (frame = new Frame(this.program, this.r.bodies, base, undefined, undefined)),
    );
    const { host, epoch, steps, limit } = this;
    Object.assign(this, { host: this.setUp, epoch: 0, steps: 0, limit: this.moduleSteps });
    try {
      this.run(frame);
    } catch (error) {
      if (error !== OUT_OF_STEPS) throw error;
      this.unfinished.push(frame.node);
    } finally {
      Object.assign(this, { host, epoch, steps, limit });
    }
    return frame;
  }

  exportsOf(node: number): Value {
    return this.identities.valueOf(this.program.moduleOf(node).exports, this.load(node));
  }

  /** Runs `action` within an allowance of steps, and gives nothing when that is not enough. */
  within<T>(allowance: number, action: () => T): T | undefined {
    const outer = this.limit;
    this.limit = Math.min(outer, this.steps + allowance);
    try {
      return action();
    } catch (error) {
      if (error !== OUT_OF_STEPS || this.steps > outer) throw error;
      this.steps = Math.min(this.steps, this.limit);
      return undefined;
    } finally {
      this.limit = outer;
    }
  }

  member(base: Value, name: string): Value {
    if (base.is === 'either')
      return either(
        base.options
          .filter((one) => !isNull(one) || isLacking(one))
          .map((one) => this.member(one, name)),
      );
    // A URL is tried as its path alone.
    if (base.mark === 'route' && /^(?:path|pathname|href)$/.test(name)) return base;
    if (base.is === 'scalar')
      return builtInMember(this, base, name) ?? (base.value === null ? base : unknown());
    const answer = this.host.member?.(base, name);
    if (answer) return answer;
    if (name === 'prototype' && base.is === 'function') return this.prototypeOf(base);
    const line = base.parents.length === 0 ? [base] : lineOf(base);
    for (const holder of line) {
      const value = holder.fields?.get(name) ?? holder.lookUp?.(name);
      // What was once read off a library's class is no field of its own.
      if (value && (holder === base || !isOpaque(holder) || !isOpaque(value)))
        return this.read(base, holder, value);
    }
    const builtIn = builtInMember(this, base, name);
    if (builtIn) return builtIn;
    const opaque =
      line.find(({ library }) => library) ??
      line.find((holder) => holder.isPartial || isOpaque(holder));
    if (!opaque || (name === 'default' && !base.library)) return NULL;
    const value = opaque.library
      ? this.libraries.member(opaque, opaque.library, name)
      : this.make('unknown');
    if (!opaque.library) Object.assign(value, { label: name, mark: base.mark });
    if (opaque.library && opaque !== base && base.is === 'object') value.self = base;
    if (isOpaque(base) && (base.epoch === this.epoch || base.library)) base.set(name, value);
    return value;
  }

  store(
    base: Value,
    name: string,
    value: Value,
    isSure: boolean = this.reach === Reach.Sure,
  ): void {
    for (const holder of optionsOf(base)) {
      if (!isThing(holder)) continue;
      this.host.stored?.(holder, name, value);
      if (this.epoch !== 0 && holder.epoch !== this.epoch) continue;
      if (isThing(value) && value.label === '') value.label = name;
      const old = holder.fields?.get(name);
      const isFresh =
        isSure || old === undefined || isNull(old) || old.is === 'unknown' || name === 'exports';
      if (isFresh) holder.set(name, value);
      else if (
        this.reach > Reach.Unlikely &&
        !(isThing(value) && layersOf(value).includes(old as Thing))
      )
        holder.set(name, either([old, value]));
    }
  }

  /** Calls a value from outside the code. */
  apply(callee: Value, values: readonly Value[], more: Partial<Call> = {}): Value {
    const site = this.frame?.node ?? NONE;
    const results = optionsOf(callee).map((one) =>
      isThing(one)
        ? this.call({ site, self: undefined, values, ...more, callee: one })
        : isLacking(one)
          ? one
          : unknown(),
    );
    const returned = results.filter((result) => result !== NEVER);
    return returned.length > 0 ? either(returned) : NEVER;
  }

  call(call: Call): Value {
    const { callee } = call;
    this.spend(1);
    const method =
      callee.is === 'object' && this.r.language.hasPythonObjects
        ? this.member(callee, '__call__')
        : undefined;
    if (method?.is === 'function') return this.call({ ...call, callee: method, self: callee });
    const answer = callee.native?.(call) ?? this.host.call(call) ?? builtInCall(this, call);
    if (answer) return answer;
    const result =
      callee.is === 'function' && !callee.native ? this.invoke(call) : this.host.skipped(call);
    for (const one of optionsOf(result))
      if (isThing(one) && one.node !== NONE && one !== callee) this.noteWrapper(call, one);
    return result;
  }

  prototypeOf(fn: Thing): Thing {
    const known = fn.fields?.get('prototype');
    if (isThing(known)) return known;
    const prototype = Object.assign(new Thing('object', fn.epoch), {
      label: fn.label,
      node: fn.node,
    });
    fn.set('prototype', prototype.set('constructor', fn));
    return prototype;
  }

  /** An instance whose constructor has not run. */
  instanceOf(fn: Thing): Thing {
    return Object.assign(this.make('object'), {
      parents: [this.prototypeOf(fn)],
      label: fn.label,
      node: fn.node,
    });
  }

  private read(base: Thing, holder: Thing, value: Value): Value {
    if (value.is === 'getter') {
      const result = this.apply(value.wraps ?? NULL, [], { self: base });
      return result === NEVER ? unknown() : result;
    }
    const isMethod =
      value.is === 'function' &&
      holder !== base &&
      !base.fields?.has('constructor') &&
      !value.self &&
      !value.fields?.has('prototype');
    return isMethod && this.r.language.hasPythonObjects ? value.boundTo(base) : value;
  }

  /** A function that a call has made from another is taken to wrap it. */
  private noteWrapper(call: Call, result: Thing): void {
    const isMade = result.library
      ? result.library.call === call
      : result.is === 'function' &&
        result.scope !== undefined &&
        this.program.owner(result.scope.fn) !== NONE;
    if (isMade && !call.values.includes(result)) result.madeAt = call.site;
    if (!isMade || result.wraps || call.values.includes(result)) return;
    const isCode = (value: Value): value is Thing =>
      isThing(value) &&
      (value.wraps !== undefined || (value.is === 'function' && !value.fields?.has('prototype')));
    const parameters = call.callee.library ? [] : this.program.arguments(call.callee.node);
    const named = call.values.find(
      (value, at) => isCode(value) && WRAPPED.test(this.program.text(parameters[at] ?? NONE)),
    );
    const inner =
      named ??
      call.values.findLast(isCode) ??
      call.values
        .flatMap((value) => (isThing(value) && value.fields?.get('handler')) || [])
        .find(isCode);
    if (isThing(inner)) result.wraps = inner;
    if (result.is === 'function' && call.callee.label !== '') result.label = call.callee.label;
  }

  private invoke(call: Call): Value {
    const { program } = this;
    const { callee } = call;
    const fn = callee.node;
    const isConstructed =
      call.isNew || (program.flag(fn) & Flag.Constructor && call.self === undefined);
    const instance = isConstructed ? this.instanceOf(callee) : undefined;
    if (instance) this.identities.remember(program.operand(fn, 0), instance);
    const nesting = this.running.get(fn) ?? 0;
    const allowance =
      nesting < MAX_RECURSION && this.depth < MAX_DEPTH ? this.host.allowance(call) : 0;
    const frame =
      allowance > 0 ? new Frame(program, this.r.bodies, fn, callee.scope, this.frame) : undefined;
    if (frame) {
      this.bind(frame, call, instance ?? callee.self ?? call.self);
      if (this.epoch === 0) this.frames.set(fn, frame);
      this.running.set(fn, nesting + 1);
    }
    let isDone: boolean | undefined;
    try {
      isDone = frame && this.within(allowance, () => this.run(frame));
    } finally {
      this.running.set(fn, nesting);
    }
    if (!frame || !isDone) {
      if (frame) this.host.overran(call, allowance);
      for (const value of [instance, ...call.values])
        if (value?.is === 'object' && value.epoch === this.epoch) value.isPartial = true;
      const result = this.host.skipped(call);
      return instance ?? result;
    }
    const likely = frame.results.filter(({ reach }) => reach > Reach.Unlikely);
    const results = (likely.length > 0 ? likely : frame.results).map(({ value }) => value);
    const result =
      instance ??
      (results.length > 0
        ? either(results)
        : program.returns(fn).length === 0 && program.flag(fn) & Flag.Constructor
          ? NULL
          : undefined);
    return (
      (this.host.returned ? this.host.returned(call, frame, result) : (result ?? unknown())) ??
      NEVER
    );
  }

  private bind(frame: Frame, { values, keywords, isPartial }: Call, self: Value | undefined): void {
    const { program } = this;
    const [receiver = NONE, all = NONE, ...parameters] = program.operands(frame.fn);
    const rest = (from: number): Thing =>
      Object.assign(this.list(values.slice(from)), { isPartial: isPartial ?? false });
    if (!isNull(self)) frame.set(receiver, self);
    if (all !== NONE) frame.set(all, rest(0));
    const named = new Map(keywords?.fields);
    let position = 0;
    for (const parameter of parameters) {
      if (program.op(parameter) === Op.Rest) {
        frame.set(parameter, rest(position));
        position = values.length;
      } else if (program.flag(parameter) === Flag.Keywords) {
        frame.set(
          parameter,
          Object.assign(this.make('object'), {
            fields: named,
            isPartial: keywords?.isPartial ?? isPartial,
          }),
        );
      } else {
        const name = program.text(parameter);
        const value = values[position++] ?? named.get(name);
        named.delete(name);
        const isOpen = isPartial === true || keywords?.isPartial === true;
        frame.set(parameter, value ?? (isOpen ? this.host.parameter?.(parameter) : scalar(null)));
      }
    }
  }

  private run(frame: Frame): true {
    const outer = this.frame;
    this.frame = frame;
    this.depth++;
    try {
      runFrame(this, frame);
    } finally {
      this.frame = outer;
      this.depth--;
    }
    return true;
  }
}
