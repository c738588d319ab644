import { NONE, Op } from '@bug-hunter/code-index/internal';
import { decoratorsOf } from '../program/annotations.js';
import { Step } from '../program/steps.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

/** A store's name, or the parameter by which a wrapper is told it. */
export type Named = string | number;

export const UNKNOWN_STORE = '…';

const MAX_DEPTH = 24;
/** What code adds to the name of a table for the object that it reaches it through. */
const HANDLE = /(?<=[a-z])_?(?:repo|repository|model|collection|queue)$/i;

/** Finds which store a text, a model, a query or a record stands for. */
export class StoreNames {
  private readonly known: Map<number, Named | undefined> = new Map();

  /** `given` has, by call, the argument that names the store of its result. */
  constructor(
    private readonly r: Resolution,
    private readonly given: ReadonlyMap<number, number>,
  ) {}

  of(node: number, depth: number = 0): Named | undefined {
    if (node === NONE || depth > MAX_DEPTH) return undefined;
    const origin = this.r.program.origin(node);
    if (!this.known.has(origin)) {
      this.known.set(origin, undefined);
      const options = this.r.program.candidates(origin, 6);
      this.known.set(
        origin,
        options.length === 1 ? this.made(options[0] ?? NONE, depth + 1) : this.any(options, depth),
      );
    }
    return this.known.get(origin);
  }

  /** The name that a call gives a wrapper for its parameter, or by its receiver. */
  passed(site: number, parameter: number, depth: number = 0): Named | undefined {
    const { program, calls } = this.r;
    const isSelf = program.op(parameter) === Op.This;
    return this.of(isSelf ? program.operand(site, 1) : calls.argumentFor(site, parameter), depth);
  }

  /** What the code calls the start of a chain of calls, if that reads like a model's name. */
  spelled(node: number): string {
    const { program } = this.r;
    let at = node;
    for (let hops = 0; hops < MAX_DEPTH && program.isCall(program.origin(at)); hops++) {
      const receiver = program.operand(program.origin(at), 1);
      if (receiver === NONE) break;
      at = receiver;
    }
    const name = program.spelling(at);
    const isModel = /^[A-Z]\w*$/.test(name) || (HANDLE.test(name) && /^\w+$/.test(name));
    return isModel ? name.replace(HANDLE, '') : UNKNOWN_STORE;
  }

  /** The name that a field of a class gives, such as a view's `queryset`. */
  private inField(holder: number, fields: readonly string[], depth: number = 0): Named | undefined {
    const { program, constants, heap } = this.r;
    const values = heap
      .ancestry(holder)
      .flatMap((one) => fields.flatMap((name) => constants.fieldValues(one, program.intern(name))));
    return this.any(values, depth);
  }

  private any(nodes: readonly number[], depth: number): Named | undefined {
    let parameter: Named | undefined;
    for (const node of nodes) {
      const name = this.of(node, depth + 1);
      if (typeof name === 'string') return name;
      parameter ??= name;
    }
    return parameter;
  }

  private made(node: number, depth: number): Named | undefined {
    const { program, constants } = this.r;
    const decorator = decoratorsOf(program, node).find((call) => this.given.has(call));
    if (decorator !== undefined) return this.of(decorator, depth);
    switch (program.op(node)) {
      case Op.String:
      case Op.Concat: {
        const text = constants.template(node).replace(/ as \w+$/i, '');
        return /\w/.test(text) ? text.replaceAll(HOLE, '…').replace(/…+/g, '…') : undefined;
      }
      case Op.Array:
        return this.any(program.operands(node).slice(0, 1), depth);
      case Op.Function:
        return this.ofClass(node, depth);
      case Op.Member:
        return this.ofMember(node, depth);
      case Op.Index:
        return this.of(program.operand(node, 0), depth);
      case Op.Call:
      case Op.New:
        return this.ofCall(node, depth);
      case Op.This:
        // A method that several models share is told its model by its receiver.
        return this.classesOf(node).length > 1 ? node : this.ofInstance(node, depth);
      case Op.Parameter:
        // One that is given several models is told which by each call.
        if (!program.isAnnotated(node) || this.takesModels(node)) return node;
        return this.ofInstance(node, depth) ?? node;
      default:
        return undefined;
    }
  }

  /** A form or a serializer saves the model of its `Meta`, and a view that of its `queryset`. */
  private ofClass(fn: number, depth: number): Named | undefined {
    const { program, constants } = this.r;
    const self = program.operand(fn, 0);
    const [meta] = constants.fieldValues(self, program.intern('Meta'));
    const holder = meta === undefined ? self : program.operand(program.origin(meta), 0);
    const named = this.inField(holder, ['model', 'queryset'], depth);
    const own = program
      .text(fn)
      .split('.')
      .at(-1)
      ?.replace(/(?<=.)Repository$/, '');
    return typeof named === 'string' ? named : own || undefined;
  }

  private classesOf(node: number): number[] {
    const { program, pointsTo, heap } = this.r;
    const classes = pointsTo.tokens(node).flatMap((token) => {
      if (heap.isFunction(token)) return [token];
      return program.op(token) === Op.This ? [program.owner(token)] : [];
    });
    return [...new Set(classes)];
  }

  private takesModels(parameter: number): boolean {
    const { pointsTo, heap } = this.r;
    return pointsTo.tokens(parameter).filter((token) => heap.isFunction(token)).length > 1;
  }

  private ofInstance(node: number, depth: number): Named | undefined {
    return this.of(this.classesOf(node)[0] ?? NONE, depth);
  }

  private ofMember(node: number, depth: number): Named | undefined {
    const { program, pointsTo, api, constants, heap } = this.r;
    const base = program.operand(node, 0);
    // A class's method that others inherit is told its model by its receiver.
    const made = program.origin(base);
    const isInherited = (): boolean => heap.family(made).length > heap.ancestry(made).length;
    if (program.text(base) === 'cls' && heap.isFunction(made) && isInherited())
      return program.operand(program.owner(base), 0);
    const written = constants.fieldValues(base, program.name(node));
    const named = this.any(written, depth);
    if (typeof named === 'string') return named;
    const selectors = pointsTo.tokens(node).filter((token) => token < 0);
    if (selectors.some((token) => api.node(token).marks.includes('store')))
      return program.text(node);
    // A column, a manager or a query is a member of its model. A client in a field is none.
    const isHeld = program.op(made) === Op.This;
    if (named !== undefined || (isHeld && written.length > 0)) return this.ofInstance(node, depth);
    const holder = this.of(base, depth);
    if (typeof holder === 'string' || program.op(holder ?? NONE) === Op.This) return holder;
    const isOfModel = /^(?:objects|query)$/.test(program.text(node));
    if (holder !== undefined) return isOfModel ? holder : undefined;
    // A library has models too.
    const isImported = program.op(base) === Op.Import && /^[A-Z][a-z]/.test(program.text(node));
    return isImported ? program.text(node) : undefined;
  }

  private ofCall(node: number, depth: number): Named | undefined {
    const { program, calls, edges } = this.r;
    const given = this.given.get(node);
    if (given !== undefined) {
      // Knex takes `{ alias: 'table' }`.
      const fields = program.op(given) === Op.Object ? edges.atPlace(given) : undefined;
      const [only, other] = fields?.visibleTo(Step.Element) ?? [];
      return this.of(only && !other ? only.from : given, depth);
    }
    const [target] = calls.targets.get(node);
    if (target && calls.constructs(target)) return this.of(target.fn, depth);
    if (!target) {
      const receiver = program.operand(node, 1);
      return this.of(receiver === NONE ? program.operand(node, 0) : receiver, depth);
    }
    const named = this.any(program.returns(target.fn), depth);
    if (typeof named !== 'number') return named;
    return program.owner(named) === target.fn ? this.passed(node, named, depth) : undefined;
  }
}
