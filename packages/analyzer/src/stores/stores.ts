import { Op } from '@bug-hunter/code-index/internal';
import type { OtherFiles } from '../program/other-files.js';
import { MultiMap } from '../program/multi-map.js';
import { isDigit, Step } from '../program/steps.js';
import type { Input } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import { Columns } from './columns.js';
import { Jobs } from './jobs.js';
import { UNKNOWN_STORE } from './names.js';
import { Operations, type Operation } from './operations.js';
import { Selects } from './selects.js';
import { OF_SETTINGS, type Slot, type SlotWrite } from './slot.js';
import { tableKey } from './sql.js';
import { Tables } from './tables.js';
import { Records } from './typed/records.js';
import { findWrites, type Write } from './writes.js';

/** The fields that lead from the result of a query to its rows. */
const TO_ROWS = /^(?:\d|rows|recordset|dataValues|_doc|items|all|first|last|object_list|)$/;
/** These commands of Redis read some of the fields under a key. */
const OF_HASH = /^h(?:m?get|vals)/i;
const NO_SLOTS: readonly Slot[] = [];

/** What the files hold that a column keeps, or keeps the names of. */
function filesIn(table: string, column: string, all: readonly Write[]): Slot {
  const writes = (): SlotWrite[] =>
    all
      .filter(({ entrance }) => !entrance)
      .flatMap(({ node, stepsTo }) =>
        stepsTo(column).map((steps) => ({ node, steps: [...steps, Step.Content] })),
      );
  return { id: `${table}.${column} file`, record: table, name: `${table}.${column}`, writes };
}

/** Pairs the reads of a program's tables, caches, queues and sessions with their writes. */
export class Stores {
  readonly operations: Operations;
  readonly tables: Tables;
  readonly columns: Columns;

  private readonly selects: Selects;
  private readonly jobs: Jobs;
  private readonly records: Records | undefined;
  /** By call. */
  private readonly cacheReads: Map<number, Operation> = new Map();
  private readonly cacheWrites: MultiMap<string, Input> = new MultiMap();
  private knownWrites: MultiMap<string, Write> | undefined;

  constructor(
    private readonly r: Resolution,
    files: OtherFiles,
  ) {
    this.operations = new Operations(r);
    this.tables = new Tables(r, this.operations);
    this.columns = new Columns(r, this.tables, files);
    this.selects = new Selects(r, this.columns);
    this.jobs = new Jobs(r, this.operations);
    if (r.language.isTyped) this.records = new Records(r, this.operations, this.columns);
    for (const one of this.operations.all) {
      if (!one.isKeyed || one.store === UNKNOWN_STORE || one.site !== one.call) continue;
      if (one.verb === 'read') this.cacheReads.set(one.call, one);
      for (const value of one.data) this.cacheWrites.add(one.store, value);
    }
  }

  /** The slots that the part `steps` of a value is read from. */
  at(node: number, steps: readonly number[]): readonly Slot[] {
    const { program } = this.r;
    const op = program.op(node);
    const cached = op === Op.Call ? this.cacheReads.get(node)?.store : undefined;
    if (cached !== undefined)
      return [this.inCache(cached, steps, OF_HASH.test(program.spelling(node)))];
    if (this.records) return this.records.at(node, steps);
    const job = op === Op.Parameter ? this.jobs.slotAt(node, steps) : undefined;
    if (job) return [job];
    if (steps.length === 0) return NO_SLOTS;
    const file = steps.filter((step) => step === Step.Content);
    const field = program.string(steps.at(-1 - file.length) ?? Step.Element);
    const selected = this.selects.columnsAt(node, field);
    if (selected)
      return selected.flatMap(([table, column]) => this.inColumn(tableKey(table), column, file));
    const table = this.tables.ofRowsAt(node);
    return table === undefined ? NO_SLOTS : this.inRows(table, steps);
  }

  /** A field of a row is a column, whose value may have fields, or else it leads to related rows. */
  inRows(table: string, steps: readonly number[]): Slot[] {
    const { program } = this.r;
    const at = steps.findIndex((step) => !TO_ROWS.test(program.string(step)));
    if (at < 0 || steps.includes(Step.Result)) return [];
    const field = program.string(steps[at] ?? Step.Element);
    const rest = steps.slice(at + 1);
    return [
      ...this.inColumn(table, field, rest),
      ...this.inRows(this.tables.related(table, field), rest),
    ];
  }

  private inColumn(table: string, column: string, inner: readonly number[]): Slot[] {
    const { program } = this.r;
    this.knownWrites ??= findWrites(this.r, this.operations, this.tables, this.columns);
    const all = this.knownWrites.get(table);
    if (inner.includes(Step.Content)) return all.length > 0 ? [filesIn(table, column, all)] : [];
    const fields = inner.map((step) => program.string(step));
    const named = fields.filter((field) => field !== '' && !isDigit(field));
    const writes = (): SlotWrite[] =>
      this.columns.holds(table, column, named.length > 0 ? 'fields' : 'text')
        ? all.flatMap(({ node, entrance, stepsTo }) =>
            stepsTo(column).map((steps) => ({ node, entrance, steps: [...steps, ...inner] })),
          )
        : [];
    const id = `${table}.${column} ${inner.join()}`;
    const name = [table, column, ...named].join('.');
    const isShared = column === 'value' && named.length === 0 && OF_SETTINGS.test(table);
    return all.length > 0 ? [{ id, record: table, name, isShared, writes }] : [];
  }

  private inCache(key: string, inner: readonly number[], isShared: boolean): Slot {
    const writes = (): SlotWrite[] =>
      this.cacheWrites.get(key).map(({ node, steps }) => ({ node, steps: [...steps, ...inner] }));
    const name = `the cache entry ${key}`;
    return {
      id: `cache ${key} ${inner.join()} ${isShared}`,
      record: key,
      name,
      isText: true,
      isShared,
      writes,
    };
  }
}
