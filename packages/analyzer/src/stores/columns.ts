import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { OtherFiles } from '../program/other-files.js';
import type { Resolution } from '../resolve/resolution.js';
import { readSchemas, tableKey } from './sql.js';
import { SESSION, type Tables } from './tables.js';

/** The database or the program makes these, or they must name another row. */
const KEY = /^_?id$|[a-z]Id$|_id$/;
const NO_TEXT_FIELD =
  /Integer|Float|Decimal|Numeric|Boolean|Date|Time|UUID|Enum|Slug|Auto|IPAddress|ForeignKey|ManyToMany|OneToOne|(?:File|Image|Email)Field/;
const NO_TEXT_TYPE =
  /^(?:\w{0,6}(?:int|serial)|integer|number|real|float|double|decimal|numeric|bool(?:ean)?|date\w*|time\w*|uuid|enum|objectid)$/i;
const TEXT_TYPE = /^(?:string|(?:var)?char|\w{0,6}text)$/i;
const PRISMA_MODEL = /^model (\w+) \{([^}]*)\}/gm;
const MAX_CHAIN = 12;

/** What a column can hold: no text, one text, or an object too. */
type Kind = 'plain' | 'text' | 'any';

const kindOf = (type: string): Kind =>
  NO_TEXT_TYPE.test(type) ? 'plain' : TEXT_TYPE.test(type) ? 'text' : 'any';

/** The types of columns, from `CREATE TABLE`, Prisma's schema and the declarations of models. */
export class Columns {
  constructor(
    private readonly r: Resolution,
    private readonly models: Tables,
    private readonly files: OtherFiles,
  ) {}

  namesOf(table: string): string[] {
    return [...(this.schemas().get(tableKey(table))?.keys() ?? [])];
  }

  /** False where the column's declaration leaves no room for a text, or for fields of its own. */
  holds(table: string, column: string, what: 'text' | 'fields'): boolean {
    if (KEY.test(column) && table !== SESSION) return false;
    const kind =
      this.schemas().get(table)?.get(column) ??
      (this.r.language.hasPythonObjects ? this.ofModel(table, column) : this.ofOptions(column));
    return kind === 'any' || (kind === 'text' && what === 'text');
  }

  private ofModel(table: string, column: string): Kind {
    const { program } = this.r;
    const calls = this.models.declarations(table, column);
    const types = calls
      .flatMap((call) => [call, ...program.arguments(call)])
      .filter((at) => program.op(at) !== Op.String)
      .map((at) => program.spelling(at));
    const isChosen = calls.some((call) => program.keyword(call, 'choices') !== NONE);
    if (this.models.computes(table, column)) return 'plain';
    if (isChosen || types.some((type) => NO_TEXT_FIELD.test(type))) return 'plain';
    return types.some((type) => /^(?:Char|Text|URL|String|Unicode)/.test(type)) ? 'text' : 'any';
  }

  /** `port: DataTypes.INTEGER`, `{ type: Number }` or `integer('port').notNull()`, in any table. */
  private ofOptions(column: string): Kind {
    const { program, constants } = this.r;
    const typeAt = (value: number): string => {
      let at = constants.fieldValues(value, program.intern('type'))[0] ?? value;
      for (let hops = 0; hops < MAX_CHAIN && program.isCall(program.operand(at, 1)); hops++)
        at = program.operand(at, 1);
      // `Number(text)` converts, and `z.number()` is no column.
      const isOther = program.isCall(at) && /^[A-Z][a-z]/.test(program.spelling(at));
      const isMethod =
        program.isCall(at) &&
        /^[a-z]/.test(program.spelling(at)) &&
        program.operand(at, 1) !== NONE;
      const isVariable = !program.isCall(at) && !/^[A-Z]/.test(program.spelling(at));
      return isOther || isMethod || isVariable ? '' : program.spelling(at);
    };
    const types = program
      .named(Op.Define, program.intern(column))
      .map((define) => typeAt(program.operand(define, 1)))
      .filter((type) => kindOf(type) !== 'any' || /^(?:jsonb?|mixed|object)$/i.test(type));
    const kinds = new Set(types.map(kindOf));
    return kinds.size === 0 || kinds.has('any') ? 'any' : kinds.has('text') ? 'text' : 'plain';
  }

  private readonly schemas = memoized((): Map<string, Map<string, Kind>> => {
    const { program } = this.r;
    const read = (suffix: string): string[] =>
      this.files.paths.filter((path) => path.endsWith(suffix)).map((path) => this.files.read(path));
    // A long statement is often written as a list of its lines.
    const lists = program
      .nodes(Op.Array)
      .filter((at) => /^\s*create\s/i.test(program.text(program.operand(at, 0))))
      .map((at) =>
        program
          .operands(at)
          .map((line) => program.text(line))
          .join('\n'),
      );
    const statements = [
      ...read('.sql'),
      ...program.nodes(Op.String).map((at) => program.text(at)),
      ...lists,
    ];
    const columnsIn = (lines: string[], kind: (type: string) => Kind): Map<string, Kind> =>
      new Map(
        lines.flatMap((line): [string, Kind][] => {
          const [, name, type = ''] = /^\s*(\w+)(?:\s+(\w+))?/.exec(line) ?? [];
          return name === undefined ? [] : [[name, kind(type)]];
        }),
      );
    // Any other type of Prisma's is a number, an enum or a relation.
    const ofPrisma = (type: string): Kind =>
      type === 'Json' ? 'any' : type === 'String' ? 'text' : 'plain';
    return new Map([
      ...statements
        .flatMap(readSchemas)
        .map(([table, lines]) => [tableKey(table), columnsIn(lines, kindOf)] as const),
      ...read('.prisma')
        .flatMap((text) => [...text.replace(/"[^"\n]*"/g, '').matchAll(PRISMA_MODEL)])
        .map(
          ([, table = '', body = '']) =>
            [tableKey(table), columnsIn(body.split('\n'), ofPrisma)] as const,
        ),
    ]);
  });
}
