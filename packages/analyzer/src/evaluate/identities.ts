import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Reach, type Frame } from './frame.js';
import type { Machine } from './machine.js';
import { asDefault, ofType } from './typed-values.js';
import { NULL, Thing, either, isLacking, isNull, isOpaque, isThing, unknown } from './values.js';
import type { Value } from './values.js';

const MAX_NESTING = 200;

/** Finds the value of a node: in a frame, on demand, or else from the analysis of identities. */
export class Identities {
  /** The latest thing that each allocating node has made. */
  private readonly made: Map<number, Thing> = new Map();
  /** Imports, and what is only read off them, wait until they are used. So do the cycles between them. */
  private readonly deferred: Uint8Array;
  private readonly pending: Uint8Array;
  private nesting: number = 0;

  constructor(private readonly m: Machine) {
    this.deferred = new Uint8Array(m.program.size);
    this.pending = new Uint8Array(m.program.size);
  }

  remember(node: number, thing: Thing): Thing {
    if (this.m.epoch === 0) this.made.set(node, thing);
    return thing;
  }

  /** Whether a node that is about to be run should wait instead. */
  defers(node: number): boolean {
    const { program } = this.m;
    const op = program.op(node);
    const arity = program.arity(node);
    let waits = op === Op.Import || arity > 0;
    for (let at = 0; at < arity && waits && op !== Op.Import; at++)
      waits = this.deferred[program.operand(node, at)] === 1;
    if (waits) this.deferred[node] = 1;
    return waits || this.isLoopHead(node);
  }

  valueOf(node: number, from: Frame | undefined): Value {
    return this.find(node, from) ?? this.identify(node, this.m.make('unknown'));
  }

  /** Nothing for a node that has not been run. */
  find(node: number, from: Frame | undefined): Value | undefined {
    const { program, frames } = this.m;
    if (node === NONE) return undefined;
    // No one file of a package has to run for its names to have a place.
    if (program.op(node) === Op.Object && program.packageNames.has(node))
      return remember(this.made, node, () => new Thing('object'));
    const owner = program.owner(node);
    let frame = from;
    while (frame && frame.fn !== owner) frame = frame.scope;
    frame ??= frames.get(owner) ?? (program.owner(owner) === NONE ? this.m.load(node) : undefined);
    const known = frame?.get(node);
    if (known && this.deferred[node]) return this.m.host.named?.(node, known) ?? known;
    if (known || !frame || this.nesting > MAX_NESTING || this.pending[node]) return known;
    this.m.spend(1);
    this.pending[node] = 1;
    this.nesting++;
    try {
      const value = this.onDemand(node, frame);
      if (this.deferred[node] && !isNull(value) && value?.is !== 'unknown') frame.set(node, value);
      return value && this.deferred[node] ? (this.m.host.named?.(node, value) ?? value) : value;
    } finally {
      this.pending[node] = 0;
      this.nesting--;
    }
  }

  /** The value of a variable or of a merge. */
  choose(node: number, frame: Frame): Value | undefined {
    const { program } = this.m;
    if (program.arity(node) === 1) {
      const only = program.operand(node, 0);
      if (this.isUnset(only, node, frame)) return this.m.host.unset?.(frame) ?? NULL;
      const value = this.find(only, frame);
      // `let a; if (…) a = b` has no node for the value that it starts with.
      const mayBeUnset =
        this.m.epoch !== 0 &&
        !this.m.r.language.isTyped &&
        frame.owns(only) &&
        frame.reachOf(only) === Reach.Maybe &&
        frame.reachOf(node) === Reach.Sure;
      return value && mayBeUnset ? either([value, NULL]) : value;
    }
    const operands = program.operands(node);
    if (operands.length === 0) return NULL;
    // A variable whose address is taken may be written through that.
    if (
      program.op(operands[1] ?? NONE) === Op.Object &&
      program.flag(operands[1] ?? NONE) === Flag.Cell
    )
      return this.behindPointer(this.valueOf(operands[0] ?? NONE, frame));
    if (program.flag(node) === Flag.Default) {
      const first = this.valueOf(operands[0] ?? NONE, frame);
      return isNull(first) && !isLacking(first) ? this.valueOf(operands[1] ?? NONE, frame) : first;
    }
    if (this.isLoopHead(node)) return this.atLoopHead(operands, frame);
    // `super().name` has one operand for each parent, of which the first that is known answers.
    if (
      program.name(node) !== NONE &&
      operands.every(
        (at) => program.name(at) === program.name(node) && program.op(at) === Op.Member,
      )
    ) {
      const methods = operands.map((at) => this.valueOf(at, frame));
      return methods.find(({ is }) => is === 'function') ?? methods.find(isThing) ?? NULL;
    }
    if (program.name(node) !== NONE || !operands.every((at) => frame.owns(at) && at < node))
      return this.ofCell(operands, frame);
    if (operands.every((at) => this.isUnset(at, node, frame)))
      return this.m.host.unset?.(frame) ?? NULL;
    const live = operands.filter((at) => frame.reachOf(at) > Reach.Unlikely);
    const chosen = live.length > 0 ? live : operands.filter((at) => frame.reachOf(at) > Reach.Dead);
    const value = either(chosen.map((at) => this.valueOf(at, frame)));
    const isEmpty = value.is === 'scalar' && !value.value && !value.mark && chosen.length === 1;
    return (isEmpty && this.m.host.merged?.(value, program.guard(chosen[0] ?? NONE))) || value;
  }

  /** What the analysis of identities knows about a value that the run has lost; else `fallback`. */
  identify(node: number, fallback: Thing): Thing {
    const { r, program, libraries, epoch } = this.m;
    if (fallback.mark) return fallback;
    const tokens = r.pointsTo.tokens(node);
    if (tokens.length === 0) return fallback;
    const own = tokens.filter((token) => token >= 0);
    const typed = r.language.isTyped ? this.byType(node, own) : undefined;
    if (typed) return typed;
    if (own.length > 0 && !r.language.isTyped)
      return (own.length === 1 && this.thingOf(own[0] ?? NONE)) || fallback;
    const selectors = tokens
      .map((token) => r.api.node(token))
      .filter((selector) => selector !== r.api.opaque && !selector.byName);
    // Where types are declared, they tell a library's value from a text that a library has given.
    const isDeclared = !r.language.isTyped || program.isAnnotated(program.origin(node));
    const isLibrarys = isDeclared && tokens.includes(r.api.opaque.token);
    return selectors.length > 0 || isLibrarys
      ? libraries.at(selectors, program.spelling(node), epoch)
      : fallback;
  }

  /** The one object or function that the value can be, or else one of its type. */
  private byType(node: number, tokens: readonly number[]): Thing | undefined {
    const { program, r } = this.m;
    const isMade = (token: number): boolean =>
      !r.types.isStandIn(token) && program.flag(token) !== Flag.Cell;
    const [only = NONE, other] = tokens.filter(isMade);
    const isOne = only !== NONE && other === undefined;
    const known = isOne && program.op(only) === Op.Function ? this.thingOf(only) : undefined;
    const [type, second] = r.types.typesOf(node).filter((one) => !r.types.isInterface(one));
    if (known || type === undefined || second !== undefined) return known;
    const made = (isOne && this.made.get(only)) || this.made.get(type) || ofType(this.m, type);
    return made?.is === 'unknown' ? this.remember(type, made) : made;
  }

  /** The thing that a node allocates. A function that was never made has no frame around it. */
  thingOf(token: number): Thing | undefined {
    const { m } = this;
    const { program } = m;
    m.load(token);
    const known = m.libraries.standIn(token, m.epoch) ?? this.made.get(token);
    if (known) return known;
    if (program.op(token) === Op.Function) {
      return new Thing('function', 0, program.text(token), token);
    }
    const maker = program.op(token) === Op.This ? this.thingOf(program.owner(token)) : undefined;
    return maker && this.remember(token, m.instanceOf(maker).partial());
  }

  private behindPointer(value: Value): Value {
    if (value.is !== 'scalar' || isLacking(value)) return value;
    return this.m.epoch === 0 && value.value !== null ? asDefault(value) : this.m.make('unknown');
  }

  /** `let token; if (header) token = …`, where the assignment has not run. A typed variable starts as its zero. */
  private isUnset(source: number, node: number, frame: Frame): boolean {
    return (
      this.m.epoch !== 0 &&
      !this.m.r.language.isTyped &&
      source < node &&
      frame.owns(source) &&
      frame.get(source) === undefined &&
      frame.reachOf(source) === Reach.Dead
    );
  }

  private onDemand(node: number, frame: Frame): Value | undefined {
    const { m } = this;
    const { program } = m;
    switch (program.op(node)) {
      case Op.Read:
        return this.choose(node, frame);
      case Op.Import: {
        const target = program.importTarget(node);
        if (target === NONE)
          return /^[./]/.test(program.text(node))
            ? unknown()
            : m.libraries.module(program.text(node));
        return target === program.operand(node, 0)
          ? this.valueOf(target, frame)
          : m.exportsOf(target);
      }
      case Op.Member: {
        if (!this.deferred[node] && program.moduleOf(node).exports !== node) return undefined;
        const holder = program.origin(program.operand(node, 0));
        if (program.packageNames.has(holder)) m.loadPackage(holder);
        const value = m.member(this.valueOf(program.operand(node, 0), frame), program.text(node));
        return value.is === 'unknown' ? this.identify(node, value) : value;
      }
      default:
        return undefined;
    }
  }

  /** The value of a variable at the top of a loop, whose later operands are those of the last turn. */
  isLoopHead(node: number): boolean {
    const { program } = this.m;
    const last = program.operand(node, program.arity(node) - 1);
    return (
      program.op(node) === Op.Read &&
      program.name(node) === NONE &&
      last > node &&
      program.op(last) === Op.Read &&
      program.start(last) === program.start(node) &&
      program.owner(last) === program.owner(node)
    );
  }

  private atLoopHead([first = NONE, ...later]: readonly number[], frame: Frame): Value | undefined {
    const turned = later.flatMap((at) => frame.get(at) ?? []);
    const start =
      turned.length > 0 || first > (later[0] ?? NONE) ? undefined : this.find(first, frame);
    if (start?.is === 'scalar' && typeof start.value === 'number') return unknown();
    return turned.length > 0 ? either(turned) : start;
  }

  /** A variable that closures share holds the last thing that was put there. */
  private ofCell(operands: readonly number[], frame: Frame): Value | undefined {
    const values = operands.map((at) => this.find(at, frame));
    const things = values.filter((value) => isThing(value) || value?.is === 'either');
    if (things.length > 0) return things.findLast((value) => !isOpaque(value)) ?? things.at(-1);
    const known = values.filter((value) => value !== undefined);
    if (known.length < values.length) return known.length === 0 ? undefined : unknown();
    return either(
      known.some((value) => !isNull(value)) ? known.filter((value) => !isNull(value)) : known,
    );
  }
}
