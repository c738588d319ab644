import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Step, keysOf } from '../program/steps.js';
import { linkComputedImports } from './computed-imports.js';
import { applyConventions, applySignatures } from './conventions.js';
import { findExported } from './exports.js';
import { Methods } from './methods.js';
import { Namesakes } from './namesakes.js';
import type { Resolution } from './resolution.js';
import { linkSavedFiles } from './saved-files.js';
import { callSelected, modulesBeside } from './selected-calls.js';
import { indexStore } from './stores.js';
import { Dispatch } from './types/dispatch.js';
import { callWrapped } from './unknown-wrappers.js';

/** Moves functions, objects and library selectors through the program until nothing changes. */
export function resolve(resolution: Resolution): Resolution {
  const resolver = new Resolver(resolution);
  const decide = (): void => {
    do resolver.settle();
    while (resolution.library.decideWaiting());
  };
  resolution.settle = (): void => {
    decide();
    resolution.constants.use(resolution.pointsTo);
  };
  applyConventions(resolution);
  linkComputedImports(resolution);
  resolver.settle();
  callSelected(resolution);
  resolver.settle();
  applySignatures(resolution);
  decide();
  resolution.ownRows.bind();
  resolution.settle();
  if (resolution.language.isTyped) resolution.interfaces.run();
  else inferCallees(resolution, resolver);
  resolution.constants.use(undefined);
  resolution.ownRows.bindCalls();
  resolution.settle();
  findExported(resolution);
  linkSavedFiles(resolution);
  return resolution;
}

/** A call that nothing flows to goes by its declared type or its container, and last by its name. */
function inferCallees(resolution: Resolution, resolver: Resolver): void {
  const methods = new Methods(resolution);
  const dispatch = new Dispatch(resolution, methods);
  dispatch.run();
  callWrapped(resolution);
  resolution.constants.use(undefined);
  resolution.settle();
  new Namesakes(resolution, methods, (node) => dispatch.required(node)).run(() => {
    resolution.constants.use(undefined);
    resolver.settle();
  });
}

class Resolver {
  /** Per node, a linked list of the nodes that act on each of its tokens. */
  private readonly firstUser: Int32Array;
  private readonly nextUser: Int32Array;

  constructor(private readonly r: Resolution) {
    const { size } = r.program;
    this.firstUser = new Int32Array(size).fill(NONE);
    this.nextUser = new Int32Array(size).fill(NONE);
    for (let node = 0; node < size; node++) this.seed(node);
    for (const node of r.program.nodes(Op.Store)) r.library.assign(node, r.api.any);
  }

  settle(): void {
    do this.r.pointsTo.propagate((slot, token) => this.announce(slot, token));
    while (this.r.heap.linkFallbacks() || this.r.pointsTo.widen() || this.r.heap.linkCopies());
  }

  private subscribe(user: number, position: number = 0): void {
    const used = this.r.program.origin(this.r.program.operand(user, position));
    this.nextUser[user] = this.firstUser[used] ?? NONE;
    this.firstUser[used] = user;
  }

  private seed(node: number): void {
    const { program, pointsTo, heap, api, calls } = this.r;
    const first = program.operand(node, 0);
    if (this.r.dialect.isRegex(program, node)) pointsTo.add(node, node);
    switch (program.op(node)) {
      case Op.Function:
        // A library's constructor is often called only by its users.
        if (!this.r.language.isTyped && /^[A-Z]\w*$/.test(program.text(node)))
          heap.instanceOf(node);
        return pointsTo.add(node, node);
      case Op.Object:
        return pointsTo.add(node, node);
      case Op.Array:
        return this.seedArray(node);
      case Op.Global:
        return heap.read(api.global.token, program.name(node), node);
      case Op.Import:
        if (program.importTarget(node) !== NONE) return;
        return pointsTo.add(node, api.module(program.text(node)).token);
      case Op.Read:
      case Op.Operator:
      case Op.Spread:
        if (program.op(first) === Op.Rest) calls.useList(first);
        if (program.origin(node) !== node) return;
        return program.choices(node)?.forEach((choice) => pointsTo.connect(choice, node));
      case Op.Member: {
        const byName = api.any.members.get(program.text(node));
        if (byName) pointsTo.add(node, byName.token);
        if (program.resultPosition(node) > 0) calls.useResult(node);
        return this.subscribe(node);
      }
      case Op.Submodule:
        return modulesBeside(program, first).forEach((module) => pointsTo.add(node, module));
      case Op.Index:
        // The many fields that a prefix may select would crowd out every other identity.
        if (program.name(node) === NONE) return this.subscribe(node);
        return pointsTo.add(node, node);
      case Op.Call:
      case Op.New:
        return this.subscribe(node);
      case Op.Annotate:
        return this.subscribe(node, 1);
      case Op.Store:
      case Op.Define:
      case Op.StoreIndex:
      case Op.Copy:
      case Op.Inherit:
        if (indexStore(this.r, node)) this.subscribe(node);
    }
  }

  private seedArray(node: number): void {
    const { program, pointsTo, heap } = this.r;
    pointsTo.add(node, node);
    let ordered = true;
    program.operands(node).forEach((element, at) => {
      const op = program.op(element);
      if (op === Op.String || op === Op.Number || op === Op.Literal) return;
      if (op === Op.Spread) ordered = false;
      const value =
        op === Op.Spread ? heap.follow(program.operand(element, 0), [Step.Element]) : element;
      heap.write(node, ordered && at < 10 ? program.intern(`${at}`) : Step.Element, value);
    });
  }

  private announce(slot: number, token: number): void {
    if (token < 0) {
      for (const alias of this.r.api.node(token).aliases) this.r.pointsTo.add(slot, alias.token);
    }
    if (slot >= this.firstUser.length) return;
    let user = this.firstUser[slot] ?? NONE;
    for (; user !== NONE; user = this.nextUser[user] ?? NONE) this.act(user, token);
  }

  private act(node: number, token: number): void {
    const { program, pointsTo, heap, api, calls, library } = this.r;
    const op = program.op(node);
    switch (op) {
      case Op.Member:
        return heap.read(token, program.name(node), node);
      case Op.Index:
        return keysOf(program, node).forEach((step) => heap.read(token, step, node));
      case Op.StoreIndex:
        return heap.write(token, Step.Element, program.operand(node, 1));
      case Op.Store:
      case Op.Define: {
        const value = program.origin(program.operand(node, 1));
        heap.write(token, program.name(node), value, op === Op.Define);
        if (token < 0) library.assign(node, api.node(token));
        // A method may be called from outside the repository, with its holder as `this`.
        else if (heap.isFunction(value) && !(program.flag(value) & Flag.Constructor))
          pointsTo.add(program.operand(value, 0), token);
        return;
      }
      case Op.Annotate: {
        const value = program.operand(node, 0);
        if (heap.isFunction(token))
          return program.flag(node) === Flag.Makes
            ? this.r.types.make(value, token)
            : pointsTo.add(value, heap.instanceOf(token));
        if (this.r.types.isStandIn(token)) return pointsTo.add(value, token);
        const instance = token < 0 ? api.node(token).instance : undefined;
        if (instance) library.enter(value, instance);
        else if (token < 0 && this.r.language.isTyped) pointsTo.add(value, api.opaque.token);
        return;
      }
      default:
        if (token < 0) library.call(node, api.node(token));
        else if (heap.isFunction(token)) calls.invoke({ site: node, fn: token, kind: 'direct' });
        else if (program.op(token) === Op.Index) calls.selections.add(token, node);
        else if (program.op(token) === Op.This) this.callInstance(node, token);
        else library.flows.settle(token, node);
    }
  }

  private callInstance(site: number, instance: number): void {
    const { program, pointsTo, heap, calls, language } = this.r;
    // In a class method, `cls()` makes an instance.
    if (
      !language.hasPythonObjects ||
      program.op(program.origin(program.operand(site, 0))) === Op.This
    )
      return;
    const methods = pointsTo.newSlot();
    heap.read(instance, program.intern('__call__'), methods);
    pointsTo.listen(methods, (fn) => {
      const isNew = calls.targets.get(site).every((call) => call.fn !== fn);
      if (heap.isFunction(fn) && isNew) calls.invoke({ site, fn, kind: 'direct' });
    });
  }
}
