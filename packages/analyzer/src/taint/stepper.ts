import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { pruningBefore } from '../checks/pruned-keys.js';
import { Step, isDigit, keysOf } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { keptByResult } from '../validation/bound-structs.js';
import { suppliedTo } from '../validation/decorated.js';
import type { Parses } from '../validation/parses.js';
import { CallSteps } from './call-steps.js';
import { Rank, rankOf } from './channels.js';
import { Demands } from './demands.js';
import { ErrorObjects } from './error-objects.js';
import type { Fact, Walk } from './facts.js';
import { keptByModel } from './filled-parameters.js';
import type { Filters } from './filters.js';
import { HeapSteps } from './heap-steps.js';
import { ImplicitCalls } from './implicit-calls.js';
import { isForOtherKey } from './keys.js';
import { MovedInput, type ExchangeWrites } from './moved-input.js';
import { ParseChecks } from './parse-checks.js';
import { Bit, isAlive } from './bits.js';
import type { CompiledPolicy } from './compile.js';
import type { Origin } from './policy.js';
import { RouteChecks } from './route-checks.js';
import { parameterAt, sourceAt } from './sources.js';
import { ThrownErrors } from './thrown-errors.js';

const MAX_PREFIX = 300;

/** Takes one step back from a fact, to where its value comes from. */
export class Stepper {
  readonly calls: CallSteps;
  readonly demands: Demands;
  private readonly heap: HeapSteps;
  private readonly parses: ParseChecks;
  private readonly routes: RouteChecks;
  private readonly moved: MovedInput;
  private readonly errorObjects: ErrorObjects;
  private readonly errors: ThrownErrors;
  private readonly implicit: ImplicitCalls;

  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    private readonly policy: CompiledPolicy,
    parses: Parses,
    writes: ExchangeWrites,
  ) {
    this.parses = new ParseChecks(r, filters, parses);
    this.routes = new RouteChecks(r, filters, parses.reader);
    this.demands = new Demands(r);
    this.errorObjects = new ErrorObjects(r);
    this.errors = new ThrownErrors(r, this.errorObjects);
    this.implicit = new ImplicitCalls(r);
    this.heap = new HeapSteps(r, filters, policy, this.demands);
    this.moved = new MovedInput(r, writes, this.heap, filters);
    this.calls = new CallSteps(r, this.heap, filters, policy, this.demands, parses);
  }

  step(arrived: Fact, walk: Walk): void {
    const { node, path, given } = arrived;
    if (given) return this.heap.whereGiven(given, { node, path, state: arrived.state }, walk);
    if (path.head === Step.Thrown) return this.errors.outOf(arrived, walk);
    const op = this.r.program.op(node);
    // Each `FormValue("name")` reads one field.
    const isField = op === Op.Call && this.r.language.isTyped && this.r.places.of(node) !== node;
    const isUse = isField || op === Op.Read || op === Op.Member || op === Op.Index;
    let { state } = arrived;
    if (isUse) state = this.parses.afterParse(arrived, this.filters.guarded(node, path, state));
    if (op === Op.Call) {
      const kept = keptByModel(this.r, node, path) ?? keptByResult(this.r, node, path.steps());
      state = this.filters.ofField(kept, state);
    }
    if (!isAlive(state)) return;
    if (!(state & Bit.Unvetted) && !walk.allow('unread-check', node)) return;
    const isOfKeys = path.head === Step.Key || (path.head === Step.Element && path.length === 1);
    const pruning = isOfKeys ? pruningBefore(this.r, node) : NONE;
    if (pruning !== NONE && !walk.allow('unread-check', pruning)) return;
    this.advance({ node, path, state: state | Bit.Unvetted }, walk);
  }

  private advance(fact: Fact, walk: Walk): void {
    const { program, constants, api } = this.r;
    const { node, path, state } = fact;
    if (this.holdsNoText(node)) return;
    if (path.length > 0 && this.heap.atPlace(fact, walk) === 'overwritten') return;
    if (path.length === 0 && this.r.language.hasPointers) this.heap.throughPointers(fact, walk);
    const isMade = path.steps().includes(Step.First);
    const origin = isMade ? undefined : (sourceAt(this.r, fact) ?? this.policy.sourceAt?.(fact));
    if (origin) {
      const left = this.routes.beforeHandler(origin, fact);
      if (isAlive(left) && (left & Bit.Unvetted || walk.allow('unread-check', node))) {
        walk.found(origin, left);
      }
    }
    if (rankOf(origin) === Rank.Remote) return;
    if (path.length > 0) this.moved.step(fact, walk);
    const op = program.op(node);
    // A path that grew too long is only followed to a source that is read directly.
    if (path.isCut && op !== Op.Read && op !== Op.Member && op !== Op.Index) return;
    const first = program.operand(node, 0);
    switch (op) {
      case Op.Read:
      case Op.Operator:
        return this.choose(fact, walk);
      case Op.Member:
        if (program.text(node) === 'length') return;
        if (program.text(node) === 'prototype') return this.heap.onTokens(fact, walk);
        // A library's object that handlers share may be a field of another.
        this.heap.onTokens(fact, walk, (token) => token < 0 && this.r.heap.holdsFields(token));
        return walk.go({ node: first, path: path.prepend(program.name(node)), state });
      case Op.Index: {
        const key = program.operand(node, 1);
        const text = constants.text(key);
        const name =
          text === undefined ? walk.keys?.get(program.origin(key)) : program.intern(text);
        for (const step of name === undefined ? keysOf(program, node) : [name])
          walk.go({ node: first, path: path.prepend(step), state });
        return;
      }
      case Op.Key:
        if (path.isOfFile) return;
        return walk.go({ node: first, path: path.none.prepend(Step.Key), state });
      case Op.Concat:
        return this.concat(fact, walk);
      case Op.Import:
        return walk.go({ node: program.importTarget(node), path, state });
      case Op.Global:
        return this.heap.onToken(
          api.global.token,
          { node, path: path.prepend(program.name(node)), state },
          walk,
        );
      case Op.Array:
        // `append(bytes, more...)`
        if (path.length === 0 && this.r.language.hasRunes && program.op(first) === Op.Spread)
          return this.concat(fact, walk);
        return this.heap.array(fact, walk);
      case Op.Function:
        if (path.head !== Step.Result) return this.heap.onTokens(fact, walk);
        for (const value of program.returns(node)) {
          walk.go({ node: value, path: path.tail, state, move: 'return', site: node });
        }
        return;
      case Op.Object:
        return this.heap.onTokens(fact, walk);
      case Op.Literal:
        // A nil pointer has its type's fields only by declaration.
        return this.r.language.isTyped ? undefined : this.heap.onTokens(fact, walk);
      case Op.Call:
      case Op.New:
        if (this.parses.throughParse(fact, walk)) return;
        this.implicit.step(fact, walk);
        this.errorObjects.step(fact, walk);
        return this.calls.result(fact, walk);
      case Op.Unknown:
        return this.errors.caught(fact, walk);
      case Op.This:
      case Op.Parameter:
      case Op.Rest: {
        // The package's own callers may still lead to remote input, which is worse.
        const parameter = parameterAt(this.r, fact);
        if (parameter && (!this.isSetUp(parameter, state) || walk.allow('set-up', node)))
          walk.found(parameter);
        const isTyped = this.policy.trustsTypes && program.flag(node) === Flag.Scalar;
        if (isTyped && !walk.allow('unread-check', node)) return;
        for (const value of suppliedTo(this.r, node)) walk.go({ node: value, path, state });
        this.errors.rejected(fact, walk);
        return this.calls.parameter(fact, walk);
      }
    }
  }

  /** Where types are declared, they are enforced too. */
  private holdsNoText(node: number): boolean {
    const { program, language, types } = this.r;
    const op = program.op(node);
    if (!language.isTyped || this.policy.kind === 'setting') return false;
    return op === Op.Member
      ? types.isScalarField(node)
      : op === Op.Parameter && program.flag(node) === Flag.Scalar;
  }

  private choose({ node, path, state }: Fact, walk: Walk): void {
    const { program } = this.r;
    const choices = program.choices(node) ?? [];
    const isMerge = choices.length > 1;
    const keys = isMerge && program.owner(node) === walk.fn ? walk.keys : undefined;
    const parse = isMerge ? this.parses.replacing(choices) : undefined;
    for (const choice of choices) {
      if (isForOtherKey(this.r, choice, keys)) continue;
      if (parse?.raw.includes(choice) && !walk.allow('unread-check', parse.site)) continue;
      walk.go({ node: choice, path, state });
    }
  }

  private isSetUp({ node, fields }: Origin, state: number): boolean {
    const { program, threats } = this.r;
    if (threats.isHook(node) || threats.isInHouse(node)) return true;
    // What Python's classes are made with is nearly always their configuration.
    const isMaking = (program.flag(program.owner(node)) & Flag.Constructor) !== 0;
    if (isMaking && this.r.language.hasPythonObjects) return true;
    // A field has no name once a merge has copied it by a computed key.
    const inside = program.op(node) === Op.Rest ? fields.slice(1) : fields;
    const isOption = inside.some((field) => !isDigit(field));
    if (isOption && this.policy.isKept?.(state)) return true;
    return (isOption || this.policy.trustsSetUp === true) && !threats.expectsData(node);
  }

  private concat({ node, path, state }: Fact, walk: Walk): void {
    const { program, constants } = this.r;
    const parts = program
      .operands(node)
      .map((part) => (program.op(part) === Op.Spread ? program.operand(part, 0) : part));
    if (path.head === Step.Content) for (const part of parts) walk.go({ node: part, path, state });
    if (path.isOfFile || (!path.isWhole && path.head !== Step.Element)) return;
    const isBuilt = parts.filter((part) => constants.template(part) !== '').length > 1;
    let before = '';
    for (const [at, part] of parts.entries()) {
      if (program.op(part) !== Op.String && part !== NONE) {
        const after = at + 1 < parts.length ? constants.template(parts[at + 1] ?? NONE) : '';
        const built = state | Bit.Text | (isBuilt ? Bit.Built : 0);
        const next = this.policy.concat(built, before, after);
        walk.go({ node: part, path: path.none, state: next, move: 'concat', site: node });
      }
      before = (before + constants.template(part)).slice(-MAX_PREFIX);
    }
  }
}
