import { alias, derived, quoter, role, rows, same, sanitizer, sink } from '../rows.js';
import type { ModelRow } from '../schema.js';

const MYSQL = '[mysql|mysql2|mysql2/promise|promise-mysql|mariadb|mariadb/callback]';
const MSSQL = '[mssql|mssql/msnodesqlv8]';
const PG_PROMISE_QUERIES = 'query,none,one,oneOrNone,many,manyOrNone,any,result,multi,multiResult';

/** The call runs its first argument, or a `field` of it. The rows that it gives are not its input. */
function runs(selector: string, field?: string): ModelRow[] {
  const inObject = field ? [sink('sql', `${selector}(0).${field}`)] : [];
  return [sink('sql', `${selector}(0)`), ...inObject, sanitizer(selector)];
}

const postgres = rows(
  alias('Pg', '[pg|@neondatabase/serverless|@vercel/postgres]', '#Pg.native'),
  alias(
    'PgClient',
    '#Pg.{Client,ClientBase,Pool,PoolClient,createPool,createClient}()',
    '[pg-pool]()',
    '[@vercel/postgres].{sql,db}',
    '#PgClient.connect()',
    '#PgClient.connect(0)<1>',
  ),
  runs('#PgClient.query', 'text'),
  sink('sql', '[pg-cursor|pg-query-stream](0)'),
  quoter('#{Pg,PgClient}.{escapeLiteral,escapeIdentifier}', 'sql'),
  quoter('[pg-format|pg-escape].{ident,literal}', 'sql'),

  alias(
    'PgPromise',
    '[pg-promise]()()',
    '[pg-promise].{IDatabase,ITask}()',
    '#PgPromise.connect()',
    '#PgPromise.{task,taskIf,tx,txIf}(last)<0>',
  ),
  runs(`#PgPromise.{${PG_PROMISE_QUERIES},each,map}`, 'text'),
  same('#PgPromise.{task,taskIf,tx,txIf}', '(last)() -> ()'),
  quoter('[pg-promise]().as.{name,text,number,csv,json,array,bool,date}', 'sql'),
  role(
    'formatted-values',
    `#PgPromise.{${PG_PROMISE_QUERIES},each,map}(1)`,
    '[pg-promise]().as.format(1)',
  ),
  derived('[pg-promise]().as.format', '(0) -> ()'),

  alias(
    'PostgresJs',
    '[postgres]()',
    '[postgres].{Sql,TransactionSql}()',
    '#PostgresJs.reserve()',
    '#PostgresJs.{begin,savepoint}(last)<0>',
  ),
  sanitizer('#PostgresJs'),
  runs('#PostgresJs.unsafe'),
  sink('path', '#PostgresJs.file(0)'),

  alias(
    'Pglite',
    '[@electric-sql/pglite].{PGlite,Transaction}()',
    '[@electric-sql/pglite].PGlite.create()',
    '#Pglite.transaction(0)<0>',
  ),
  runs('#Pglite.{query,exec}'),
  sanitizer('#Pglite.sql'),
);

const mysql = rows(
  alias('Mysql', MYSQL, '[sqlstring]'),
  alias(
    'MysqlClient',
    '#Mysql.{createConnection,createPool,createPoolCluster,Connection,Pool,PoolConnection}()',
    '#MysqlClient.{getConnection,promise,of}()',
    '#MysqlClient.getConnection(last)<1>',
  ),
  runs('#MysqlClient.{query,execute,prepare,batch,queryStream}', 'sql'),
  role('expanded-values', '#MysqlClient.query(1)', '#{Mysql,MysqlClient}.format(1)'),
  quoter('#{Mysql,MysqlClient}.{escape,escapeId}', 'sql'),
  derived('#{Mysql,MysqlClient}.format', '(0) -> ()'),
  sink('sql', '#Mysql.raw(0)'),
);

const sqlite = rows(
  alias('Sqlite3', '[sqlite3|@vscode/sqlite3]', '#Sqlite3.verbose()'),
  alias(
    'SqliteClient',
    '#Sqlite3.Database()',
    '#Sqlite3.cached.Database()',
    '[sqlite].{open,Database,DatabaseSync}()',
    '[better-sqlite3|libsql]()',
    '[better-sqlite3|bun:sqlite].Database()',
    '#SqliteClient.{run,exec}()',
  ),
  runs('#SqliteClient.{run,get,all,each,exec,prepare,query,pragma}'),
  sanitizer('#SqliteClient.{prepare,query}().{run,get,all,each,iterate}'),
  same('#SqliteClient.transaction', '(0) -> ()'),

  alias(
    'LibsqlClient',
    '[@libsql/client|@libsql/client/web|@libsql/client/node].{createClient,Client}()',
    '#LibsqlClient.transaction()',
  ),
  runs('#LibsqlClient.{execute,executeMultiple}', 'sql'),
  sink('sql', '#LibsqlClient.batch(0).*'),
  sink('sql', '#LibsqlClient.batch(0).*.sql'),
);

const commercial = rows(
  alias(
    'MssqlClient',
    MSSQL,
    '#MssqlClient.{connect,ConnectionPool,Request,Transaction,PreparedStatement}()',
    '#MssqlClient.{request,transaction,input,output}()',
  ),
  runs('#MssqlClient.{query,batch,prepare}'),
  sink('sql', '[tedious].Request(0)'),

  alias(
    'OracleClient',
    '[oracledb].{getConnection,createPool,getPool,Connection,Pool}()',
    '[oracledb].{getConnection,createPool}(last)<1>',
    '#OracleClient.getConnection()',
    '#OracleClient.getConnection(last)<1>',
  ),
  runs('#OracleClient.{execute,executeMany,queryStream}', 'statement'),
);

// Plug-ins and wrappers hand out clients that no row names.
const anyClient = ['(0)', '(0).{sql,text}'].map((text) =>
  sink('sql', `*.{query,execute}${text}`, 'any-receiver'),
);

export const databases = rows(postgres, mysql, sqlite, commercial, anyClient);
