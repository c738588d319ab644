import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import { isDigit, Step } from '../../program/steps.js';
import type { Input } from '../../resolve/call-graph.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Columns } from '../columns.js';
import { UNKNOWN_STORE } from '../names.js';
import type { Operation } from '../operation.js';
import type { Operations } from '../operations.js';
import { valuesAt } from '../positions.js';
import { OF_SETTINGS, type Slot } from '../slot.js';
import { columnKey, readSelect } from '../sql.js';
import { partsNamed, spreadOut } from './bindings.js';
import type { Structs } from './structs.js';
import { callsBehind } from './ways.js';

/** A call puts what `reads` give in a value: whole records, or the column at `position`. */
interface Fill {
  call: number;
  reads: readonly Operation[];
  position: number;
  /** The structs that the value may be; none where it takes one column. */
  types: readonly number[];
}

/** The database or the program makes these, or they must name another row. */
const KEY = /^(?:id|ID)$|[a-z](?:Id|ID)$|_id$|^(?:uuid|UUID)$/;

/** Finds the columns that the values of a typed program are filled from, and what is saved in those. */
export class Records {
  /** By the value that is filled, and by each object that it may be. */
  private readonly fills: MultiMap<number, Fill> = new MultiMap();
  private readonly writes: MultiMap<string, Operation> = new MultiMap();
  private readonly structs: Structs;

  constructor(
    private readonly r: Resolution,
    operations: Operations,
    private readonly declared: Columns,
  ) {
    this.structs = operations.structs;
    const byCall = new MultiMap<number, Operation>();
    for (const one of operations.all.filter(({ isKeyed }) => !isKeyed)) {
      if (one.data.length > 0 && one.store !== UNKNOWN_STORE) this.writes.add(one.id, one);
      if (one.site === one.call) byCall.add(one.call, one);
      else this.fill(one.site, one.into ?? [], [one]);
    }
    for (const [call, reads] of byCall.entries()) this.fill(call, reads[0]?.into ?? [], reads);
    for (const [call, rows] of operations.rows.entries()) {
      const row = rows.find((one) => one.type === 'read' && one.part && one.into && !one.key);
      if (row?.type !== 'read' || byCall.has(call)) continue;
      const receiver = r.program.operand(call, 1);
      const from = receiver === NONE ? r.program.argument(call, 0) : receiver;
      const reads = callsBehind(r, [from], (at) => byCall.has(at)).flatMap((at) => byCall.get(at));
      const into = spreadOut(r, valuesAt(r, call, row.into)).map(({ node }) => node);
      if (reads.length > 0) this.fill(call, into, reads);
    }
  }

  private fill(call: number, nodes: readonly number[], reads: readonly Operation[]): void {
    const { program, pointsTo, types } = this.r;
    nodes.forEach((node, position) => {
      const made = program.origin(node);
      const objects = pointsTo
        .tokens(node)
        .filter((token) => token >= 0 && !types.isStandIn(token));
      // `&x` makes a cell of its own. Any other that `x` may hold is filled by another call.
      const cell = program.operand(made, 1);
      const isCell = program.op(cell) === Op.Object && program.flag(cell) === Flag.Cell;
      const structs = nodes.length > 1 ? [] : this.structs.at(node);
      const isOpen = made === call || objects.length === 0 || pointsTo.isSaturated(node);
      // Of the reads that fill one object, the one that names it so is met first.
      const named = isOpen || program.op(made) === Op.This ? [made] : [];
      for (const holder of isCell ? [cell] : [...named, ...(isOpen ? [] : objects)])
        this.fills.add(holder, { call, reads, position, types: structs });
    });
  }

  /** The slots that the part `steps` of a value is read from. */
  at(node: number, steps: readonly number[]): Slot[] {
    const fills = this.fills.get(node);
    if (fills.length === 0 || steps.includes(Step.Result)) return [];
    const inner = this.pastElements(steps);
    const types = this.structs.at(node);
    return fills.flatMap((fill) => {
      // The type of a generic function's result does not show, but the field that is read has one.
      const shown =
        node === fill.call && types.length === 0
          ? this.structs.having(inner[0] ?? NONE)
          : fill.types;
      const slots =
        shown.length === 0
          ? this.inPosition(fill, inner)
          : (types.length > 0 ? types : shown).flatMap((type) => this.inRecord(fill, type, inner));
      return slots.map((slot) => ({ ...slot, readBy: fill.call }));
    });
  }

  private pastElements(steps: readonly number[]): readonly number[] {
    const at = steps.findIndex(
      (step) => step !== Step.Element && !isDigit(this.r.program.string(step)),
    );
    return at < 0 ? [] : steps.slice(at);
  }

  /** What a read gives, in order. A computed value has no name. */
  private selected({
    text,
    columns,
    id,
  }: Operation): { table: string; column: string; alias: string }[] {
    if (text === undefined)
      return (columns ?? []).map((column) => ({ table: id, column, alias: column }));
    const select = readSelect(text);
    const first = select?.tables[0] ?? '';
    return (select?.columns ?? []).flatMap(({ column, alias, table = first }) => {
      const names = column === '*' ? this.declared.namesOf(table) : [];
      const own = this.structs.idOf(table);
      if (names.length === 0) return [{ table: own, column, alias }];
      return names.map((name) => ({ table: own, column: name, alias: name }));
    });
  }

  /** A text, a list of texts, or a library's value that holds one, as `sql.NullString` does. */
  private inPosition({ reads, position }: Fill, steps: readonly number[]): Slot[] {
    const inner = this.r.program.string(steps[0] ?? NONE) === 'String' ? steps.slice(1) : steps;
    return reads.flatMap((read) => {
      const { table, column } = this.selected(read)[position] ?? {};
      return table && column ? this.inColumn(table, column, inner) : [];
    });
  }

  private inRecord({ reads }: Fill, type: number, steps: readonly number[]): Slot[] {
    const own = this.structs.idOf(this.structs.nameOf(type));
    return this.inField(type, steps, (column) =>
      reads.flatMap((read): [string, string][] => {
        const selected = read.text === undefined ? [] : this.selected(read);
        const named = selected.filter(({ alias }) => columnKey(alias) === column);
        if (named.length > 0) return named.map((one) => [one.table, one.column]);
        if (selected.length > 0 && selected.every((one) => one.column !== '*')) return [];
        const isOwn = read.store === UNKNOWN_STORE || reads.some(({ id }) => id === own);
        return [[isOwn ? own : read.id, column]];
      }),
    );
  }

  /** A field is a column, whose value may have fields, or it leads to related or embedded records. */
  private inField(
    type: number,
    [step, ...rest]: readonly number[],
    sourcesOf: (column: string) => [table: string, column: string][],
  ): Slot[] {
    const { program } = this.r;
    const field = this.structs.fieldsOf(type).find(({ name }) => name === step);
    if (!field || KEY.test(program.text(field.define))) return [];
    const held = this.structs.at(program.operand(field.define, 1));
    if (program.flag(field.define) === Flag.Embedded)
      return held.flatMap((one) => this.inField(one, rest, sourcesOf));
    const related = held.flatMap((one) =>
      this.inField(one, this.pastElements(rest), (column) => [
        [this.structs.idOf(this.structs.nameOf(one)), column],
      ]),
    );
    const own = sourcesOf(field.column).flatMap(([table, column]) =>
      this.inColumn(table, column, rest),
    );
    return [...own, ...related];
  }

  private inColumn(table: string, column: string, inner: readonly number[]): Slot[] {
    const all = this.writes.get(table);
    if (all.length === 0 || column === '' || KEY.test(column)) return [];
    const named = inner
      .map((step) => this.r.program.string(step))
      .filter((name) => /\D/.test(name));
    const writes = (): Input[] =>
      all
        .flatMap((write) => this.savedIn(write, column))
        .map(({ node, steps }) => ({ node, steps: [...steps, ...inner] }));
    const id = `${table}.${columnKey(column)} ${inner.join()}`;
    const isShared = columnKey(column) === 'value' && named.length === 0 && OF_SETTINGS.test(table);
    return [{ id, record: table, name: [table, column, ...named].join('.'), isShared, writes }];
  }

  private savedIn({ data, columns, call, site }: Operation, column: string): Input[] {
    const { r, structs } = this;
    const key = columnKey(column);
    const isLeftOut = columns?.every((name) => columnKey(name) !== key) ?? false;
    return data.flatMap((given): Input[] => {
      if (given.column !== undefined) return columnKey(given.column) === key ? [given] : [];
      if (isLeftOut) return [];
      // A wrapper saves the records of many tables, and only this call's belong to this one.
      const passed = r.calls.argumentFor(site, r.program.origin(given.node));
      const node = site === call || passed === NONE ? given.node : passed;
      const isList = r.pointsTo.tokens(node).some((token) => r.program.op(token) === Op.Array);
      const steps = isList && given.steps.length === 0 ? [Step.Element] : given.steps;
      return partsNamed(r, structs, { node, steps }, column);
    });
  }
}
