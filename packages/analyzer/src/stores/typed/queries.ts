import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import type { Input } from '../../resolve/call-graph.js';
import { HOLE } from '../../resolve/constants.js';
import type { Resolution } from '../../resolve/resolution.js';
import { UNKNOWN_STORE } from '../names.js';
import type { Given, Operation } from '../operation.js';
import { isPosition, valuesAt, type StoreRow } from '../positions.js';
import { readTables } from '../sql.js';
import { bind, spreadOut, textOf, withColumns } from './bindings.js';
import type { Structs } from './structs.js';
import { callsBehind, givenFor } from './ways.js';

/** A row, at the call of a chain that it speaks of. */
interface Part {
  at: number;
  row: StoreRow;
}

/** The uses of stores in a typed program. Each is a call that runs a query, with those that built it. */
export class Queries {
  /** By call: the arguments that it reads as SQL. */
  private readonly texts: MultiMap<number, number> = new MultiMap();

  constructor(
    private readonly r: Resolution,
    private readonly structs: Structs,
    private readonly rows: MultiMap<number, StoreRow>,
  ) {
    for (const { site, node, steps, byName } of r.library.sinks.get('sql')) {
      if (byName && (r.isOutranked(site) || rows.has(site))) continue;
      if (steps.length === 0 && r.program.isCall(site)) this.texts.add(site, node);
    }
  }

  operations(): Operation[] {
    const calls = new Set([...this.rows.entries(), ...this.texts.entries()].map(([call]) => call));
    return [...calls].flatMap((call) => {
      const own = this.rows.get(call).filter(({ part }) => !part);
      if (own.length === 0) return this.rows.has(call) ? [] : this.ofStatement(call, call, []);
      const chain = callsBehind(this.r, [this.r.program.operand(call, 1)]);
      const built = chain.flatMap((at) => this.rows.get(at).map((row) => ({ at, row })));
      const parts = [
        ...built.filter(({ row }) => row.part),
        ...own.map((row) => ({ at: call, row })),
      ];
      // Any other text of a chain is a piece of a query, and may hold a whole one only as a subquery.
      const raw = parts.find(
        ({ at, row }) =>
          this.texts.has(at) && row.type === 'read' && !row.key && !row.store && !row.columns,
      );
      return raw ? this.ofStatement(call, raw.at, parts) : this.ofChain(call, parts);
    });
  }

  /** `call` runs the statement that `maker` is given, or that each caller of their wrapper gives. */
  private ofStatement(call: number, maker: number, parts: readonly Part[]): Operation[] {
    const { program } = this.r;
    const after = (site: number, node: number): Input[] =>
      program
        .arguments(site)
        .slice(program.arguments(site).indexOf(node) + 1)
        .map((one) => ({ node: one, steps: [] }));
    const into = this.filled(parts);
    return [...new Set(this.texts.get(maker))].flatMap((node) => {
      const bound = this.near(call, parts).flatMap(({ at, row }) => valuesAt(this.r, at, row.key));
      const own = program.isInside(call, program.owner(maker)) ? after(maker, node) : [];
      return [
        ...this.ofText(call, node, [...own, ...bound], into),
        ...givenFor(this.r, node).flatMap(([site, text]) =>
          this.ofText(site, text, after(site, text), this.lifted(site, into)),
        ),
      ];
    });
  }

  private ofText(call: number, node: number, values: Input[], into: number[]): Operation[] {
    const text = textOf(this.r, node);
    const tables = readTables(text);
    if (tables.length === 0) return [];
    const bound = bind(this.r, this.structs, text, values);
    const isNear = this.r.program.isInside(call, this.r.program.owner(node));
    const written = isNear && text.includes(HOLE) ? [{ node, steps: [] }] : [];
    return tables.map(([store, verb]) => {
      const isNew = verb === 'create';
      const keys = isNew ? [] : [...bound.filter(({ isFilter }) => isFilter), ...written];
      const data = /read|delete/.test(verb)
        ? []
        : bound.filter(({ isFilter }) => isNew || !isFilter);
      return {
        call,
        site: call,
        verb,
        store,
        id: this.structs.idOf(store),
        keys,
        data,
        into,
        text,
      };
    });
  }

  private ofChain(call: number, parts: readonly Part[]): Operation[] {
    const verb =
      parts.map(({ row }) => row.type === 'write' && row.verb).findLast(Boolean) || 'read';
    const near = this.near(call, parts);
    const listed = near.find(({ at, row }) => row.columns && (at === call || row.type === 'read'));
    const columns = listed && this.columnsAt(listed);
    const keys = verb === 'create' ? [] : near.flatMap((part) => this.keysAt(part));
    const data = /read|delete/.test(verb) ? [] : near.flatMap((part) => this.dataAt(part, columns));
    const isKeyed = parts.some(({ row }) => row.key === row.store && row.key === '(1)');
    const into = verb === 'read' ? this.filled(near) : [];
    return this.storesOf(call, parts).map(([site, store]) => {
      const id = this.structs.idOf(store);
      const filled = site === call ? into : this.lifted(site, into);
      return { call, site, verb, store, id, keys, data, isKeyed, columns, into: filled };
    });
  }

  /** Where the store is named: in the chain, or at each call of a wrapper that is told it. */
  private storesOf(call: number, parts: readonly Part[]): [site: number, store: string][] {
    const fixed = parts.find(({ row }) => row.store && !isPosition(row.store))?.row.store;
    const nodes = parts.flatMap(({ at, row }) =>
      isPosition(row.store) ? valuesAt(this.r, at, row.store).map(({ node }) => node) : [],
    );
    const own = fixed ?? nodes.map((node) => this.nameAt(node)).find(Boolean);
    if (own) return [[call, own]];
    const told = givenFor(this.r, nodes[0] ?? NONE).flatMap(([site, node]): [number, string][] => {
      const name = this.nameAt(node);
      return name ? [[site, name]] : [];
    });
    return told.length > 0 ? told : [[call, UNKNOWN_STORE]];
  }

  private nameAt(node: number): string | undefined {
    const { program, calls, heap } = this.r;
    const made = program.origin(node);
    const isAsked = program.is(made, Op.Call, /^Table/);
    const types = this.structs.at(isAsked ? program.operand(made, 1) : node);
    // A method's receiver is also each struct that embeds its type.
    const type = types
      .slice(0, 2)
      .find((one) => types.every((other) => heap.ancestry(other).includes(one)));
    if (types.length > 0) return type === undefined ? undefined : this.structs.nameOf(type);
    const [result = node] = calls.resultsOf(made);
    const name = textOf(this.r, result)
      .replace(/["`]| .*/g, '')
      .replaceAll(HOLE, '…');
    return /\w/.test(name) ? name.replace(/…+/g, '…') : undefined;
  }

  /** The parts whose arguments are values of the function that runs the query. */
  private near(call: number, parts: readonly Part[]): Part[] {
    return parts.filter(({ at }) => this.r.program.isInside(call, this.r.program.owner(at)));
  }

  private filled(parts: readonly Part[]): number[] {
    return parts
      .flatMap(({ at, row }) => (row.type === 'read' ? valuesAt(this.r, at, row.into) : []))
      .map(({ node }) => node);
  }

  /** What a call of a wrapper gives for these of its values. */
  private lifted(site: number, nodes: readonly number[]): number[] {
    const { program, calls } = this.r;
    return nodes.map((node) => {
      const made = program.origin(node);
      const isOwn = calls.targets.get(site).some(({ fn }) => program.isParameterOf(made, fn));
      return isOwn ? calls.argumentFor(site, made) : node;
    });
  }

  private columnsAt({ at, row }: Part): string[] | undefined {
    const { constants } = this.r;
    const names = spreadOut(this.r, valuesAt(this.r, at, row.columns))
      .flatMap(({ node }) => constants.text(node)?.split(',') ?? constants.members(node))
      .map((name) => name.trim());
    return names.length > 0 && !names.some((name) => name.endsWith('*')) ? names : undefined;
  }

  /** A record chooses by what has been put in it, and `ID` stands for its primary key. */
  private keysAt({ at, row }: Part): Given[] {
    const { program, edges } = this.r;
    const isBlank = (node: number): boolean =>
      [Op.Object, Op.Array].includes(program.op(program.origin(node))) &&
      program.arity(program.origin(node)) === 0 &&
      !program.candidates(node).some((one) => this.isHandedOn(one, at)) &&
      edges.fieldsOf(node).every(({ site }) => site > at);
    const values = valuesAt(this.r, at, row.key).filter(({ node }) => !isBlank(node));
    return withColumns(this.r, this.structs, values).flatMap((key): Given[] => {
      if (program.string(key.steps[0] ?? NONE) !== 'ID') return [key];
      const [type] = this.structs.at(key.node);
      if (type === undefined) return [];
      const fields = this.structs.fieldsOf(type);
      const primary =
        fields.find((one) => one.isPrimary) ?? fields.find((one) => one.column === 'id');
      return [{ node: key.node, steps: primary ? [primary.name] : key.steps, column: 'id' }];
    });
  }

  /** Whether a call before `end` is given the value, and so may have filled it. */
  private isHandedOn(value: number, end: number): boolean {
    const { program, uses } = this.r;
    return uses.some([value], [Op.Read], (user) => user < end && program.isCall(user));
  }

  /** Whole records, or else one value for each column that the call or its chain names. */
  private dataAt(part: Part, listed: readonly string[] | undefined): Given[] {
    const { at, row } = part;
    if (row.type === 'read') return [];
    const values = valuesAt(this.r, at, row.data);
    if (this.texts.get(at).includes(values[0]?.node ?? NONE) && !row.columns)
      return withColumns(this.r, this.structs, values);
    const own = row.columns ? this.columnsAt(part) : undefined;
    const isRecord =
      row.store !== undefined || (!own && values.length === 1 && listed?.length !== 1);
    return spreadOut(this.r, values).map((value, position) => ({
      ...value,
      column: isRecord ? undefined : (own ?? listed)?.[position],
    }));
  }
}
