import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Columns } from './columns.js';
import { lastExecuteOn } from './cursors.js';
import { readSelect, type Select } from './sql.js';
import { statementAt } from './statements.js';

const FETCHES = /^(?:fetch(?:one|all|many)|all|first|mappings)$/;

/** Finds the columns behind the rows that a `SELECT` gives. */
export class Selects {
  constructor(
    private readonly r: Resolution,
    private readonly declared: Columns,
  ) {}

  /** A field is a position or a name. Gives nothing for a value that holds no such rows. */
  columnsAt(node: number, field: string): [table: string, column: string][] | undefined {
    const op = this.r.program.op(node);
    const select = op === Op.Call || op === Op.Read ? this.at(node) : undefined;
    if (!select) return undefined;
    const { tables, columns } = select;
    const all = columns.flatMap((at) =>
      at.column === '*'
        ? this.declared.namesOf(tables[0] ?? '').map((column) => ({ column, alias: column }))
        : at,
    );
    const isOpen = columns.some(({ column }) => column === '*');
    // An empty field is any element, as when a loop writes each cell of a row.
    const chosen = all.filter(({ alias }, at) => [alias, `${at}`, ''].includes(field));
    const names = chosen.length === 0 && isOpen ? [field] : chosen.map(({ column }) => column);
    return names.flatMap((column) => tables.map((table): [string, string] => [table, column]));
  }

  /** A call's own statement, or the last one that its cursor ran. */
  private readonly at = memoized((node: number): Select | undefined => {
    const { program, language } = this.r;
    const own = (call: number): Select | undefined =>
      call === NONE ? undefined : readSelect(statementAt(this.r, call)?.text ?? '');
    const isCall = program.isCall(node);
    let select = isCall ? own(node) : undefined;
    if (!select && language.hasPythonObjects && (!isCall || FETCHES.test(program.spelling(node))))
      select = own(this.lastExecute(isCall ? program.operand(node, 1) : node));
    return select;
  });

  private lastExecute(cursor: number): number {
    if (cursor === NONE) return NONE;
    const { program } = this.r;
    const made = program.origin(cursor);
    if (program.isCall(made) && (program.spelling(made) === 'execute' || statementAt(this.r, made)))
      return made;
    return lastExecuteOn(this.r, cursor, cursor) ?? NONE;
  }
}
