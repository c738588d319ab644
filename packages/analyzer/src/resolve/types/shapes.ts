import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import { Step } from '../../program/steps.js';
import type { Edge } from '../edges.js';
import type { Resolution } from '../resolution.js';
import { ELEMENT, Forms, RESULT, type Shape } from './forms.js';
import { Providers, RECIPES, type Key } from './providers.js';

/** Past these a value says nothing of its type, and its calls are matched by name. */
const MAX_DEPTH = 60;
const MAX_SHAPES = 400;
const NOTHING: readonly Shape[] = [];

/**
 * What declarations and containers say that a value may be, where no flow shows it. It errs towards
 * more: a shape counts only for a member that it has.
 */
export class Shapes {
  readonly forms: Forms;
  /** The types and decorators of each value. */
  readonly declared: MultiMap<number, number> = new MultiMap();

  private readonly providers: Providers;
  /** The types that each class implements, and those of its abstract methods. */
  private readonly ofClass: MultiMap<number, number> = new MultiMap();
  private readonly known: Map<number, readonly Shape[]> = new Map();
  private readonly provisions: Map<string, readonly Shape[]> = new Map();
  private depth: number = 0;

  constructor(private readonly r: Resolution) {
    const { program } = r;
    this.forms = new Forms(r, this);
    this.providers = new Providers(r);
    for (const node of program.nodes(Op.Annotate, Op.Declare)) {
      const value = program.origin(program.operand(node, 0));
      const isPrototype = program.is(value, Op.Member, 'prototype');
      const type = program.operand(node, 1);
      if (isPrototype) this.ofClass.add(program.operand(program.operand(value, 0), 0), type);
      else this.declared.add(value, type);
    }
  }

  /** Those that are declared to implement something, each as its `this`. */
  classes(): number[] {
    return [...this.ofClass.entries()].map(([self]) => self);
  }

  /** The types that a value, or the instances of a class, are declared to have. */
  typesOf(value: number): Shape[] {
    return [...this.declared.get(value), ...this.ofClass.get(value)].flatMap((type) =>
      this.forms.read(type),
    );
  }

  /** What a container gives for the decorators of a value, or for its class. */
  injected(value: number): Shape[] {
    const { program, constants } = this.r;
    const types = this.declared.get(value).filter((type) => program.op(type) !== Op.Type);
    const made = types.flatMap((type) => program.candidates(constants.definition(type)));
    const asked = made.filter((at) => program.isCall(at)).flatMap((call) => this.of(call));
    if (asked.length > 0 || program.op(value) === Op.Object) return asked;
    return types.flatMap((type) => this.provided(this.providers.keyOf(type), value));
  }

  of(node: number): readonly Shape[] {
    const { program, pointsTo, api } = this.r;
    const value = program.origin(node);
    const known = this.known.get(value);
    if (known || value === NONE || this.depth > MAX_DEPTH) return known ?? NOTHING;
    this.known.set(value, NOTHING);
    this.depth++;
    const isTangled = pointsTo.isSaturated(value);
    const tokens = isTangled ? [] : pointsTo.tokens(value);
    let found = this.declared.has(value) ? this.injected(value) : [];
    if (found.length === 0) {
      found = this.typesOf(value);
      if (!isTangled && (found.length === 0 || program.op(value) !== Op.Parameter))
        found = found.concat(this.inferred(value));
    }
    this.depth--;
    const all = new Set([...found, ...tokens.filter((token) => token !== api.opaque.token)]);
    const shapes = all.size > MAX_SHAPES || all.size === 0 ? NOTHING : [...all];
    this.known.set(value, shapes);
    return shapes;
  }

  part(shapes: readonly Shape[], name: string): Shape[] {
    const found = new Set<Shape>();
    for (const shape of shapes) {
      const parts =
        typeof shape === 'number' ? this.partOfToken(shape, name) : this.forms.part(shape, name);
      for (const part of parts) found.add(part);
      if (found.size > MAX_SHAPES) return [];
    }
    return [...found];
  }

  private inferred(node: number): readonly Shape[] {
    const { program, edges } = this.r;
    const first = program.operand(node, 0);
    switch (program.op(node)) {
      case Op.Member: {
        const name = program.text(node);
        const parts = this.part(this.of(first), name);
        return parts.length === 0 && this.providers.isForeign(first)
          ? this.provided(name, node)
          : parts;
      }
      case Op.Index: {
        const key = program.operand(node, 1);
        const parts = this.part(this.of(first), ELEMENT);
        if (program.spelling(first) === 'Provide') return this.of(key);
        return parts.length === 0 && this.providers.isForeign(first)
          ? this.provided(this.providers.keyOf(key), node)
          : parts;
      }
      case Op.Call:
      case Op.New:
        return [
          ...this.part(this.of(first), RESULT),
          ...this.along(edges.into.get(node)),
          ...this.asked(node),
        ];
      case Op.Parameter:
        return this.passed(node);
      default:
        return program.choices(node)?.flatMap((choice) => this.of(choice)) ?? NOTHING;
    }
  }

  private passed(parameter: number): readonly Shape[] {
    const { program, calls, edges } = this.r;
    const fn = program.owner(parameter);
    const callers = calls.callers.get(fn).filter(({ kind }) => kind === 'direct');
    if (edges.into.has(parameter)) return this.along(edges.into.get(parameter));
    // A container may fill the parameters of a constructor or a factory by their names.
    if (callers.length === 0) return this.provided(program.text(parameter), parameter);
    const found = new Set<Shape>();
    for (const { site } of callers) {
      for (const shape of this.of(calls.argumentFor(site, parameter))) found.add(shape);
      if (found.size > MAX_SHAPES) return NOTHING;
    }
    return [...found];
  }

  /** What a library hands on as it is, such as an element of a list. */
  private along(edges: readonly Edge[]): Shape[] {
    const { program } = this.r;
    return edges.flatMap(({ from, fromSteps, toSteps, flow }) => {
      const isKept =
        toSteps.length === 0 || (fromSteps.length === 1 && toSteps[0] === fromSteps[0]);
      if (flow?.mode !== 'same' || !isKept || fromSteps.includes(Step.Key)) return [];
      return (toSteps.length > 0 ? [] : fromSteps).reduce<readonly Shape[]>(
        (shapes, step) =>
          this.part(shapes, step === Step.Result ? RESULT : program.string(step) || ELEMENT),
        this.of(from),
      );
    });
  }

  /** What a container gives for `get(key)`. A class is its own provider. */
  private asked(call: number): readonly Shape[] {
    const { program, calls, heap } = this.r;
    if (calls.targets.has(call)) return NOTHING;
    const first = program.argument(call, 0);
    const key = this.providers.keyOf(first);
    const provided = this.provided(key, call);
    if (provided.length > 0) return provided;
    // These give the store of the class's rows.
    if (/^Inject(?:Repository|Model)$/.test(program.spelling(call))) return NOTHING;
    if (typeof key === 'number' && heap.isFunction(key))
      return this.isClass(key)
        ? [heap.instanceOf(key)]
        : program.spelling(call) === 'forwardRef'
          ? this.made(first)
          : NOTHING;
    return program.spelling(call) === 'Depends' || program.spelling(first) === 'forwardRef'
      ? this.of(first)
      : NOTHING;
  }

  private provided(key: Key | undefined, asker: number): readonly Shape[] {
    if (key === undefined || !this.providers.has(key)) return NOTHING;
    const id = `${this.r.packages.folderOf(asker)} ${typeof key} ${key}`;
    let shapes = this.provisions.get(id);
    if (shapes) return shapes;
    this.provisions.set(id, NOTHING);
    shapes = [...new Set(this.providers.of(key, asker).flatMap((value) => this.made(value)))];
    this.provisions.set(id, shapes);
    return shapes;
  }

  /** What a provider stands for: a value, a class, a factory, or a recipe such as `asClass(Mailer)`. */
  private made(provider: number, depth: number = 0): Shape[] {
    const { program, edges, calls, heap } = this.r;
    const value = program.origin(provider);
    if (value === NONE || depth > MAX_DEPTH) return [];
    const recipes = RECIPES.flatMap(
      (name) => edges.atPlace(value)?.named(program.intern(name)) ?? [],
    );
    if (recipes.length > 0) {
      return recipes.flatMap(({ from }) => [
        ...this.made(from, depth + 1),
        ...this.provided(this.providers.keyOf(from), from),
      ]);
    }
    const shapes = this.of(value).flatMap((shape) => {
      if (typeof shape !== 'number' || !heap.isFunction(shape)) return [shape];
      const results = this.part([shape], RESULT).flatMap((result) =>
        typeof result === 'number' && this.isClass(result) ? heap.instanceOf(result) : result,
      );
      return [shape, ...results];
    });
    if (shapes.length > 0 || program.op(value) !== Op.Call || calls.targets.has(value))
      return shapes;
    const inner = program.argument(value, 0);
    const isRecipe = /^as(?:Class|Value|Function)$/.test(program.spelling(value));
    const receiver = program.origin(program.operand(value, 1));
    if (isRecipe) return this.made(inner, depth + 1);
    return program.op(receiver) === Op.Call ? this.made(receiver, depth + 1) : [];
  }

  private isClass(fn: number): boolean {
    const { program, heap, edges } = this.r;
    if (!heap.isFunction(fn)) return false;
    const self = program.operand(fn, 0);
    return (
      (program.flag(fn) & Flag.Constructor) !== 0 ||
      heap.ancestry(self).some((token) => edges.onToken(token))
    );
  }

  private partOfToken(token: number, name: string): readonly Shape[] {
    const { program, heap, edges } = this.r;
    if (token < 0) return NOTHING;
    if (name === RESULT) return this.resultOf(token);
    const values =
      name === ELEMENT && program.op(token) === Op.Array ? program.operands(token) : [];
    const found: Shape[] = [];
    for (const member of heap.ancestry(token)) {
      const writes = edges.onToken(member);
      const visible =
        name === ELEMENT ? writes?.visibleTo(Step.Element) : writes?.named(program.intern(name));
      for (const { from, fromSteps, toSteps } of visible ?? [])
        if (fromSteps.length === 0 && toSteps.length === 1) values.push(from);
      for (const type of this.ofClass.get(member)) {
        for (const shape of this.forms.read(type))
          if (typeof shape !== 'number') found.push(...this.forms.part(shape, name));
      }
      if (values.length > MAX_SHAPES) return NOTHING;
    }
    return found.concat(values.flatMap((value) => this.of(value)));
  }

  private resultOf(token: number): readonly Shape[] {
    const { program, heap, language } = this.r;
    // A provider of Python's is called to get its instance.
    if (!heap.isFunction(token))
      return language.hasPythonObjects && program.op(token) === Op.This ? [token] : NOTHING;
    if (this.isClass(token)) return [heap.instanceOf(token)];
    const declared = this.typesOf(token).flatMap((shape) =>
      typeof shape === 'number' ? [] : this.forms.part(shape, RESULT),
    );
    if (declared.length > 0) return declared;
    // What a function hands back of its arguments differs from one call to the next.
    return program
      .returns(token)
      .flatMap((value) => program.candidates(value))
      .flatMap((value) => (program.op(value) === Op.Parameter ? [] : this.of(value)));
  }
}
