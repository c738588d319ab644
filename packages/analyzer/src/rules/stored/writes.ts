import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import { HOLE } from '../../resolve/constants.js';
import type { Resolution } from '../../resolve/resolution.js';
import { readWrite, tableKey } from '../../stores/sql.js';
import type { Tables } from './tables.js';

/** A value that is saved to a table. */
export interface Write {
  node: number;
  /** The fields of `node` that a column is given; nothing when this write leaves it alone. */
  fieldsFor(column: string): string[] | undefined;
}

const SAVES = /^(?:a?create(?:_user)?|a?(?:get|update)_or_create|a?update|values|insert(?:_one)?)$/;
const MAX_PARTS = 12;

const record = (node: number, ...path: string[]): Write => ({
  node,
  fieldsFor: (column) => [...path, column],
});

const single = (own: string, node: number, ...fields: string[]): Write => ({
  node,
  fieldsFor: (column) => (column.toLowerCase() === own.toLowerCase() ? fields : undefined),
});

/** The values that the holes of a text stand for, in order. */
function holesOf(r: Resolution, node: number, depth: number = 0): number[] {
  const at = r.constants.definition(node);
  if (r.program.op(at) === Op.Concat && depth < MAX_PARTS)
    return r.program.operands(at).flatMap((part) => holesOf(r, part, depth + 1));
  return r.constants
    .template(node)
    .split(HOLE)
    .slice(1)
    .map(() => node);
}

/** The text of the statement that a call is given first, also inside SQLAlchemy's `text()`. */
export function statementOf({ program }: Resolution, call: number): number {
  const first = program.argument(call, 0);
  const origin = first === NONE ? NONE : program.origin(first);
  const isWrapped = program.isCall(origin) && program.spelling(origin) === 'text';
  return isWrapped ? program.argument(origin, 0) : first;
}

function bySql(r: Resolution, tables: Tables, call: number): [string, Write][] {
  const { program, constants } = r;
  const statement = statementOf(r, call);
  if (statement === NONE || /^(?:print|text|debug|info)$/.test(program.spelling(call))) return [];
  const write = readWrite(constants.template(statement), (table) => tables.columnsOf(table));
  if (!write) return [];
  const holes = holesOf(r, statement);
  const given = program.arguments(call).slice(1);
  const rows = program.spelling(call) === 'executemany' ? ['*'] : [];
  return write.assignments
    .flatMap(({ column, parameter, hole = NONE }) => {
      if (parameter === undefined) return [single(column, holes[hole] ?? NONE)];
      // asyncpg takes each parameter as an argument of its own.
      const isSpread = given.length > 1 || constants.template(statement).includes('$1');
      if (isSpread) return [single(column, given[Number(parameter)] ?? NONE)];
      return [single(column, given[0] ?? program.keywords(call), ...rows, parameter)];
    })
    .map((one) => [tableKey(write.table), one]);
}

/** Django's model forms and serializers save the fields that their `Meta` lists. */
function byForm(r: Resolution, tables: Tables, call: number, form: number): [string, Write][] {
  const { program, constants } = r;
  const member = (fn: number, name: string): number =>
    constants.fieldValues(program.operand(program.origin(fn), 0), program.intern(name))[0] ?? NONE;
  const meta = member(form, 'Meta');
  const table = meta === NONE ? undefined : tables.of(member(meta, 'model'));
  if (table === undefined) return [];
  const listed = member(meta, 'fields');
  const fieldsFor = (column: string): string[] | undefined => {
    const isChecked = ['clean', 'validate'].some(
      (verb) => member(form, `${verb}_${column}`) !== NONE,
    );
    const isListed =
      listed !== NONE &&
      (constants.text(listed) === '__all__' || constants.members(listed).includes(column));
    return isListed && !isChecked ? [column] : undefined;
  };
  return [program.argument(call, 0), program.keyword(call, 'data')].map((node) => [
    table,
    { node, fieldsFor },
  ]);
}

function byCall(r: Resolution, tables: Tables, call: number): [string, Write][] {
  const { program, calls } = r;
  const made = calls.targets.get(call).find((target) => calls.constructs(target))?.fn;
  if (made !== undefined) {
    const table = tables.of(program.operand(call, 0));
    if (table === undefined) return byForm(r, tables, call, made);
    // A parameter with a name is seen through the constructor's assignments, which may clean it.
    const parameters = program.arguments(made);
    const isOpen = parameters.some((at) => program.flag(at) === Flag.Keywords);
    const fieldsFor = (column: string): string[] | undefined =>
      parameters.some((at) => program.text(at) === column) ? undefined : [column];
    return isOpen ? [[table, { node: program.keywords(call), fieldsFor }]] : [];
  }
  const name = program.spelling(call);
  const isChange = /^update_(?:one|many)$/.test(name);
  const isOfStore = (): boolean => !calls.targets.has(call) || tables.isInherited(call);
  const table = (isChange || SAVES.test(name)) && isOfStore() && tables.of(call);
  if (!table) return bySql(r, tables, call);
  if (isChange) return [[table, record(program.argument(call, 1), '$set')]];
  const first = program.argument(call, 0);
  return [
    name === 'create_user' ? single('username', first) : record(first),
    record(program.keywords(call)),
    record(program.keyword(call, 'defaults')),
  ].map((write) => [table, write]);
}

/** By table: what constructors, `create` and `update`, assignments and SQL statements save. */
export function findWrites(r: Resolution, tables: Tables): MultiMap<string, Write> {
  const { program } = r;
  const writes = new MultiMap<string, Write>();
  for (let node = 0; node < program.size; node++) {
    if (program.op(node) === Op.Store) {
      const table = tables.of(program.operand(node, 0));
      if (table) writes.add(table, single(program.text(node), program.operand(node, 1)));
    } else if (program.isCall(node)) {
      for (const [table, write] of byCall(r, tables, node)) {
        if (write.node !== NONE) writes.add(table, write);
      }
    }
  }
  return writes;
}
