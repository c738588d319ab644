import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { TraceStep } from '@bug-hunter/contracts';
import type { Lead } from '../../evidence/lead.js';
import { asStep } from '../../evidence/trace.js';
import type { Hunt } from '../../hunt.js';
import type { MultiMap } from '../../program/multi-map.js';
import { stepOf } from '../../program/steps.js';
import { Rank, rankOf } from '../../taint/channels.js';
import type { Fact } from '../../taint/facts.js';
import type { Origin, Policy } from '../../taint/policy.js';
import type { Search } from '../../taint/search.js';
import { unwind, type Flow } from '../../taint/tracer.js';
import { lastExecuteOn } from '../../stores/cursors.js';
import { readSelect, tableKey, type Select } from '../../stores/sql.js';
import { Tables } from './tables.js';
import { findWrites, statementOf, type Write } from './writes.js';

/** A column, and the flow that brings request input into it. */
export interface Saved {
  table: string;
  column: string;
  node: number;
  flow: Flow;
}

/** A lead, and the name of the record that its input comes from. */
export type StoredLead = Lead & { record: string };

/** What the database sends back ranks below a request, so that a reflected flow is preferred. */
const READ_BACK = { type: 'source', route: '', channel: 'response' } as const;
/** The steps from a query to its rows. */
const NO_COLUMN = /^(?:\d|items|all|first|last|object_list|)$/;
const FETCHES = /^(?:fetch(?:one|all|many)|all|first|mappings)$/;

/** Joins two flows: from a request into a column, and from a read of that column to a sink. */
export class StoredInput {
  readonly tables: Tables;
  private readonly writes: MultiMap<string, Write>;
  private readonly search: Search;
  private readonly columns: Map<string, Saved | undefined> = new Map();
  private readonly origins: WeakMap<Origin, Saved> = new WeakMap();
  private readonly selects: Map<number, Select | undefined> = new Map();

  constructor(
    private readonly hunt: Hunt,
    policy: Policy,
  ) {
    this.tables = new Tables(hunt.r, hunt.files);
    this.writes = findWrites(hunt.r, this.tables);
    this.search = hunt.search(policy);
  }

  /** The policy, with each read of a column that holds input as a further source. */
  extend(policy: Policy): Policy {
    return {
      ...policy,
      sourceAt: (fact) => this.readAt(fact),
      fromRemote: (state, origin) =>
        origin.row === READ_BACK ? state : (policy.fromRemote?.(state, origin) ?? state),
    };
  }

  /** The lead of a flow under an extended policy as stored input, if that is what it is. */
  complete(flow: Flow, read: Lead, reaches: string, payload: string): StoredLead | undefined {
    const { questions = [] } = read;
    const saved = this.origins.get(flow.origin);
    if (saved) {
      const lead = this.leadOf(saved, read.trace, reaches, payload);
      return { ...lead, node: read.node, questions: [...(lead.questions ?? []), ...questions] };
    }
    // A list or a dictionary that outlives the request is a store too.
    const { program, places } = this.hunt.r;
    const isGlobal = (site: number): boolean => {
      const holder = program.operand(site, program.isCall(site) ? 1 : 0);
      const root = holder === NONE ? NONE : places.root(places.of(holder));
      return root !== NONE && program.owner(program.owner(root)) === NONE;
    };
    const doubt = unwind(flow.witness).find((fact) => fact.doubt)?.doubt;
    const isKept =
      doubt?.reason === 'shared-state' && questions.length === 1 && isGlobal(doubt.site);
    return isKept && rankOf(flow.origin) === Rank.Remote
      ? { ...read, tier: 'stored', questions: [], record: 'memory' }
      : undefined;
  }

  /** The input in the field `fields` of the rows of a table, through its relations. */
  inRows(table: string, fields: readonly string[]): Saved | undefined {
    const named = fields.filter((field) => field !== '*' && !NO_COLUMN.test(field));
    const column = named.pop();
    const holder = named.reduce((from, field) => this.tables.related(from, field), table);
    return column === undefined ? undefined : this.inColumn(holder, column);
  }

  /** The lead for both halves. `read` is the trace from the read to the sink. */
  leadOf(saved: Saved, read: readonly TraceStep[], reaches: string, payload: string): StoredLead {
    const field = `${saved.table}.${saved.column}`;
    const lead = this.hunt.leadOf(saved.flow, saved.node, {
      reaches: `is saved as ${field}, and later ${reaches}`,
      note: `saved as ${field}`,
      payload,
    });
    const saving = lead.trace.map(asStep);
    const reading = read.map((step): TraceStep =>
      step.role === 'source' ? { ...step, role: 'step', note: `${field} is read back` } : step,
    );
    const trigger = `${lead.trigger}, then open the page that shows it`;
    return {
      ...lead,
      tier: 'stored',
      trigger,
      trace: [...saving, ...reading],
      told: undefined,
      record: saved.table,
    };
  }

  private inColumn(table: string, column: string): Saved | undefined {
    const key = `${table}.${column}`;
    if (this.columns.has(key)) return this.columns.get(key);
    this.columns.set(key, undefined);
    const writes = this.writes.get(table);
    for (const write of writes.length > 0 && this.tables.holdsText(table, column) ? writes : []) {
      const steps = write.fieldsFor(column)?.map((field) => stepOf(this.hunt.r.program, field));
      const flow = steps && this.search.certain(write.node, steps).flow;
      if (!flow || rankOf(flow.origin) !== Rank.Remote) continue;
      this.columns.set(key, { table, column, node: write.node, flow });
      break;
    }
    return this.columns.get(key);
  }

  private readAt({ node, path }: Fact): Origin | undefined {
    const { program, calls } = this.hunt.r;
    if (path.length === 0) return undefined;
    const op = program.op(node);
    const isQuery = op === Op.Call && (!calls.targets.has(node) || this.tables.isInherited(node));
    const select = op === Op.Call || op === Op.Read ? this.selectAt(node) : undefined;
    const isRow = isQuery || op === Op.Member || program.text(node) === 'current_user';
    const table = isRow && !select ? this.tables.of(node) : undefined;
    if (!select && table === undefined) return undefined;
    const fields = path.steps().map((step) => program.string(step));
    const saved = select
      ? this.inResult(select, fields.at(-1) ?? '')
      : this.inRows(table ?? '', fields);
    if (!saved) return undefined;
    const origin = { node, row: READ_BACK, fields: [saved.column] };
    this.origins.set(origin, saved);
    return origin;
  }

  /** The input in a column of a result, which is named by its position or by its name. */
  private inResult({ tables, columns }: Select, field: string): Saved | undefined {
    const all = columns.flatMap((at) =>
      at.column === '*'
        ? this.tables.columnsOf(tables[0] ?? '').map((column) => ({ column, alias: column }))
        : at,
    );
    const isOpen = columns.some(({ column }) => column === '*');
    // An empty field is any element, as when a loop writes each cell of a row.
    const chosen = all.filter(({ alias }, at) => [alias, `${at}`, ''].includes(field));
    const names = chosen.length === 0 && isOpen ? [field] : chosen.map(({ column }) => column);
    return names
      .flatMap((column) => tables.map((table) => this.inColumn(tableKey(table), column)))
      .find(Boolean);
  }

  /** The statement whose rows a value holds: a call's own, or the last one that its cursor ran. */
  private selectAt(node: number): Select | undefined {
    if (this.selects.has(node)) return this.selects.get(node);
    const { r } = this.hunt;
    const { program, constants } = r;
    const own = (call: number): Select | undefined => {
      const statement = call === NONE ? NONE : statementOf(r, call);
      return statement === NONE ? undefined : readSelect(constants.template(statement));
    };
    const isCall = program.isCall(node);
    let select = own(isCall ? node : this.lastExecute(node));
    if (!select && isCall && FETCHES.test(program.spelling(node)))
      select = own(this.lastExecute(program.operand(node, 1)));
    this.selects.set(node, select);
    return select;
  }

  private lastExecute(cursor: number): number {
    if (cursor === NONE) return NONE;
    const { r } = this.hunt;
    const made = r.program.origin(cursor);
    if (r.program.isCall(made) && r.program.spelling(made) === 'execute') return made;
    return lastExecuteOn(r, cursor, cursor) ?? NONE;
  }
}
