import { NONE } from '@bug-hunter/code-index/internal';
import { groupBy, memoized } from '@bug-hunter/contracts/internal';
import type { Program } from '../program/program.js';
import type { Resolution } from '../resolve/resolution.js';
import { callThing } from './calls.js';
import { runFrame } from './control.js';
import { Frame, Reach } from './frame.js';
import { Identities } from './identities.js';
import { Libraries } from './libraries.js';
import { readMember, storeMember } from './members.js';
import { Modules } from './modules.js';
import { methodOf } from './typed-values.js';
import {
  MAX_ITEMS,
  NEVER,
  Thing,
  asksNothing,
  either,
  isLacking,
  isOpaque,
  isThing,
  optionsOf,
  scalar,
  unknown,
  type Call,
  type Scalar,
  type Value,
} from './values.js';

/** Of calls and modules inside each other. */
const MAX_DEPTH = 300;

/** Decides what the machine runs, and may answer in its place. */
export interface Host {
  /** The steps that a call of the repository's own function may take; none leaves it out. */
  allowance(call: Call): number;
  /** Comes before the machine's own reading of a call. */
  call(call: Call): Value | undefined;
  overran(call: Call, steps: number): void;
  /** The result of a call that was not run. */
  skipped(call: Call): Value;
  /** A result after the first of a call that was not run, given that first one. */
  laterResult?(first: Value, site: number, position: number): Value | undefined;
  /** A member of a library's value, or of what an earlier run for the same request has made. */
  member?(base: Thing, name: string): Value | undefined;
  /** What a variable, a field or a call is taken to hold, going by what the code calls it. */
  named?(node: number, value: Value): Value;
  /** Comes before the machine's own reading of an operator. */
  operated?(node: number, left: Value, right: Value): Value | undefined;
  /** The result of a call that was run. Nothing says that it never returns. */
  returned?(call: Call, frame: Frame, result: Value | undefined): Value | undefined;
  /** A parameter for which the call says nothing. */
  parameter?(node: number): Value | undefined;
  annotated?(type: Value, parameter: number): Value | undefined;
  stored?(base: Thing, name: string, value: Value): void;
  branched?(guard: number, test: Value, reach: number): void;
  /** An empty value has been chosen among others, because this guard holds. */
  merged?(value: Scalar, guard: number): Value;
  /** The value of a variable none of whose assignments has run. */
  unset?(frame: Frame): Value;
  exited?(value: Value): void;
  /** Gives a node, which `caught` gets back. */
  thrown?(value: Value, isCaught: boolean): number;
  caught?(guard: number, cause: number): void;
}

/** Stands for a function of a language's own library. Gives nothing to leave the call unread. */
export type Global = (m: Machine, call: Call) => Value | undefined;

const OUT_OF_STEPS = new RangeError('out of steps');

/**
 * Runs the IR on values that are known in part. It keeps each call, row and instance apart, which
 * the analysis of identities cannot. Nothing of the repository runs for real.
 */
export class Machine {
  readonly program: Program;
  readonly libraries: Libraries;
  readonly identities: Identities;
  readonly modules: Modules;
  /** The latest run of each function. */
  readonly frames: Map<number, Frame> = new Map();
  /** How many runs of each function are under way. */
  readonly running: Uint8Array;
  /** The modules that were not run to their end. */
  readonly unfinished: number[] = [];
  frame: Frame | undefined;
  /** 0 while the application sets itself up. */
  epoch: number = 0;
  host: Host;
  /** The steps that are left for all further work. */
  fuel: number = 0;
  /** The results after the first, of the call that has just ended, if they are known. */
  later: readonly Value[] | undefined;
  /** How many values have been thrown. */
  throws: number = 0;

  private readonly loaded: Set<number> = new Set();
  private steps: number = 0;
  private limit: number = Infinity;
  private depth: number = 0;

  constructor(
    readonly r: Resolution,
    readonly setUp: Host & { isEager(module: number): boolean },
    /** For all that one module starts. */
    private readonly moduleSteps: number,
  ) {
    this.program = r.program;
    this.host = setUp;
    this.running = new Uint8Array(r.program.size);
    this.libraries = new Libraries(r);
    this.identities = new Identities(this);
    this.modules = new Modules(this);
  }

  get reach(): number {
    return this.frame?.reach ?? Reach.Sure;
  }

  /** May be called only below `within` or `load`. */
  spend(steps: number): void {
    this.fuel -= steps;
    if ((this.steps += steps) > this.limit || this.fuel < 0) throw OUT_OF_STEPS;
  }

  /** Ends the outermost `within`. */
  stop(): never {
    this.steps = Infinity;
    throw OUT_OF_STEPS;
  }

  /** Runs `action` within an allowance of steps, and gives nothing when that is not enough. */
  within<T>(allowance: number, action: () => T): T | undefined {
    const outer = this.limit;
    if (outer === Infinity) this.steps = 0;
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

  make(kind: Thing['is'], label?: string, node?: number): Thing {
    return new Thing(kind, this.epoch, label, node);
  }

  list(items: readonly Value[]): Thing {
    const list = this.make('list');
    this.spend(items.length);
    list.items = items.slice(0, MAX_ITEMS);
    return list.partial(items.length > MAX_ITEMS);
  }

  /** A list of the items of all these values. */
  spread(values: readonly Value[]): Thing {
    const lists = values.flatMap(optionsOf).filter(isThing);
    const items = values.flatMap((value) => {
      const all = optionsOf(value).flatMap((one) => (isThing(one) ? (one.items ?? []) : []));
      this.spend(all.length >> 2);
      return value.is === 'either' ? [...new Set(all)] : all;
    });
    const list = this.list(items);
    return list.partial(
      list.isPartial || lists.some((one) => one.isPartial || isOpaque(one) || !one.items),
    );
  }

  /** Runs the module that holds `node`, once, and gives its frame. */
  load(node: number): Frame | undefined {
    const { base } = this.program.moduleOf(node);
    let frame = this.frames.get(base);
    if (frame || this.depth > MAX_DEPTH) return frame;
    frame = new Frame(this.program, this.r.bodies, base, undefined, undefined);
    this.frames.set(base, frame);
    const { host, epoch, steps, limit } = this;
    [this.host, this.epoch, this.steps, this.limit] = [this.setUp, 0, 0, this.moduleSteps];
    try {
      this.run(frame);
    } catch (error) {
      if (error !== OUT_OF_STEPS) throw error;
      this.unfinished.push(frame.node === NONE ? base : frame.node);
    } finally {
      [this.host, this.epoch, this.steps, this.limit] = [host, epoch, steps, limit];
    }
    return frame;
  }

  /** Runs every file of the package whose exports these are, as any of them may set its variables. */
  loadPackage(exports: number): void {
    if (this.loaded.has(exports)) return;
    this.loaded.add(exports);
    for (const { base } of this.packages().get(exports) ?? []) this.load(base);
  }

  private readonly packages = memoized(() =>
    groupBy(this.program.modules, ({ exports }) => exports),
  );

  exportsOf(node: number): Value {
    return this.identities.valueOf(this.program.moduleOf(node).exports, this.load(node));
  }

  member(base: Value, name: string): Value {
    return readMember(this, base, name);
  }

  store(base: Value, name: string, value: Value, isSure?: boolean): void {
    storeMember(this, base, name, value, isSure ?? this.reach === Reach.Sure);
  }

  /** Calls a value. */
  apply(callee: Value, values: readonly Value[], more: Partial<Call> = {}): Value {
    if (callee.mark === 'privilege' && asksNothing(values[0])) return scalar(true);
    if (callee.is === 'scalar') return isLacking(callee) ? callee : unknown();
    if (callee.is === 'either') {
      const results = callee.options.map((one) => this.apply(one, values, more));
      const returned = results.filter((result) => result !== NEVER);
      return returned.length > 0 ? either(returned) : NEVER;
    }
    const { site = this.frame?.node ?? NONE, self, keywords, isPartial, isNew } = more;
    this.spend(1);
    if (this.depth > MAX_DEPTH) return unknown();
    this.depth++;
    try {
      return callThing(this, { site, callee, self, values, keywords, isPartial, isNew });
    } finally {
      this.depth--;
    }
  }

  /** Throws a value at the current node, to the nearest `catch` through all the calls that lead there. */
  raise(value: Value): Thing {
    let reach: number = Reach.Sure;
    this.throws++;
    let [frame, catcher] = [this.frame, NONE];
    for (; frame; frame = frame.caller) {
      reach = Math.min(reach, frame.reachOf(frame.node));
      if ((catcher = frame.catcher()) !== NONE) break;
    }
    const cause = this.host.thrown?.(value, frame !== undefined) ?? NONE;
    const earlier = frame?.thrown?.get(catcher);
    if (frame && (!earlier || reach > earlier.reach))
      (frame.thrown ??= new Map()).set(catcher, { reach, cause });
    else if (earlier?.cause === NONE) earlier.cause = cause;
    return NEVER;
  }

  prototypeOf(fn: Thing): Thing {
    const known = fn.fields?.get('prototype');
    if (isThing(known)) return known;
    const prototype = new Thing('object', fn.epoch, fn.label, fn.node);
    if (this.r.language.isTyped)
      prototype.lookUp = (name): Value | undefined => methodOf(this, fn.node, name);
    fn.set('prototype', prototype.set('constructor', fn));
    return prototype;
  }

  /** An instance whose constructor has not run. */
  instanceOf(fn: Thing): Thing {
    return this.make('object', fn.label, fn.node).inherit([this.prototypeOf(fn)]);
  }

  run(frame: Frame): true {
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
