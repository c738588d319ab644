import { alias, derived, quoter, reads, rows, sanitizer, sink, writes } from '../rows.js';

const SQLX = '[github.com/jmoiron/sqlx]';
const PGX = '[github.com/jackc/pgx]';
const RUNS = 'Query,QueryRow,Exec,Queryx,QueryRowx,MustExec';
const PREPARES = 'Prepare,Preparex,PrepareNamed';

/** The same methods, as they are called where they take a context first. */
const withContext = (methods: string): string => methods.replace(/\w+/g, '$&Context');

/** `database/sql`, and sqlx, whose types embed those. */
const standard = rows(
  alias(
    'SqlDb',
    '[database/sql].{DB,Tx,Conn,Open,OpenDB}()',
    `${SQLX}.{DB,Tx,Conn,Ext,ExtContext,Queryer,QueryerContext,Execer,ExecerContext}()`,
    `${SQLX}.{Open,MustOpen,Connect,ConnectContext,MustConnect,NewDb}()`,
    '#SqlDb.{Begin,BeginTx,Conn,Beginx,BeginTxx,MustBegin,MustBeginTx,Connx,Unsafe}()',
    '#SqlDb.{DB,Tx}',
  ),
  sink('sql', `#SqlDb.{${RUNS},${PREPARES},NamedExec,NamedQuery}(0)`),
  sink('sql', `#SqlDb.{${withContext(`${RUNS},${PREPARES},NamedExec`)},Get,Select}(1)`),
  sink('sql', '#SqlDb.{GetContext,SelectContext}(2)'),
  sink('sql', `${SQLX}.{MustExec,NamedExec,NamedQuery}(1)`),
  sink('sql', `${SQLX}.{Get,Select,${withContext('MustExec,NamedExec,NamedQuery')}}(2)`),
  sink('sql', `${SQLX}.{GetContext,SelectContext}(3)`),
  sanitizer(`#SqlDb.{${RUNS},${withContext(RUNS)}}`),
  reads('#SqlDb.{Get,Select}', { into: '(0)' }),
  reads('#SqlDb.{GetContext,SelectContext}', { into: '(1)' }),
  reads(`${SQLX}.{Get,Select}`, { into: '(1)' }),
  reads(`${SQLX}.{GetContext,SelectContext}`, { into: '(2)' }),
  derived('#SqlDb.{Rebind,BindNamed}', '(0) -> ()'),
  derived(`${SQLX}.{In,Named}`, '(0) -> ()'),
  derived(`${SQLX}.Rebind`, '(1) -> ()'),

  reads(`#SqlDb.{${PREPARES},${withContext(PREPARES)}}`, { part: true }),
  alias('SqlStatement', `#SqlDb.{${PREPARES},${withContext(PREPARES)}}()`),
  sanitizer(`#SqlStatement.{${RUNS},${withContext(RUNS)}}`),
  reads(`#SqlStatement.{${RUNS}}`, { key: '(*)' }),
  reads(`#SqlStatement.{${withContext(RUNS)}}`, { key: '(1..)' }),
  reads('#SqlStatement.{Get,Select}', { into: '(0)', key: '(1..)' }),
  reads('#SqlStatement.{GetContext,SelectContext}', { into: '(1)', key: '(2..)' }),
  quoter('[github.com/lib/pq].{QuoteIdentifier,QuoteLiteral}', 'sql'),
);

const pgx = rows(
  alias(
    'PgxDb',
    `${PGX}.{Conn,Tx,Connect,ConnectConfig}()`,
    '[github.com/jackc/pgx/pgxpool].{Pool,Conn,Tx,New,NewWithConfig,Connect,ConnectConfig}()',
    '#PgxDb.{Begin,BeginTx,Acquire,Conn}()',
  ),
  sink('sql', '#PgxDb.{Query,QueryRow,Exec}(1)'),
  sanitizer('#PgxDb.{Query,QueryRow,Exec}'),
  sink('sql', '#PgxDb.Prepare(2)'),
  sink('sql', `${PGX}.Batch().Queue(0)`),
  sanitizer(`${PGX}.Identifier().Sanitize`),
  reads(`${PGX}.{CollectRows,CollectOneRow,CollectExactlyOneRow}`, { into: '()', part: true }),
);

/** An application's own interface over a driver, or a driver that has no rows, has the same methods. */
const anyDriver = rows(
  sink('sql', '*.{QueryRow,Exec}(0)', 'statement'),
  sink('sql', `*.{Query,QueryRow,Exec,${withContext(RUNS)}}(1)`, 'statement'),
  reads('*.{Scan,StructScan}', { into: '(*)', part: true }),
);

const SQUIRREL = '[github.com/Masterminds/squirrel]';
const JOINS = 'Join,LeftJoin,RightJoin,InnerJoin,CrossJoin,JoinClause';
const TAKES_SQL = `From,Into,Table,Insert,Replace,Update,Delete,Column,${JOINS},OrderByClause,Prefix,Suffix,Set`;
const TAKES_LIST = 'Select,Columns,OrderBy,GroupBy,Options';
const BUILDS = `${TAKES_SQL},${TAKES_LIST},Where,Having,Values,SetMap,Limit,Offset,Distinct,FromSelect,PlaceholderFormat,RunWith`;

/** It quotes no name, so the keys of its maps are SQL too. */
const squirrel = rows(
  alias(
    'Squirrel',
    SQUIRREL,
    '#Squirrel.StatementBuilder',
    '#Squirrel.{StatementBuilderType,SelectBuilder,InsertBuilder,UpdateBuilder,DeleteBuilder}()',
    `#Squirrel.{${BUILDS}}()`,
  ),
  sanitizer(`#Squirrel.{${BUILDS},Expr,ToSql,MustSql}`),
  sink('sql', `#Squirrel.{${TAKES_SQL},Expr}(0)`),
  sink('sql', `#Squirrel.{${TAKES_LIST}}(*)`),
  sink('sql', '#Squirrel.{Where,Having}(0)', 'condition'),
  sink('sql', '#Squirrel.{Where,Having,SetMap}(0){}'),
  reads('#Squirrel.From', { store: '(0)', part: true }),
  reads('#Squirrel.{Select,Columns}', { columns: '(*)', part: true }),
  reads('#Squirrel.Where', { key: '(*)', part: true }),
  writes('create', '#Squirrel.{Insert,Into}', { store: '(0)', part: true }),
  writes('update', '#Squirrel.Update', { store: '(0)', part: true }),
  writes('delete', '#Squirrel.Delete', { store: '(0)', part: true }),
  writes(undefined, '#Squirrel.{Values,SetMap}', { data: '(*)', part: true }),
  writes(undefined, '#Squirrel.Set', { columns: '(0)', data: '(1)', part: true }),
  reads(`#Squirrel.{ToSql,MustSql,Exec,Query,QueryRow,${withContext('Exec,Query,QueryRow')}}`),
  reads('#Squirrel.Scan', { into: '(*)' }),
);

export const databases = rows(standard, pgx, anyDriver, squirrel);
