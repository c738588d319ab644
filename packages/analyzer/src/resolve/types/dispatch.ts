import { Form, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { ApiNode } from '../../models/api-graph.js';
import { MultiMap } from '../../program/multi-map.js';
import type { Methods } from '../methods.js';
import type { Resolution } from '../resolution.js';
import { RESULT, type Shape } from './forms.js';
import { Shapes } from './shapes.js';

/** A type with more implementations than this says next to nothing of a call. */
const MAX_HOLDERS = 300;

interface Heirs {
  all: readonly number[];
  /** Those that define a method themselves. */
  byMethod: Map<number, readonly number[]>;
}

/** Gives a value the identities that its declared type or its container implies. */
export class Dispatch {
  private readonly shapes: Shapes;
  private readonly libraryNames: ReadonlySet<string>;
  /** The classes and objects that are declared to be of an interface or a class. */
  private implementers: MultiMap<Shape, number> | undefined;
  private readonly holders: Map<Shape, Map<number, readonly number[]>> = new Map();
  /** Nothing moves until all is decided, so that the order of the files does not matter. */
  private readonly found: [node: number, token: number][] = [];

  constructor(
    private readonly r: Resolution,
    private readonly methods: Methods,
  ) {
    this.shapes = new Shapes(r);
    this.libraryNames = r.api.memberNames(
      (member, name) =>
        !member.byName && (!r.api.any.members.get(name)?.described || leadsOn(member)),
    );
  }

  run(): void {
    const { program, pointsTo, library, api } = this.r;
    for (const [value] of this.shapes.declared.entries()) this.atDeclaration(value);
    const callees = new Set(
      program.nodes(Op.Call).map((site) => program.origin(program.operand(site, 0))),
    );
    const fields = this.libraryFields();
    for (const node of program.nodes(Op.Member)) {
      const name = program.name(node);
      if (callees.has(node) || this.methods.isName(name)) this.atMethod(node);
      if (fields.has(name) && this.isOpen(node)) this.addSelectors(node, () => true);
    }
    for (const callee of callees) {
      const isPlain = program.op(callee) === Op.Member && !fields.has(program.name(callee));
      if (!isPlain && this.isOpen(callee))
        this.addSelectors(callee, (selector) => knows(selector, RESULT));
    }
    const fresh = this.found.filter(([node, token]) => !pointsTo.has(node, token));
    for (const [node, token] of fresh) {
      if (token < 0 && !pointsTo.has(node, token)) library.enter(node, api.node(token));
      else pointsTo.add(node, token);
    }
  }

  /** The methods that the interfaces of a value ask for. */
  required(node: number): number[] {
    const { program } = this.r;
    return this.shapes
      .of(node)
      .flatMap((shape) =>
        typeof shape !== 'number' && program.flag(shape.form) === Form.Method
          ? [program.name(shape.form)]
          : [],
      );
  }

  /** Whether nothing is known of a value but what its name suggests. */
  private isOpen(node: number): boolean {
    const { pointsTo, api } = this.r;
    return pointsTo
      .tokens(node)
      .every((token) => token === api.opaque.token || (token < 0 && api.node(token).byName));
  }

  private atDeclaration(value: number): void {
    const { program, heap } = this.r;
    const op = program.op(value);
    if (op !== Op.Parameter && op !== Op.Literal) return;
    for (const shape of this.shapes.injected(value)) {
      if (typeof shape === 'number' && !heap.isFunction(shape)) this.found.push([value, shape]);
    }
    // An alias or an interface may stand for a library's type, which a plain name would have given.
    if (!this.isOpen(value)) return;
    for (const shape of this.shapes.typesOf(value)) {
      if (typeof shape === 'number' && shape < 0) this.found.push([value, shape]);
    }
  }

  private atMethod(member: number): void {
    const { program, pointsTo } = this.r;
    const base = program.operand(member, 0);
    const name = program.name(member);
    const isOwnName = this.methods.isName(name);
    const tokens = pointsTo.isSaturated(base) ? [] : pointsTo.tokens(base);
    if (isOwnName) for (const token of tokens) this.addOverrides(base, token, name);
    if (!this.isOpen(member) || pointsTo.isSaturated(base)) return;
    if (this.libraryNames.has(program.text(member)))
      this.addSelectors(base, (selector) => knows(selector, program.text(member)));
    const found = new Set<number>();
    for (const shape of isOwnName ? this.shapes.of(base) : []) {
      const isInferred = typeof shape === 'number' && program.op(shape) !== Op.This;
      if (isInferred && pointsTo.has(base, shape)) continue;
      const holders = this.holdersOf(shape, name);
      if (found.size + holders.length > MAX_HOLDERS) return pointsTo.giveUp(member);
      for (const token of holders) found.add(token);
    }
    for (const token of found) this.found.push([base, token]);
  }

  /** What a value of this shape may be, if it has the method. */
  private holdersOf(shape: Shape, name: number): readonly number[] {
    const { methods } = this;
    if (typeof shape === 'number' && methods.isMade(shape) && methods.has(shape, name))
      return [shape];
    const byName = remember(this.holders, shape, () => new Map<number, readonly number[]>());
    return remember(byName, name, () => {
      const own = [...(typeof shape === 'number' ? [shape] : []), ...this.implementersOf(shape)];
      const kin = own.flatMap((token) => [token, ...this.r.heap.descendants(token)]);
      return [...new Set(kin)].filter((token) => methods.has(token, name));
    });
  }

  /** A class that the code never makes an instance of stands for its heirs. */
  private addOverrides(base: number, token: number, name: number): void {
    const { program, pointsTo, heap } = this.r;
    if (program.op(token) !== Op.This || !heap.hasHeirs(token)) return;
    const origin = program.origin(base);
    // `super.run()` and `Base.prototype.run` name one class.
    if (program.text(origin) === 'prototype' || this.methods.isMade(token)) return;
    const { all: heirs, byMethod } = this.heirsOf(token);
    let owners = byMethod.get(name);
    if (!owners) byMethod.set(name, (owners = heirs.filter((at) => this.methods.owns(at, name))));
    if (owners.length === 0) return;
    const isShown = heirs.some((heir) => pointsTo.has(base, heir));
    if (isShown && origin !== token && program.op(origin) !== Op.This) return;
    for (const heir of owners)
      if (!(isShown && this.methods.isMade(heir))) this.found.push([base, heir]);
  }

  private readonly heirsOf = memoized((token: number): Heirs => {
    const { program, heap } = this.r;
    const all = heap.descendants(token).filter((heir) => program.op(heir) === Op.This);
    return { all, byMethod: new Map() };
  });

  private addSelectors(node: number, fits: (selector: ApiNode) => boolean): void {
    const { api } = this.r;
    for (const shape of this.shapes.of(node)) {
      if (
        typeof shape === 'number' &&
        shape < 0 &&
        !api.node(shape).byName &&
        fits(api.node(shape))
      )
        this.found.push([node, shape]);
    }
  }

  /** The names of the fields that some type declares as a library's. */
  private libraryFields(): Set<number> {
    const { program } = this.r;
    const isLibrarys = (type: number): boolean =>
      this.shapes.forms.read(type).some((shape) => typeof shape === 'number' && shape < 0);
    const fields = program
      .nodes(Op.Type)
      .filter(
        (form) => program.flag(form) === Form.Field && program.operands(form).some(isLibrarys),
      );
    return new Set(fields.map((form) => program.name(form)));
  }

  private implementersOf(shape: Shape): readonly number[] {
    const { program, pointsTo } = this.r;
    if (this.implementers) return this.implementers.get(shape);
    const all = (this.implementers = new MultiMap<Shape, number>());
    const add = (value: number, types: () => readonly Shape[]): void => {
      for (const made of program.candidates(value)) {
        const isMaker = program.op(made) === Op.Object || program.op(made) === Op.New;
        const tokens = isMaker
          ? pointsTo.tokens(made).filter((token) => this.methods.isHolder(token))
          : [];
        for (const token of tokens)
          for (const type of types()) if (type !== token) all.add(type, token);
      }
    };
    for (const self of this.shapes.classes())
      for (const type of this.shapes.typesOf(self)) all.add(type, self);
    for (const [value] of this.shapes.declared.entries()) {
      add(value, () => this.shapes.typesOf(value));
      for (const result of program.returns(value))
        add(result, () => this.shapes.part(this.shapes.typesOf(value), RESULT));
    }
    return all.get(shape);
  }
}

/** Whether the models say anything of this member of a selector. */
function knows(selector: ApiNode, name: string, seen: Set<ApiNode> = new Set()): boolean {
  if (seen.has(selector)) return false;
  seen.add(selector);
  const isKnown =
    name === RESULT
      ? selector.result !== undefined || selector.arguments.size > 0
      : selector.members.has(name);
  return isKnown || selector.aliases.some((alias) => knows(alias, name, seen));
}

/** Whether a selector says more than how data moves through a call, which its name alone says too. */
function leadsOn(selector: ApiNode): boolean {
  const { members, arguments: given, conditions, aliases, stores, result, source } = selector;
  const count = members.size + given.size + conditions.size + aliases.length + stores.length;
  return count > 0 || result !== undefined || source !== undefined;
}
