import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../../resolve/resolution.js';
import { columnKey, tableKey } from '../sql.js';

/** A field of a struct, as a database sees it. */
export interface Field {
  /** The `Define` that declares it. */
  define: number;
  name: number;
  /** Its `columnKey`. */
  column: string;
  isPrimary: boolean;
}

const MAPPERS = /\b(db|gorm|xorm|bun|pg|orm|bson|sql):"([^"]*)"/g;
/** How each library's tag names a column. Any other starts with the name. */
const NAMED_IN_TAG: Readonly<Record<string, RegExp>> = {
  gorm: /(?:^-$|\bcolumn:(\w+))/i,
  xorm: /^-$|'(\w+)'|^([a-z]+_\w+)/,
  orm: /^-$|\bcolumn\((\w+)\)/,
  sql: /^-$/,
};

/** The struct types of a program, as the models of its tables. A type is given as its `this`. */
export class Structs {
  constructor(private readonly r: Resolution) {}

  /** The struct types that a value, or each element of a list, may have. */
  at(node: number): number[] {
    return [...new Set(this.r.pointsTo.tokens(node).flatMap((token) => this.ofToken(token)))];
  }

  private ofToken(token: number): number[] {
    const { program, types, heap } = this.r;
    if (token < 0) return [];
    const own = types.typeOf(token);
    if (own !== NONE && program.flag(program.owner(own)) === Flag.Structure) return [own];
    // A named list inherits from one that stands for it.
    return heap
      .ancestry(token)
      .filter((one) => program.op(one) === Op.Array)
      .flatMap((list) => types.typesOf(program.operand(list, 0)))
      .filter((type) => program.flag(program.owner(type)) === Flag.Structure);
  }

  /** The struct types that declare a field of this name. */
  readonly having = memoized((name: number): readonly number[] => {
    const { program } = this.r;
    const holders = program.named(Op.Define, name).map((define) => program.operand(define, 0));
    return holders
      .filter((at) => program.is(at, Op.Member, 'prototype'))
      .flatMap((at) => this.at(at));
  });

  nameOf(type: number): string {
    return this.r.program.text(this.r.program.owner(type));
  }

  /** One name for a struct and its table, whichever is given. */
  idOf(name: string): string {
    const key = tableKey(name);
    return this.byTable().get(key) ?? key;
  }

  /** Those of embedded structs too. A field that its tag keeps out of the table is none. */
  readonly fieldsOf = memoized((type: number): readonly Field[] => {
    const { program, heap, types } = this.r;
    return heap
      .ancestry(type)
      .flatMap((one) => [...(types.members().get(one)?.values() ?? [])])
      .filter((define) => program.op(program.operand(define, 1)) !== Op.Function)
      .flatMap((define) => this.fieldAt(define) ?? []);
  });

  private fieldAt(define: number): Field | undefined {
    const { program } = this.r;
    const tags = program.annotationsOf(program.operand(define, 1));
    const tag = program.text(tags.find((one) => program.op(one) === Op.String) ?? NONE);
    let column = program.text(define);
    let isPrimary = false;
    for (const [, mapper = '', options = ''] of tag.matchAll(MAPPERS)) {
      const [whole, ...names] = (NAMED_IN_TAG[mapper] ?? /^-$|^(\w+)(?:,|$)/).exec(options) ?? [];
      if (whole === '-') return undefined;
      column = names.find(Boolean) ?? column;
      isPrimary ||= /\b(?:pk|primary_?key)\b/i.test(options);
    }
    return { define, name: program.name(define), column: columnKey(column), isPrimary };
  }

  /** The id of each table that is not called as its struct is: by `TableName`, or a plural in `es`. */
  private readonly byTable = memoized((): ReadonlyMap<string, string> => {
    const { program, types, constants } = this.r;
    const ids = new Map<string, string>();
    for (const [type, members] of types.members()) {
      const name = this.nameOf(type);
      if (/(?:[sxz]|[cs]h)$/.test(name)) ids.set(tableKey(`${name}es`), tableKey(name));
      const method = program.operand(members.get(program.intern('TableName')) ?? NONE, 1);
      const table = constants.text(program.returns(method)[0] ?? NONE);
      const key = tableKey(table ?? '');
      // Several structs may be views of one table, and the first names it for all.
      if (key !== '' && !ids.has(key)) ids.set(key, ids.get(tableKey(name)) ?? tableKey(name));
      if (key !== '') ids.set(tableKey(name), ids.get(key) ?? key);
    }
    return ids;
  });
}
