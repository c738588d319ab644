import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import type { Condition } from '../models/route.js';
import type { RowOf, SinkKind } from '../models/schema.js';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import { LibraryFlows } from './library-flows.js';
import type { Resolution } from './resolution.js';
import { select } from './selection.js';

export interface Sink {
  /** The call or the assignment; `NONE` for an export that a framework takes. */
  site: number;
  node: number;
  /** The fields of `node` that hold the dangerous text. */
  steps: readonly number[];
  row: RowOf<'sink'>;
  byName: boolean;
}

export interface Mark {
  site: number;
  node: number;
}

const MAX_FIELD_DEPTH = 3;

/** Follows library routes through the program, and collects the sinks and guards on them. */
export class LibraryUses {
  readonly sinks: MultiMap<SinkKind, Sink> = new MultiMap();
  readonly guards: Map<number, RowOf<'guard'>> = new Map();
  readonly marks: MultiMap<RowOf<'mark'>['mark'], Mark> = new MultiMap();
  /** The calls that register each handler. */
  readonly registrations: MultiMap<number, number> = new MultiMap();
  /** The results and parameters at which a library's value enters the program. */
  readonly entries: MultiMap<number, ApiNode> = new MultiMap();
  /** The parameters that a framework fills by their names, unless they ask for something else. */
  readonly filled: Map<number, ApiNode> = new Map();
  readonly flows: LibraryFlows;

  private readonly handed: Map<ApiNode, Set<number>> = new Map();

  constructor(private readonly r: Resolution) {
    this.flows = new LibraryFlows(r);
  }

  enter(node: number, route: ApiNode): void {
    this.entries.add(this.r.program.origin(node), route);
    this.r.pointsTo.add(node, route.token);
  }

  call(site: number, callee: ApiNode): void {
    const { program, pointsTo, api } = this.r;
    if (callee.result) this.enter(site, callee.result);
    else if (!callee.byName && !callee.described) pointsTo.add(site, api.opaque.token);
    if (callee.described || callee.result?.source) this.r.described.add(site);
    if (!callee.byName && callee.described) this.r.describedExactly.add(site);
    if (callee.guard && !(callee.byName && this.guards.has(site))) {
      this.guards.set(site, callee.guard);
    }
    for (const flow of callee.flows) this.flows.apply(site, flow, callee.byName);
    for (const { arguments: selection, node } of callee.arguments.values()) {
      for (const value of select(program, site, selection)) this.hand(value, node, site);
    }
    for (const { condition, node } of callee.conditions.values()) {
      if (this.holds(condition, site) !== condition.negated) this.call(site, node);
    }
  }

  /** `base.name = value`, where the base is a library's. */
  assign(store: number, base: ApiNode): void {
    const { program } = this.r;
    const assigned = (base.members.get(program.text(store)) ?? base.members.get('*'))?.assigned;
    if (assigned) this.hand(program.operand(store, 1), assigned, store);
  }

  /** The program hands `value` to a library, at the route `route`. */
  hand(value: number, route: ApiNode, site: number, isField: boolean = false): void {
    const { program, pointsTo } = this.r;
    let handed = this.handed.get(route);
    if (!handed) this.handed.set(route, (handed = new Set()));
    if (handed.has(value)) return;
    handed.add(value);
    if (program.op(value) === Op.Spread) {
      this.collect({ site, node: program.operand(value, 0) }, route, [Step.Element]);
      return;
    }
    if (!isField) this.collect({ site, node: value }, route, []);
    for (const alias of route.aliases) this.hand(value, alias, site, isField);
    const isCalled = route.parameters.size > 0 || route.result || route.marks.includes('handler');
    if (route.members.size === 0 && !isCalled) return;
    pointsTo.listen(value, (token) => {
      if (token >= 0) this.handToken(token, route, site);
    });
    if (route.parameters.size > 0 && value < program.size) this.unwrap(value, route, site);
  }

  private handToken(token: number, route: ApiNode, site: number): void {
    const { program, pointsTo, heap } = this.r;
    for (const [name, field] of route.members) {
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
    for (const { arguments: selection, node: parameter } of route.parameters.values()) {
      for (const node of select(program, token, selection)) {
        if (program.op(node) !== Op.Parameter) continue;
        if (selection.last === selection.first) this.enter(node, parameter);
        else this.filled.set(node, parameter);
      }
    }
    if (route.marks.includes('handler')) {
      this.marks.add('handler', { site, node: token });
      this.registrations.add(token, site);
    }
    const { result } = route;
    if (result) for (const value of program.returns(token)) this.hand(value, result, NONE);
  }

  /** A handler is often inside a list, or inside a wrapper that passes its arguments on. */
  private unwrap(value: number, route: ApiNode, site: number): void {
    const { program } = this.r;
    const origin = program.origin(value);
    const op = program.op(origin);
    if (op !== Op.Array && op !== Op.Call) return;
    for (const inner of program.operands(origin, op === Op.Call ? 2 : 0)) {
      this.hand(inner, route, site, true);
    }
  }

  private leadsToCode(route: ApiNode, depth: number): boolean {
    if (route.parameters.size > 0 || route.result) return true;
    const next = [...route.aliases, ...route.members.values()];
    return depth < MAX_FIELD_DEPTH && next.some((node) => this.leadsToCode(node, depth + 1));
  }

  /** Records the sinks and marks on a value and its fields, which need no known allocation. */
  private collect(use: Mark, route: ApiNode, steps: number[]): void {
    for (const row of route.sinks)
      this.sinks.add(row.kind, { ...use, steps, row, byName: route.byName });
    if (route.marks.includes('content-type')) {
      const nodes = steps.reduce(
        (holders, step) => holders.flatMap((at) => this.r.constants.fieldValues(at, step)),
        [use.node],
      );
      for (const node of nodes) this.marks.add('content-type', { site: use.site, node });
    }
    if (route.marks.includes('mount')) this.marks.add('mount', use);
    if (steps.length >= MAX_FIELD_DEPTH) return;
    for (const [name, field] of route.members) {
      const path = [...steps, name === '*' ? Step.Element : this.r.program.intern(name)];
      for (const node of [field, ...field.aliases]) this.collect(use, node, path);
    }
  }

  private holds({ arguments: selection, field, values }: Condition, site: number): boolean {
    const { program, constants } = this.r;
    return select(program, site, selection)
      .flatMap((node) => (field ? constants.fieldValues(node, program.intern(field)) : [node]))
      .some((node) => {
        const text = constants.text(node);
        if (!values) return text !== 'false' && text !== 'null';
        const spelled = (text ?? program.spelling(node)).toLowerCase();
        return values.some((value) => value.toLowerCase() === spelled);
      });
  }
}
