import { NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Input } from '../resolve/call-graph.js';
import { HOLE } from '../resolve/constants.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { StoreNames, type Named } from './names.js';
import type { Operation } from './operation.js';
import { isPosition, valuesAt, type StoreRow } from './positions.js';
import { readTables, tableKey, type Verb } from './sql.js';
import { generatedOperations } from './typed/generated-clients.js';
import { Queries } from './typed/queries.js';
import { Structs } from './typed/structs.js';

export type { Operation };

type Place = readonly [site: number, store: string | undefined];

const MAX_CHAIN = 40;
const MAX_WRAPPERS = 4;
const VERBS_OF_METHODS: Readonly<Record<string, Verb>> = {
  GET: 'read',
  POST: 'create',
  PUT: 'update',
  PATCH: 'update',
  DELETE: 'delete',
};
/** What a POST does in Django's own views. */
const VERBS_OF_FORMS: readonly (readonly [base: string, verb: Verb])[] = [
  ['UpdateView', 'update'],
  ['DeleteView', 'delete'],
];

/** The uses of stores in a program, from its `read` and `write` rows and its SQL statements. */
export class Operations {
  readonly all: Operation[] = [];
  /** The rows of each call that has a part in one. */
  readonly rows: MultiMap<number, StoreRow> = new MultiMap();
  readonly structs: Structs;

  private readonly names: StoreNames;
  /** By a wrapper's parameter and depth. */
  private readonly callSites: Map<string, Place[]> = new Map();

  constructor(private readonly r: Resolution) {
    const { program, library } = r;
    const given = new Map<number, number>();
    for (const [selector, values] of library.handed) {
      if (!selector.marks.includes('store')) continue;
      for (const [value, site] of values) if (value < program.size) given.set(site, value);
    }
    for (const [selector, sites] of library.called.entries()) {
      for (const site of selector.stores.length > 0 ? sites : []) {
        if (selector.byName && r.calls.targets.has(site)) continue;
        for (const row of selector.stores) {
          this.rows.add(site, row);
          const [named] = isPosition(row.store) ? valuesAt(this.r, site, row.store) : [];
          if (named) given.set(site, this.narrowed(named));
        }
      }
    }
    this.names = new StoreNames(r, given);

    this.structs = new Structs(r);
    if (r.language.isTyped)
      this.all = [
        ...new Queries(r, this.structs, this.rows).operations(),
        ...generatedOperations(r, this.structs),
      ];
    else this.addChains();
    this.all.sort((a, b) => a.site - b.site);
  }

  private addChains(): void {
    const { r } = this;
    const { program, library } = r;
    const inner = new Set([...this.rows.entries()].flatMap(([call]) => this.continued(call)));
    for (const [call] of this.rows.entries()) if (!inner.has(call)) this.addChain(call);
    for (const { site, node, steps, byName } of library.sinks.get('sql')) {
      if (!(byName && r.isOutranked(site)) && node < program.size)
        this.addStatement(site, { node, steps: [...steps] });
    }
  }

  /** The store that a text, a model or a client stands for. */
  nameOf(node: number): string | undefined {
    const name = this.names.of(node);
    return typeof name === 'string' ? name : undefined;
  }

  /** What a library's view does with the model of the class that stands for it. */
  ofView({ handler, method = '', bases }: Entrance): Operation | undefined {
    const { program, heap, edges } = this.r;
    // A base's `self` is also each of its heirs, whose models are not this view's.
    const store = heap
      .ancestry(program.operand(handler, 0))
      .flatMap((one) =>
        ['model', 'queryset'].flatMap(
          (name) => edges.onToken(one)?.named(program.intern(name)) ?? [],
        ),
      )
      .map(({ from }) => this.nameOf(from))
      .find(Boolean);
    const posted = VERBS_OF_FORMS.find(([base]) => method === 'POST' && bases.includes(base));
    const verb = posted?.[1] ?? VERBS_OF_METHODS[method];
    if (!store || !verb) return undefined;
    return { call: handler, site: handler, verb, store, id: tableKey(store), keys: [], data: [] };
  }

  /** The calls that this one goes on from within one expression. */
  private continued(call: number): number[] {
    const { program } = this.r;
    const calls: number[] = [];
    let at = program.operand(call, 1);
    for (; program.isCall(at) && calls.length < MAX_CHAIN; at = program.operand(at, 1))
      calls.push(at);
    return calls;
  }

  /** The call, and those that have built its receiver, also through variables. */
  private chainOf(call: number): number[] {
    const { program } = this.r;
    const chain = new Set([call]);
    for (const at of chain) {
      const receiver = program.operand(at, 1);
      if (receiver === NONE || chain.size > MAX_CHAIN) continue;
      for (const one of program.candidates(receiver)) if (program.isCall(one)) chain.add(one);
    }
    return [...chain];
  }

  private addChain(call: number): void {
    const { program } = this.r;
    const parts = this.chainOf(call).flatMap((at) => this.rows.get(at).map((row) => ({ at, row })));
    const [statement] = parts.flatMap(({ at, row }) =>
      row.type === 'read' ? valuesAt(this.r, at, row.statement) : [],
    );
    if (statement) return this.addStatement(call, statement);
    const writes = parts.flatMap(({ row }) => (row.type === 'write' ? [row] : []));
    const verb = writes.length === 0 ? 'read' : (writes.find((row) => row.verb)?.verb ?? 'save');
    const keys = parts.flatMap(({ at, row }) => valuesAt(this.r, at, row.key));
    const data = parts.flatMap(({ at, row }) =>
      row.type === 'write' ? valuesAt(this.r, at, row.data) : [],
    );
    const fixed = parts.find(({ row }) => row.store && !isPosition(row.store))?.row.store;
    const receiver = program.operand(call, 1);
    const named = fixed ?? this.names.of(call);
    const fallback = this.names.spelled(receiver === NONE ? call : receiver);
    const isKeyed = parts.some(({ row }) => row.key !== undefined && row.key === row.store);
    for (const [site, store = fallback] of this.places(call, named, 0))
      this.all.push({ call, site, verb, store, id: tableKey(store), keys, data, isKeyed });
  }

  /** Where the store is named: at the call, or at each call of the wrapper that is told it. */
  private places(site: number, named: Named | undefined, depth: number): Place[] {
    const { program, calls } = this.r;
    if (typeof named !== 'number') return [[site, named]];
    const callers = calls.callers
      .get(program.owner(named))
      .filter(({ kind }) => kind !== 'callback' && kind !== 'guessed');
    if (callers.length === 0 || depth === MAX_WRAPPERS) return [[site, undefined]];
    const found = remember(this.callSites, `${named} ${depth}`, () => {
      const all = callers.flatMap((caller) => {
        const given = this.names.passed(caller.site, named);
        return given === named ? [] : this.places(caller.site, given, depth + 1);
      });
      // Many ways through the wrappers may end at one call.
      return [...new Map(all.map((place) => [place.join(), place])).values()];
    });
    // A factory is told its store long before the function that it makes is called.
    const isFactory = program.owner(named) !== program.owner(site) && callers.length === 1;
    return isFactory ? found.map(([, store]) => [site, store]) : found;
  }

  private addStatement(call: number, statement: Input): void {
    const { program, constants } = this.r;
    const node = program.origin(this.narrowed(statement));
    // A tagged template has the list of its texts first.
    const parts = program.op(node) === Op.Array ? program.operands(node) : [node];
    const tables = readTables(parts.map((part) => constants.template(part)).join(HOLE));
    if (tables.length === 0) return;
    const bound = program.operands(call, 2).map((given): Input => ({ node: given, steps: [] }));
    for (const [store, verb] of tables) {
      const keys = verb === 'create' ? [] : bound;
      const data = verb === 'read' || verb === 'delete' ? [] : bound;
      const id = tableKey(store);
      this.all.push({ call, site: call, verb, store, id, keys, data, isStatement: true });
    }
  }

  /** The value of a field, where the object is written out. */
  private narrowed({ node, steps }: Input): number {
    return steps.reduce((at, step) => this.r.constants.fieldValues(at, step)[0] ?? NONE, node);
  }
}
