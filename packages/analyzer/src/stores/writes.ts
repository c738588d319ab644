import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import { Step } from '../program/steps.js';
import type { Input } from '../resolve/call-graph.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Columns } from './columns.js';
import { ModelForms } from './model-forms.js';
import type { Operations } from './operations.js';
import { readWrite, tableKey } from './sql.js';
import { statementAt } from './statements.js';
import type { Tables } from './tables.js';

/** A value that is saved to a table. */
export interface Write {
  node: number;
  /** The entry point whose view, of a library's, saves the body of the request. */
  entrance?: Entrance;
  /** The parts of `node` that a column may be given; none when this write leaves it alone. */
  stepsTo(column: string): (readonly number[])[];
}

type Saving = [table: string, write: Write];

const SAVES = /^(?:a?create(?:_user)?|a?(?:get|update)_or_create|a?update|values|insert(?:_one)?)$/;
const BULK = /Many|bulk|batch/;

/** An object with a field for each column that `takes` allows. */
function record(
  { program }: Resolution,
  node: number,
  ways: readonly (readonly number[])[] = [[]],
  takes: (column: string) => boolean = () => true,
): Write {
  return {
    node,
    stepsTo: (column) => (takes(column) ? ways.map((way) => [...way, program.intern(column)]) : []),
  };
}

const single = (own: string, { node, steps }: Input): Write => ({
  node,
  stepsTo: (column) => (column.toLowerCase() === own.toLowerCase() ? [steps] : []),
});

function bySql(r: Resolution, columns: Columns, call: number): Saving[] {
  const statement = statementAt(r, call);
  const write = statement && readWrite(statement.text, (table) => columns.namesOf(table));
  if (!write) return [];
  return write.assignments.map(({ column, parameter, hole = NONE }) => [
    tableKey(write.table),
    single(
      column,
      parameter === undefined
        ? { node: statement.hole(hole), steps: [] }
        : statement.bound(parameter),
    ),
  ]);
}

/** The `data` of a `write` row is a record, a list of records, or MongoDB's changes to one. */
function byRows(r: Resolution, operations: Operations, tables: Tables): Saving[] {
  const { program } = r;
  return operations.all.flatMap(({ call, data, verb }) => {
    const table = tables.usedBy(call);
    return (table === undefined ? [] : data).map(({ node, steps }): Saving => {
      const isList =
        program.op(program.origin(node)) === Op.Array || BULK.test(program.spelling(call));
      const inner = isList ? [Step.Element] : verb === 'update' ? [program.intern('$set')] : [];
      const ways = inner.length > 0 ? [steps, [...steps, ...inner]] : [steps];
      return [table ?? '', record(r, node, ways)];
    });
  });
}

/** Python's models take their columns as keywords. */
function byCall(r: Resolution, tables: Tables, forms: ModelForms, call: number): Saving[] {
  const { program, calls } = r;
  const made = calls.targets.get(call).find((target) => calls.constructs(target))?.fn;
  const first = program.argument(call, 0);
  if (made !== undefined) {
    const table = tables.of(program.operand(call, 0));
    if (table === undefined) {
      const form = forms.isSaved(call) ? forms.of(made) : undefined;
      const given = [first, program.keyword(call, 'data')];
      return form ? given.map((node) => [form.table, record(r, node, [[]], form.takes)]) : [];
    }
    // A parameter with a name is seen through the constructor's assignments, which may clean it.
    const parameters = program.arguments(made);
    const isOpen = parameters.some((at) => program.flag(at) === Flag.Keywords);
    const takes = (column: string): boolean =>
      parameters.every((at) => program.text(at) !== column);
    return isOpen ? [[table, record(r, program.keywords(call), [[]], takes)]] : [];
  }
  const name = program.spelling(call);
  const isChange = /^update_(?:one|many)$/.test(name);
  const isOfStore = (): boolean => !calls.targets.has(call) || tables.isInherited(call);
  const table = (isChange || SAVES.test(name)) && isOfStore() && tables.of(call);
  if (!table) return [];
  if (isChange) return [[table, record(r, program.argument(call, 1), [[program.intern('$set')]])]];
  return [
    name === 'create_user' ? single('username', { node: first, steps: [] }) : record(r, first),
    record(r, program.keywords(call)),
    record(r, program.keyword(call, 'defaults')),
  ].map((write) => [table, write]);
}

function byViews(r: Resolution, forms: ModelForms): Saving[] {
  return r.entrances.all.flatMap((entrance): Saving[] => {
    const form = forms.ofView(entrance);
    return form
      ? [[form.table, { ...record(r, entrance.handler, [[]], form.takes), entrance }]]
      : [];
  });
}

/** By table: what rows of models, assignments, SQL statements, forms and generic views save. */
export function findWrites(
  r: Resolution,
  operations: Operations,
  tables: Tables,
  columns: Columns,
): MultiMap<string, Write> {
  const { program, language } = r;
  const forms = new ModelForms(r, tables);
  const all = program.nodes(Op.Store, Op.Call, Op.New).flatMap((node): Saving[] => {
    if (program.op(node) !== Op.Store) {
      const ofModel = language.hasPythonObjects ? byCall(r, tables, forms, node) : [];
      return ofModel.length > 0 ? ofModel : bySql(r, columns, node);
    }
    const table = tables.of(program.operand(node, 0));
    const value = { node: program.operand(node, 1), steps: [] };
    return table === undefined ? [] : [[table, single(program.text(node), value)]];
  });
  const others = language.hasPythonObjects ? byViews(r, forms) : byRows(r, operations, tables);
  const writes = new MultiMap<string, Write>();
  for (const [table, write] of [...all, ...others])
    if (write.node !== NONE) writes.add(table, write);
  return writes;
}
