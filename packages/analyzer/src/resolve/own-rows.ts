import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { ApiNode } from '../models/api-graph.js';
import { namesFile } from '../models/own-files.js';
import type { Arguments } from '../models/selector.js';
import type { SinkKind } from '../models/schema.js';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';
import { select } from './selection.js';
import { Interfaces } from './types/interfaces.js';

/** A member that a selector names, and that the code does not have. */
export interface Missing {
  selector: ApiNode;
  name: string;
  /** The members that it has. */
  known: string[];
}

const ALLOCATIONS: readonly Op[] = [Op.Function, Op.Object, Op.This];

/** Applies the rows that name the repository's own code, such as `[./src/db].run`. */
export class OwnRows {
  /** The selectors of each node that makes a value. */
  readonly selectors: MultiMap<number, ApiNode> = new MultiMap();
  /** What the rows call those values. */
  readonly names: Map<number, string> = new Map();
  readonly missing: Missing[] = [];

  private readonly functionsOf: MultiMap<ApiNode, number> = new MultiMap();

  constructor(private readonly r: Resolution) {}

  /** Gives each value its selector, which then moves with it as a library's does. */
  bind(): void {
    const { program, api, constants, pointsTo, library } = this.r;
    if (api.ownFiles.size === 0) return;
    constants.use(pointsTo);
    for (const [root, selector] of api.ownFiles) {
      const modules = program.modules.filter(({ path }) => namesFile(root, path));
      if (modules.length === 0) continue;
      const functions = program
        .nodes(Op.Function)
        .filter((fn) => fn !== program.moduleOf(fn).base && modules.includes(program.moduleOf(fn)));
      const exported = modules.map(({ exports }) => exports);
      const main = exported.flatMap((value) => this.fields(value, 'default'));
      this.find(selector, this.made([...exported, ...main]), functions, '');
    }
    constants.use(undefined);
    for (const [value, selectors] of this.selectors.entries()) {
      for (const selector of selectors) {
        library.enter(value, selector);
        library.hand(value, selector, NONE);
      }
    }
  }

  /** A call that was matched to a function by its name or its type has not been passed the selector. */
  bindCalls(): void {
    const { calls, pointsTo, program, library } = this.r;
    for (const [fn, selectors] of this.selectors.entries()) {
      for (const { site, kind } of calls.callers.get(fn)) {
        if (kind === 'callback' || kind === 'guessed') continue;
        const known = pointsTo.tokens(program.operand(site, 0));
        for (const selector of selectors)
          if (!known.includes(selector.token)) library.call(site, selector);
      }
    }
  }

  /** The selectors by which rows name the function that a call runs, or a wrapper's result that it is. */
  at({ site, fn }: Invocation): ApiNode[] {
    const { api, pointsTo, program } = this.r;
    if (api.ownFiles.size === 0) return [];
    const wrapped = pointsTo
      .tokens(program.operand(site, 0))
      .flatMap((token) => (token < 0 && api.node(token).isOwn ? [api.node(token)] : []))
      .filter((selector) => this.functionsOf.get(selector).includes(fn));
    return [...this.selectors.get(fn), ...wrapped];
  }

  /** The arguments that a call passes by name, where a row names them by their position alone. */
  byKeyword(site: number, selector: ApiNode, selection: Arguments): number[] {
    const { program } = this.r;
    if (!selector.isOwn || selection.keyword !== undefined) return [];
    return this.functionsOf
      .get(selector)
      .flatMap((fn) => select(program, fn, selection))
      .filter((parameter) => program.op(parameter) === Op.Parameter)
      .map((parameter) => program.keyword(site, program.text(parameter)))
      .filter((value) => value !== NONE);
  }

  /** Whether rows say what this call gives, in place of the callee's body. */
  describes(call: Invocation): boolean {
    return this.at(call).some((selector) => selector.described || selector.result?.source);
  }

  /** Whether a row makes this argument a sink, which then stands for those in the callee's body. */
  sinks(call: Invocation, argument: number, kind: SinkKind): boolean {
    return (
      this.at(call).length > 0 &&
      this.r.library.sinks
        .get(kind)
        .some(({ site, node, byName }) => site === call.site && node === argument && !byName)
    );
  }

  /** `symbol` is the dotted name so far, by which a function that is not exported is found. */
  private find(selector: ApiNode, values: number[], functions: number[], symbol: string): void {
    const { program, pointsTo, heap } = this.r;
    const called = values.flatMap((value) => heap.functionsAt(value));
    for (const fn of called) this.functionsOf.add(selector, fn);
    for (const value of values)
      if (program.op(value) !== Op.This) this.selectors.add(value, selector);
    // A method may be named through its class or through an instance.
    const instances = called.map((fn) => program.operand(fn, 0)).filter((self) => self !== NONE);
    const holders = [
      ...values,
      ...instances.filter((self) => pointsTo.tokens(self).includes(self)),
    ];
    for (const [name, member] of selector.members) {
      const inner = symbol + name;
      const written = holders.flatMap((holder) => [
        ...this.fields(holder, name),
        ...this.implementations(holder, name),
      ]);
      const named = functions.filter((fn) => program.text(fn) === inner);
      const found = this.made(written.length > 0 ? written : named);
      for (const value of found) this.names.set(value, name);
      const leadsOn = functions.some((fn) => program.text(fn).startsWith(`${inner}.`));
      if (found.length > 0 || leadsOn) this.find(member, found, functions, `${inner}.`);
      else if (/^[\w$]+$/.test(name) && values.every((value) => this.isClosed(value)))
        this.missing.push({
          selector: member,
          name,
          known: this.members(holders, functions, symbol),
        });
    }
    if (!selector.result?.members.size || called.length === 0) return;
    const returned = this.made(called.flatMap((fn) => program.returns(fn)));
    const made = [...holders.slice(values.length), ...returned];
    if (made.length > 0) this.find(selector.result, made, functions, symbol);
  }

  private readonly interfaces = memoized((): Interfaces => new Interfaces(this.r));

  /** A row for a method of an interface is one for each method that implements it. */
  private implementations(holder: number, name: string): number[] {
    const { program, types } = this.r;
    const type = types.typeOf(holder);
    return type === NONE ? [] : this.interfaces().methodsFor(type, program.intern(name));
  }

  /** The nodes that make these values. */
  private made(values: readonly number[]): number[] {
    const { program, constants } = this.r;
    const all = values
      .flatMap((value) => program.candidates(value))
      .flatMap((value) => program.candidates(constants.definition(value)));
    return [...new Set(all)].filter((value) => value !== NONE);
  }

  private objectsOf(holder: number): number[] {
    const { pointsTo, heap } = this.r;
    return pointsTo.tokens(holder).flatMap((token) => (token < 0 ? [] : heap.ancestry(token)));
  }

  private fields(holder: number, name: string): number[] {
    const { program, constants, edges } = this.r;
    const step = name === '*' ? Step.Element : program.intern(name);
    const own = name === '*' ? [] : constants.fieldValues(holder, step);
    if (own.length > 0) return own;
    const written = this.objectsOf(holder).map((token) => {
      const writes = edges.onToken(token);
      return ((name === '*' ? writes?.visibleTo(step) : writes?.named(step)) ?? []).map(
        ({ from }) => from,
      );
    });
    return name === '*' ? written.flat() : (written.find((values) => values.length > 0) ?? []);
  }

  /** Whether all of a value's members are written in the repository. */
  private isClosed(value: number): boolean {
    const { program, pointsTo, heap, edges } = this.r;
    const tokens = pointsTo.tokens(value);
    const isForeign = (node: number): boolean => pointsTo.tokens(node).some((token) => token < 0);
    return (
      (ALLOCATIONS.includes(program.op(value)) || tokens.length > 0) &&
      !isForeign(value) &&
      tokens.every(
        (token) =>
          heap.libraryParents(token).length === 0 &&
          !edges
            .onToken(token)
            ?.copies()
            .some(({ from }) => isForeign(from)),
      )
    );
  }

  private members(holders: number[], functions: number[], symbol: string): string[] {
    const { program, edges } = this.r;
    const fields = holders
      .flatMap((holder) => this.objectsOf(holder))
      .flatMap((token) => edges.onToken(token)?.visibleTo(Step.Element) ?? [])
      .map(({ toSteps }) => program.string(toSteps[0] ?? NONE));
    const symbols = functions
      .map((fn) => program.text(fn))
      .filter((name) => name.startsWith(symbol))
      .map((name) => name.slice(symbol.length));
    return [...new Set([...fields, ...symbols])].filter((name) => /^[\w$.]+$/.test(name));
  }
}
