import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import type { ApiNode } from '../models/api-graph.js';
import { KEYS, type Condition } from '../models/selector.js';
import type { ModelRow, RowOf, SinkKind } from '../models/schema.js';
import { MultiMap } from '../program/multi-map.js';
import { Step, stepOf } from '../program/steps.js';
import { holds, mustWait } from './conditions.js';
import { LibraryFlows } from './library-flows.js';
import type { Resolution } from './resolution.js';
import { isOpen, select } from './selection.js';

export interface Sink {
  /** The call or the assignment; `NONE` for an export that a framework takes. */
  site: number;
  node: number;
  /** The fields of `node` that hold the dangerous text. */
  steps: readonly number[];
  row: RowOf<'sink'>;
  byName: boolean;
  /** The helper's sink, of which this is one caller's share. Its finding stands there. */
  within?: Sink | undefined;
}

export interface Mark {
  site: number;
  node: number;
}

const MAX_FIELD_DEPTH = 3;
/** The rules for these read the argument as it is written. */
const WRITTEN_KINDS: readonly SinkKind[] = ['setting', 'view', 'jwt'];

/** Follows library selectors through the program, and collects the sinks and guards on them. */
export class LibraryUses {
  readonly sinks: MultiMap<SinkKind, Sink> = new MultiMap();
  readonly guards: Map<number, RowOf<'guard'>> = new Map();
  readonly marks: MultiMap<RowOf<'mark'>['mark'], Mark> = new MultiMap();
  /** The functions that the models mark as handlers, each with the call that registers it. */
  readonly handlers: (Mark & { kind: EntryPoint['kind']; byName: boolean })[] = [];
  /** The results and parameters at which a library's value enters the program. */
  readonly entries: MultiMap<number, ApiNode> = new MultiMap();
  /** The parameters that a framework fills by their names, unless they ask for something else. */
  readonly filled: Map<number, ApiNode> = new Map();
  readonly flows: LibraryFlows;
  /** The values that each selector is handed, each with the call that does so. */
  readonly handed: Map<ApiNode, Map<number, number>> = new Map();
  readonly called: MultiMap<ApiNode, number> = new MultiMap();
  /** Where each row that has no selector applies. */
  readonly conventions: MultiMap<ModelRow, number> = new MultiMap();

  private waiting: { site: number; condition: Condition; node: ApiNode }[] = [];

  constructor(private readonly r: Resolution) {
    this.flows = new LibraryFlows(r);
  }

  enter(node: number, selector: ApiNode): void {
    this.entries.add(this.r.program.origin(node), selector);
    this.r.pointsTo.add(node, selector.token);
  }

  call(site: number, callee: ApiNode): void {
    const { program, pointsTo, api } = this.r;
    if (callee.byName && this.hasStrayed(site, callee)) return;
    this.called.add(callee, site);
    if (callee.result) this.enter(site, callee.result);
    else if (!callee.byName && !callee.isOwn && !callee.described)
      pointsTo.add(site, api.opaque.token);
    if (callee.described || callee.result?.source) this.r.described.add(site);
    if (!callee.byName && callee.described) this.r.describedExactly.add(site);
    if (callee.guard && !(callee.byName && this.guards.has(site))) {
      this.guards.set(site, callee.guard);
    }
    for (const flow of callee.flows) this.flows.apply(site, flow, callee.byName);
    if (callee.flows.length > 1) this.flows.applyCallback(site, callee.flows, callee.byName);
    for (const { arguments: selection, node } of callee.arguments.values()) {
      const values = [
        ...select(program, site, selection),
        ...this.r.ownRows.byKeyword(site, callee, selection),
      ];
      for (const value of values) this.hand(value, node, site);
      if (values.length === 0 && selection.keyword !== undefined && isOpen(program, site)) {
        const steps = [program.intern(selection.keyword)];
        for (const row of node.sinks.filter(({ kind }) => !WRITTEN_KINDS.includes(kind))) {
          const use = { site, node: program.keywords(site), byName: node.byName };
          this.sinks.add(row.kind, { ...use, steps, row });
        }
      }
    }
    for (const { condition, node } of callee.conditions.values()) {
      if (mustWait(this.r, condition, site)) this.waiting.push({ site, condition, node });
      else if (holds(this.r, condition, site)) this.call(site, node);
    }
  }

  /** What a method gives that is known only by its name is no evidence once other calls hand it on. */
  private hasStrayed(site: number, callee: ApiNode): boolean {
    const { program } = this.r;
    const made = program.origin(program.operand(site, 0));
    if (!program.isCall(made) || program.flag(site) & Flag.Decorates) return false;
    return !this.entries.get(made).includes(callee);
  }

  /** Decides the conditions that waited for identities, and tells whether there were any. */
  decideWaiting(): boolean {
    const { waiting } = this;
    if (waiting.length === 0) return false;
    this.waiting = [];
    this.r.constants.use(this.r.pointsTo);
    const met = waiting.filter(({ condition, site }) => holds(this.r, condition, site));
    this.r.constants.use(undefined);
    for (const { site, node } of met) this.call(site, node);
    return true;
  }

  /** `base.name = value`, where the base is a library's. */
  assign(store: number, base: ApiNode): void {
    const { program } = this.r;
    const assigned = (base.members.get(program.text(store)) ?? base.members.get('*'))?.assigned;
    if (assigned) this.hand(program.operand(store, 1), assigned, store);
  }

  /** The program hands `value` to a library, at the selector `selector`. */
  hand(value: number, selector: ApiNode, site: number, isField: boolean = false): void {
    const { program, pointsTo } = this.r;
    let handed = this.handed.get(selector);
    if (!handed) this.handed.set(selector, (handed = new Map<number, number>()));
    if (handed.has(value)) return;
    handed.set(value, site);
    if (program.op(value) === Op.Spread) {
      this.collect({ site, node: program.operand(value, 0) }, selector, [Step.Element]);
      return;
    }
    if (!isField) this.collect({ site, node: value }, selector, []);
    for (const alias of selector.aliases) this.hand(value, alias, site, isField);
    const isCalled =
      selector.parameters.size > 0 || selector.result || selector.marks.includes('handler');
    if (selector.members.size === 0 && !isCalled) return;
    pointsTo.listen(value, (token) => {
      if (token >= 0) this.handToken(token, selector, site);
    });
    if (selector.parameters.size > 0 && value < program.size) this.unwrap(value, selector, site);
  }

  private handToken(token: number, selector: ApiNode, site: number): void {
    const { program, pointsTo, heap } = this.r;
    for (const [name, field] of selector.members) {
      if (!this.leadsToCode(field, 0)) continue;
      const slot = pointsTo.newSlot();
      heap.read(token, name === '*' ? Step.Element : program.intern(name), slot);
      this.hand(slot, field, site, true);
      // In `export const GET = wrap(handler)`, only the field as it is written shows the wrapper.
      const writes = this.r.edges.atPlace(token);
      const written =
        name === '*' ? writes?.visibleTo(Step.Element) : writes?.named(program.intern(name));
      for (const { from } of written ?? []) this.hand(from, field, site, true);
    }
    if (!heap.isFunction(token)) return;
    for (const { arguments: selection, node: parameter } of selector.parameters.values()) {
      if (selection.keyword === 'this') this.enter(program.operand(token, 0), parameter);
      for (const node of select(program, token, selection)) {
        if (program.op(node) !== Op.Parameter) continue;
        if (selection.last === selection.first) this.enter(node, parameter);
        else this.filled.set(node, parameter);
      }
    }
    for (const row of selector.rows) {
      if (row.type !== 'mark' || row.mark !== 'handler') continue;
      this.handlers.push({ site, node: token, kind: row.kind ?? 'http', byName: selector.byName });
    }
    const { result } = selector;
    if (result) for (const value of program.returns(token)) this.hand(value, result, NONE);
  }

  /** A handler is often inside a list, or inside a wrapper that passes its arguments on. */
  private unwrap(value: number, selector: ApiNode, site: number): void {
    const { program } = this.r;
    const origin = program.origin(value);
    const op = program.op(origin);
    if (op !== Op.Array && op !== Op.Call) return;
    for (const inner of program.operands(origin, op === Op.Call ? 2 : 0)) {
      this.hand(inner, selector, site, true);
    }
  }

  private leadsToCode(selector: ApiNode, depth: number): boolean {
    if (selector.parameters.size > 0 || selector.result || selector.marks.includes('handler'))
      return true;
    const next = [...selector.aliases, ...selector.members.values()];
    return depth < MAX_FIELD_DEPTH && next.some((node) => this.leadsToCode(node, depth + 1));
  }

  /** Records the sinks and marks on a value and its fields, which need no known allocation. */
  private collect(use: Mark, selector: ApiNode, steps: number[]): void {
    for (const row of selector.sinks)
      this.sinks.add(row.kind, { ...use, steps, row, byName: selector.byName });
    if (selector.marks.includes('content-type')) {
      const nodes = this.r.constants.inside([use.node], steps);
      // What a handler returns is handed over by no call.
      const site = use.site === NONE ? use.node : use.site;
      for (const node of nodes) this.marks.add('content-type', { site, node });
    }
    if (steps.length >= MAX_FIELD_DEPTH) return;
    for (const [name, field] of selector.members) {
      const path = [...steps, name === KEYS ? Step.Key : stepOf(this.r.program, name)];
      for (const node of [field, ...field.aliases]) this.collect(use, node, path);
    }
  }
}
