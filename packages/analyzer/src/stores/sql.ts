import type { RowOf } from '../models/schema.js';
import { HOLE } from '../resolve/constants.js';

export type Verb = 'read' | NonNullable<RowOf<'write'>['verb']>;

/** A value that a statement gives a column: its parameter, or the how-manieth `HOLE` of the text. */
export interface Assignment {
  column: string;
  parameter?: string;
  hole?: number;
}

export interface Select {
  tables: string[];
  /** In order; `*` stands for all of the first table's, and an empty name for a computed value. */
  columns: { column: string; alias: string; table?: string | undefined }[];
}

const MAX_STATEMENT = 4000;
const NAME = String.raw`(?:\w{1,64}\.)?(\w{1,64})`;
const INSERT = new RegExp(
  String.raw`^(?:insert|replace)(?: or \w{1,10}| ignore)? into ${NAME} ?(?:\(([^()]*)\))? ?values ?\((.*)`,
  'i',
);
const UPDATE = new RegExp(`^update ${NAME} set (.*)`, 'i');
const TABLES = new RegExp(String.raw`\b(?:from|join) ${NAME}`, 'gi');
const ALIASED = new RegExp(String.raw`\b(?:from|join) ${NAME}(?= (?:as )?(\w{1,64}))`, 'gi');
const CREATE = new RegExp(String.raw`^create table (?:if not exists )?${NAME} ?\((.*)`, 'i');
const COMMON_TABLES = /(\w{1,64}) ?(?:\([^()]{0,200}\) ?)?as (?:not )?(?:materialized )?\(/gi;
/** `from` also stands in `extract(day from x)`, and `update` in `for update` and `do update`. */
const USES = new RegExp(
  String.raw`\b((?:insert|replace)(?: or \w{1,10}| ignore)? into|(?<!for |do |key |on )update|delete from|truncate(?: table)?|(?<!distinct |(?:extract|substring|trim) ?\([^()]{1,40})from|join) ` +
    String.raw`(?:only |lateral )?(?:\w{1,64}\.)?([\w${HOLE}]{1,64})(?![\w${HOLE}])(?!(?<!into \S{1,130})\()`,
  'gi',
);
const VERBS: Readonly<Record<string, Verb>> = {
  in: 'create',
  re: 'save',
  up: 'update',
  de: 'delete',
  tr: 'delete',
};
export const PARAMETER: RegExp =
  /\?|%s|%\((\w{1,64})\)s|(?<![:\w@])[:@$]([a-z_]\w{0,63})|\$(\d{1,3})/gi;

export const tidy = (text: string): string =>
  text.slice(0, MAX_STATEMENT).replace(/["`]/g, '').replace(/\s+/g, ' ').trim();

/** Splits at the commas outside brackets, up to the bracket that closes the list. */
function items(text: string): string[] {
  const found = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '(') depth++;
    if (character === ')' && --depth < 0) break;
    if (character === ',' && depth === 0) found.push('');
    else found[found.length - 1] += character;
  }
  return found.map((item) => item.trim());
}

/** One name for a model, its table and its collection: `BlogPost` and `blog_posts`. */
export function tableKey(name: string): string {
  const last = name
    .slice(name.lastIndexOf('.') + 1)
    .toLowerCase()
    .replaceAll('_', '');
  return last.replace(/ies$/, 'y').replace(/s$/, '');
}

/** One name for a column and its field: `owner_id`, `notes.owner_id` and `OwnerID`. */
export function columnKey(name: string): string {
  return name
    .slice(name.lastIndexOf('.') + 1)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
}

/** The tables that a statement names, each with what it does to them. */
export function readTables(text: string): [table: string, verb: Verb][] {
  const statement = tidy(text.replace(/--.*|'[^']*'/g, ''));
  if (!/^\(?(?:select|insert|replace|update|delete|with|truncate)\b/i.test(statement)) return [];
  const own = [...statement.matchAll(COMMON_TABLES)].map(([, name]) => name);
  const found = [...statement.matchAll(USES)].flatMap(
    ([, words = '', table = '']): [string, Verb][] => {
      const verb = VERBS[words.slice(0, 2).toLowerCase()] ?? 'read';
      return own.includes(table) ? [] : [[table.replaceAll(HOLE, '…'), verb]];
    },
  );
  return [...new Map(found.map((use) => [use.join(), use])).values()];
}

/** The tables that a text creates, each with the definitions of its columns. */
export function readSchemas(text: string): [table: string, columns: string[]][] {
  return [...text.matchAll(/\bcreate\s{1,9}table\b/gi)].flatMap(({ index }) => {
    const statement = text.slice(index, index + MAX_STATEMENT).replace(/--.*/g, '');
    const [, table, list = ''] = CREATE.exec(tidy(statement)) ?? [];
    return table === undefined ? [] : [[table, items(list)]];
  });
}

export function readSelect(text: string): Select | undefined {
  if (!/^\s*select\s/i.test(text)) return undefined;
  const statement = tidy(text);
  const list = statement.slice('select '.length, statement.search(/ from /i));
  const tables = [...statement.matchAll(TABLES)].map(([, table = '']) => table);
  const aliases = new Map([...statement.matchAll(ALIASED)].map(([, table, as]) => [as, table]));
  const columns = items(list.replace(/^distinct /i, '')).map((item) => {
    const [, holder, column = '', alias = column] =
      /^(?:(\w+)\.)?(\w+|\*)(?: (?:as )?(\w+))?$/i.exec(item) ?? [];
    return { column, alias, table: aliases.get(holder) ?? holder };
  });
  return tables.length > 0 ? { tables, columns } : undefined;
}

/** Whether a text is a `SELECT` that finds only rows in which a column equals each of its parameters. */
export function selectsByEquality(text: string): boolean {
  if (!/^\s*select\s/i.test(text)) return false;
  const statement = tidy(text);
  if (/\b(?:or|union)\b|\b(?:not|count|exists) ?\(/i.test(statement)) return false;
  return [...statement.matchAll(PARAMETER)].every(({ index }) =>
    /\w ?= ?$/.test(statement.slice(Math.max(0, index - 4), index)),
  );
}

export function readWrite(
  text: string,
  columnsOf: (table: string) => readonly string[],
): { table: string; assignments: Assignment[] } | undefined {
  if (!/^\s*(?:insert|replace|update)\s/i.test(text)) return undefined;
  const statement = tidy(text);
  const [, inserted, listed, values = ''] = INSERT.exec(statement) ?? [];
  const [, updated, changes = ''] = UPDATE.exec(statement) ?? [];
  const table = inserted ?? updated;
  if (table === undefined) return undefined;
  const columns = listed === undefined ? columnsOf(table) : items(listed);
  const pairs = inserted
    ? items(values).map((value, at) => [columns[at] ?? '', value])
    : items(changes.split(/ where /i)[0] ?? '').map((change) => change.split(/ ?= ?/));
  let position = 0;
  let holes = 0;
  const assignments = pairs.flatMap(([column = '', value = '']): Assignment[] => {
    const parameters = [...value.matchAll(PARAMETER)].map(
      ([, percent, colon, number]) =>
        percent ?? colon ?? `${number ? Number(number) - 1 : position++}`,
    );
    const own = value
      .split(HOLE)
      .slice(1)
      .map(() => ({ column, hole: holes++ }));
    // What a function of the database makes of a value is not known.
    if (/^\w+ ?\(/.test(value)) return [];
    return [...parameters.map((parameter) => ({ column, parameter })), ...own];
  });
  return { table, assignments };
}
