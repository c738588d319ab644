import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { rootOf } from '../models/own-files.js';
import type { Resolution } from '../resolve/resolution.js';

/** A selector, or the node that picks or loads the value by a name which the running program makes. */
export type Spelled = string | number | undefined;

const MAX_DEPTH = 16;
const MAX_OPTIONS = 6;
const MAX_SELECTOR = 160;
const NAME = /^[\w$-]+$/;
const LOADERS = /^(?:require|__import__|\[importlib\]\.import_module|getattr)$/;

/** Spells the selector by which a row of the models would name a value. */
export class SelectorsOfValues {
  private readonly known: Map<number, Spelled> = new Map();
  private readonly types: Map<ApiNode, string>;

  constructor(private readonly r: Resolution) {
    this.types = r.api.typeNames();
  }

  /** The selector of a library's value. */
  of(node: number, depth: number = 0): Spelled {
    if (node === NONE || depth > MAX_DEPTH) return undefined;
    const { program, pointsTo, api } = this.r;
    const origin = program.origin(node);
    if (!this.known.has(origin)) {
      this.known.set(origin, undefined);
      const isImported = [origin, program.operand(origin, 0)].some(
        (at) => program.op(at) === Op.Import,
      );
      const selector =
        (isImported ? undefined : this.typeOf(origin)) ?? this.made(origin, depth + 1);
      // A row would match only where a library's value is known to arrive. Input is none.
      const selectors = pointsTo
        .tokens(origin)
        .flatMap((token) => (token < 0 ? [api.node(token)] : []));
      const arrives = selectors.length > 0 && selectors.every(({ source }) => !source);
      if (typeof selector !== 'string' || (arrives && selector.length <= MAX_SELECTOR))
        this.known.set(origin, selector);
    }
    return this.known.get(origin);
  }

  /** The type that the models give a value. Of several, the first is the most exact. */
  typeOf(node: number, fits: (type: ApiNode) => boolean = (): boolean => true): string | undefined {
    const { pointsTo, api } = this.r;
    for (const token of pointsTo.tokens(node)) {
      const type = token < 0 ? api.node(token) : api.opaque;
      const name = this.types.get(type);
      if (name !== undefined && type !== api.global && fits(type)) return `#${name}`;
    }
    return undefined;
  }

  /** The selector of a function of the repository, if it has a name. */
  ofOwn(fn: number): string | undefined {
    const { program } = this.r;
    const name = program.text(fn);
    const { path, base } = program.moduleOf(fn);
    const isNamed = fn !== base && name.split('.').every((part) => NAME.test(part));
    return isNamed && !path.includes('|') ? `[${rootOf(path)}].${name}` : undefined;
  }

  /** The selector of the file that exports this very value. */
  ofExported(value: number): string | undefined {
    const { path, exports } = this.r.program.moduleOf(value);
    return this.of(exports) === value && !path.includes('|') ? `[${rootOf(path)}]` : undefined;
  }

  private any(nodes: readonly number[], depth: number): Spelled {
    for (const node of nodes.slice(0, MAX_OPTIONS)) {
      const selector = this.of(node, depth);
      if (selector !== undefined) return selector;
    }
    return undefined;
  }

  private made(node: number, depth: number): Spelled {
    const { program, calls, edges } = this.r;
    const declared = this.declared(node, depth);
    if (declared) return declared;
    const first = program.operand(node, 0);
    switch (program.op(node)) {
      case Op.Import:
        return /^[^\]|]+$/.test(program.text(node)) ? `[${program.text(node)}]` : undefined;
      case Op.Global:
        return NAME.test(program.text(node)) ? program.text(node) : undefined;
      case Op.Read:
      case Op.Operator:
        return this.any(program.choices(node) ?? [], depth);
      case Op.Member:
        return this.member(node, depth);
      case Op.Index: {
        const base = this.of(first, depth);
        return base === undefined && program.arity(node) > 1 ? node : undefined;
      }
      case Op.Parameter: {
        const given = calls.callers
          .get(program.owner(node))
          .filter(({ kind }) => kind === 'direct' || kind === 'inferred')
          .slice(0, MAX_OPTIONS)
          .map(({ site }) => calls.argumentFor(site, node));
        return this.any(given, depth);
      }
      case Op.Call:
      case Op.New: {
        const targets = calls.targets.get(node).filter((call) => !calls.constructs(call));
        const results = targets.flatMap(({ fn }) => program.returns(fn));
        if (calls.targets.has(node)) return this.any(results, depth);
        const same = edges.into
          .get(node)
          .filter(({ flow, fromSteps, toSteps }) => {
            return flow?.mode === 'same' && fromSteps.length + toSteps.length === 0;
          })
          .map(({ from }) => from);
        const callee = this.of(first, depth);
        if (typeof callee === 'string' && LOADERS.test(callee)) return node;
        if (same.length > 0) return this.any(same, depth);
        const isData = this.r.describedExactly.has(node) || program.flag(node) & Flag.Accessor;
        return isData ? undefined : typeof callee === 'string' ? `${callee}()` : callee;
      }
      default:
        return undefined;
    }
  }

  /** A value that is declared as a library's class is what a call of that gives. */
  private declared(node: number, depth: number): Spelled {
    const { program, uses, pointsTo, api } = this.r;
    if (!program.isAnnotated(node)) return undefined;
    for (const user of uses.of(node)) {
      if (program.op(user) !== Op.Annotate || program.operand(user, 0) !== node) continue;
      const type = program.operand(user, 1);
      if (program.isCall(type) || !pointsTo.tokens(type).includes(api.opaque.token)) continue;
      const selector = this.of(type, depth);
      if (typeof selector === 'string' && selector.startsWith('[')) return `${selector}()`;
    }
    return undefined;
  }

  private member(node: number, depth: number): Spelled {
    const { program, constants } = this.r;
    const base = program.operand(node, 0);
    const name = program.text(node);
    const written = this.any(constants.fieldValues(base, program.name(node)), depth);
    if (written !== undefined) return written;
    const holder = this.of(base, depth) ?? this.inherited(base, depth);
    if (typeof holder !== 'string') return holder;
    if (name === 'default') return holder;
    if (name === 'prototype') return `${holder}()`;
    if (!NAME.test(name) || /^\d/.test(name)) return undefined;
    return /^(?:globalThis|global|window|self)$/.test(holder) ? name : `${holder}.${name}`;
  }

  /** The library's class that a class of the repository, or its instance, falls back on. */
  private inherited(node: number, depth: number): Spelled {
    const { program, pointsTo, heap, uses } = this.r;
    const own = pointsTo.tokens(node).filter((token) => token >= 0);
    const parents = own
      .flatMap((token) => heap.ancestry(token))
      .flatMap((token) => {
        if (program.op(token) !== Op.This) return [token];
        return uses.of(program.owner(token)).filter((at) => program.text(at) === 'prototype');
      })
      .flatMap((heir) =>
        uses
          .of(heir)
          .filter((at) => program.op(at) === Op.Inherit && program.operand(at, 0) === heir),
      )
      .map((inherit) => program.operand(inherit, 1))
      .filter((parent) => pointsTo.tokens(parent).some((token) => token < 0));
    return this.any(parents, depth);
  }
}
