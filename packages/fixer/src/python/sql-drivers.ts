import { calleeOf, dottedName, importsOf } from './program/imports.js';
import { assignedTo, parameterOf, reaching } from './program/scopes.js';
import { bare, calledName, receiverOf, type Node } from './program/syntax.js';
import { decline, type Site } from './site.js';

export interface Driver {
  name: string;
  /** The modules that it is imported from. */
  modules: RegExp;
  /** `:` stands for `:name`. */
  placeholder: '?' | '%s' | ':';
  /** Whether a `%` of the text is written `%%` once there are parameters. */
  doublesPercent?: true;
  /** Whether `"text"` is a string, and not a name. */
  hasDoubleQuotes?: true;
}

export const DJANGO: Driver = {
  name: 'Django',
  modules: /^django\.db\b/,
  placeholder: '%s',
  doublesPercent: true,
};
export const SQLALCHEMY: Driver = {
  name: 'SQLAlchemy',
  modules: /^(flask_)?sql(alchemy|model)\b/,
  placeholder: ':',
};

const DRIVERS: readonly Driver[] = [
  { name: 'sqlite3', modules: /^(sqlite3|aiosqlite)\b/, placeholder: '?', hasDoubleQuotes: true },
  {
    name: 'psycopg',
    modules: /^(psycopg2?|psycopg_pool|aiopg)\b/,
    placeholder: '%s',
    doublesPercent: true,
  },
  {
    name: 'PyMySQL',
    modules: /^(pymysql|MySQLdb|aiomysql|flask_mysqldb|flaskext\.mysql)\b/,
    placeholder: '%s',
    doublesPercent: true,
    hasDoubleQuotes: true,
  },
  {
    name: 'MySQL Connector',
    modules: /^mysql\.connector\b/,
    placeholder: '%s',
    hasDoubleQuotes: true,
  },
  DJANGO,
  SQLALCHEMY,
];
/** These have an `execute` too, and other placeholders. */
const OTHERS =
  /^(asyncpg|pyodbc|pymssql|cx_Oracle|oracledb|duckdb|mariadb|pg8000|peewee|databases|cassandra|clickhouse\w*|snowflake|trino|apsw|cs50)\b/;
const ANY_DRIVER =
  /^[ \t]*(import|from)\b.*(sql|psycopg|aiopg|asyncpg|pg8000|odbc|oracle|duckdb|mariadb|peewee|databases|cassandra|clickhouse|snowflake|trino|apsw|cs50|django\.db)/im;
const CONNECTION = /(^|[._])(c|cur|curs|cursor|con|conn|connection|db|session)(\(\))?$/;

/** The driver whose `execute` is called on `receiver`. */
export function driverOf(site: Site, receiver: Node): Driver {
  const made = makersOf(site, receiver, new Set());
  const isCertain =
    made.length > 0 &&
    made.every((one) => one !== undefined && DRIVERS.some(({ modules }) => modules.test(one)));
  // Otherwise it can only be the one driver that the repository has.
  const names =
    isCertain || !CONNECTION.test(receiver.text)
      ? made
      : site.repository.mentioning(ANY_DRIVER).flatMap(importsOf);
  const [driver, second] = DRIVERS.filter(({ modules }) =>
    names.some((name) => modules.test(name ?? '')),
  );
  if (!driver || second || [...made, ...names].some((name) => OTHERS.test(name ?? ''))) {
    decline('it is not certain which driver runs the query');
  }
  // A connection of SQLAlchemy hands a plain string to whatever driver is below it.
  if (driver === SQLALCHEMY && !/session$/i.test(receiver.text))
    decline('it is not certain which driver runs the query');
  return driver;
}

/** The library names that a connection or a cursor comes from, with undefined for any other source. */
function makersOf(site: Site, node: Node | undefined, seen: Set<Node>): (string | undefined)[] {
  const value = node && bare(node);
  if (!value) return [undefined];
  if (seen.has(value) || value.is('none')) return [];
  seen.add(value);
  const follow = (one: Node | undefined): (string | undefined)[] => makersOf(site, one, seen);
  const defined = site.repository.definitionsOf(value);
  if (value.is('await')) return follow(value.children[0]);
  if (value.is('subscript')) return follow(value.field('value'));
  if (value.is('call')) {
    const results = site.repository
      .functionsOf(value)
      .flatMap((fn) => fn.all('return_statement', 'yield'));
    if (results.length > 0) return results.flatMap(({ children }) => follow(children[0]));
    const receiver =
      /^(cursor|connection|acquire|getconn|get_connection)$/.test(calledName(value)) &&
      receiverOf(value);
    return receiver ? follow(receiver) : [calleeOf(value)];
  }
  const dotted = dottedName(value);
  if (
    dotted !== undefined &&
    defined.length === 0 &&
    DRIVERS.some(({ modules }) => modules.test(dotted))
  )
    return [dotted];
  if (value.is('attribute') && defined.length === 0) {
    const writes =
      (value.above('class_definition') ?? value.above('module'))
        ?.all('assignment')
        .filter((one) => one.field('left')?.text === value.text) ?? [];
    return writes.length > 0
      ? writes.flatMap((one) => follow(one.field('right')))
      : follow(value.field('object'));
  }
  const bindings = value.is('identifier') && dotted === undefined ? reaching(value) : defined;
  if (bindings.length === 0) return [undefined];
  return bindings.flatMap((binding) => {
    const type = parameterOf(binding)?.field('type')?.children[0];
    if (type) return [dottedName(type)];
    return follow(
      assignedTo(binding) ??
        (binding.parent?.is('as_pattern_target') ? binding.parent.parent?.children[0] : undefined),
    );
  });
}
