import { alias, reads, rows, sanitizer, sink, writes } from '../rows.js';

const BUILDER = '[xorm.io/builder|github.com/go-xorm/builder]';
const XORM_BUILDS =
  'Table,Alias,Select,SQL,Where,And,Or,ID,Id,In,NotIn,Join,GroupBy,Having,OrderBy,Asc,Desc,Limit,Cols,AllCols,MustCols,' +
  'Omit,Distinct,UseBool,Incr,Decr,SetExpr,Context,Unscoped,NoAutoCondition,NoAutoTime,NoCache,ForUpdate,NewSession';

const xorm = rows(
  alias(
    'Xorm',
    '[xorm.io/xorm|github.com/go-xorm/xorm].{Engine,EngineGroup,Session,Interface,EngineInterface,NewEngine,NewEngineGroup}()',
    `#Xorm.{${XORM_BUILDS}}()`,
  ),
  sanitizer(`#Xorm.{${XORM_BUILDS},Exec,Query}`),
  sanitizer(`${BUILDER}.{Expr,In,NotIn,And,Or,Select}`),
  sink('sql', '#Xorm.{SQL,Exec,Query,QueryString,QueryInterface,Select,OrderBy,GroupBy,Having}(0)'),
  sink('sql', '#Xorm.{Where,And,Or}(0)', 'condition'),
  sink('sql', '#Xorm.Join(2)', 'condition'),
  sink('sql', `${BUILDER}.{Expr,In,NotIn}(0)`),
  reads('#Xorm.Table', { store: '(0)', part: true }),
  reads('#Xorm.{Where,And,Or,ID,Id,In}', { key: '(*)', part: true }),
  reads('#Xorm.Cols', { columns: '(*)', part: true }),
  reads('#Xorm.SQL', { part: true }),
  reads('#Xorm.Get', { store: '(0)', key: '(0)', into: '(0)' }),
  reads('#Xorm.{Find,FindAndCount}', { store: '(0)', key: '(1..)', into: '(0)' }),
  reads('#Xorm.{Count,Exist,Iterate,Rows}', { store: '(0)', key: '(0)' }),
  writes('create', '#Xorm.{Insert,InsertOne,InsertMulti}', { store: '(0)', data: '(0)' }),
  writes('update', '#Xorm.Update', { store: '(0)', key: '(1..)', data: '(0)' }),
  writes('delete', '#Xorm.Delete', { store: '(0)', key: '(0)' }),
);

const BUN = '[github.com/uptrace/bun]';
const PG = '[github.com/go-pg/pg]';
const BUN_SQL =
  'Where,WhereOr,Having,Join,JoinOn,JoinOnOr,Set,Returning,On,OnConflict,For,DistinctOn,' +
  'TableExpr,ModelTableExpr,ColumnExpr,GroupExpr,OrderExpr';
const BUN_BUILDS = `${BUN_SQL},Model,Table,Column,ExcludeColumn,Relation,Order,Group,Limit,Offset,Distinct,WherePK,WhereIn,WhereGroup,Apply,OmitZero`;

/** Bun grew out of go-pg, and builds its queries with the same methods. `Order` and `Column` quote. */
const bun = rows(
  alias('BunDb', `${BUN}.{DB,Tx,Conn,IDB,NewDB}()`, '#BunDb.{Begin,BeginTx}()'),
  alias('SqlDb', `${BUN}.{DB,Tx,Conn,IDB,NewDB}()`),
  alias('PgDb', `${PG}.{DB,Tx,Conn,Connect}()`, '#PgDb.{Begin,BeginContext,WithContext}()'),
  alias(
    'BunQuery',
    '#BunDb.{NewSelect,NewInsert,NewUpdate,NewDelete,NewRaw}()',
    `${BUN}.{SelectQuery,InsertQuery,UpdateQuery,DeleteQuery}()`,
    '#PgDb.{Model,ModelContext}()',
    `#BunQuery.{${BUN_BUILDS}}()`,
  ),
  sanitizer(`#BunQuery.{${BUN_BUILDS}}`),
  sink('sql', `#BunQuery.{${BUN_SQL}}(0)`),
  sink('sql', '#BunDb.NewRaw(0)'),
  sink('sql', '[github.com/uptrace/bun|github.com/go-pg/pg].{Safe,SafeQuery}(0)'),
  sanitizer('#PgDb.{Exec,Query,ExecContext,QueryContext}'),
  sink('sql', '#PgDb.{Exec,ExecOne,Prepare}(0)'),
  sink('sql', '#PgDb.{Query,QueryOne,ExecContext,ExecOneContext}(1)'),
  sink('sql', '#PgDb.{QueryContext,QueryOneContext}(2)'),
  reads('#BunDb.NewRaw', { part: true }),
  writes('create', '#BunDb.NewInsert', { part: true }),
  writes('update', '#BunDb.NewUpdate', { part: true }),
  writes('delete', '#BunDb.NewDelete', { part: true }),
  writes(undefined, '#{BunQuery,PgDb}.Model', { store: '(0)', data: '(0)', part: true }),
  reads('#{BunQuery,PgDb}.Model', { key: '(0).ID', into: '(0)', part: true }),
  reads('#BunQuery.Table', { store: '(0)', part: true }),
  reads('#BunQuery.{Where,WhereOr,WhereIn}', { key: '(*)', part: true }),
  reads('#BunQuery.Column', { columns: '(*)', part: true }),
  writes(undefined, '#BunQuery.Set', { data: '(*)', part: true }),
  reads('#BunQuery.{Scan,ScanAndCount}', { into: '(1..)' }),
  reads('#BunQuery.{Exec,Count,Exists,Select,SelectAndCount,First}'),
  writes('create', '#BunQuery.Insert'),
  writes('update', '#BunQuery.{Update,UpdateNotZero}'),
  writes('delete', '#BunQuery.Delete'),
  reads('#PgDb.{Query,QueryOne}', { into: '(0)' }),
);

const DBX = '[github.com/pocketbase/dbx|github.com/go-ozzo/ozzo-dbx]';
/** It quotes a name only if that has no bracket. */
const DBX_NAMES = 'Select,AndSelect,From,OrderBy,AndOrderBy,GroupBy,AndGroupBy';

const dbx = rows(
  alias(
    'Dbx',
    `${DBX}.{DB,Tx,Builder,SelectQuery,Open,MustOpen,NewFromDB}()`,
    `#Dbx.{${DBX_NAMES},NewQuery,Bind,Where,AndWhere,OrWhere,Having,InnerJoin,LeftJoin,Limit,Offset,Distinct,WithContext,Begin}()`,
  ),
  sink('sql', '#Dbx.NewQuery(0)'),
  sink('sql', `#Dbx.{${DBX_NAMES}}(*)`),
  sink('sql', `${DBX}.NewExp(0)`),
  reads('#Dbx.NewQuery', { part: true }),
  reads('#Dbx.From', { store: '(0)', part: true }),
  reads('#Dbx.{Where,AndWhere,OrWhere,Bind}', { key: '(0)', part: true }),
  reads('#Dbx.{One,All,Row}', { into: '(*)' }),
  reads('#Dbx.Execute'),
  writes('create', '#Dbx.Insert', { store: '(0)', data: '(1)' }),
  writes('update', '#Dbx.Update', { store: '(0)', data: '(1)', key: '(2)' }),
  writes('delete', '#Dbx.Delete', { store: '(0)', key: '(1)' }),
);

const BEEGO =
  '[github.com/beego/beego/client/orm|github.com/beego/beego/adapter/orm|github.com/astaxie/beego/orm]';
const BEEGO_TEXTS =
  'Select,From,InnerJoin,LeftJoin,RightJoin,On,Where,And,Or,In,OrderBy,GroupBy,Having';

/** A query set checks the names of fields against its model, but a query builder only joins texts. */
const beego = rows(
  alias(
    'BeegoOrm',
    `${BEEGO}.{Ormer,TxOrmer,QuerySeter,NewOrm,NewOrmUsingDB}()`,
    '#BeegoOrm.{Begin,Raw,QueryTable,Filter,FilterRaw,Exclude,SetCond,OrderBy,GroupBy,Limit,Offset,Distinct,RelatedSel}()',
  ),
  sink('sql', '#BeegoOrm.Raw(0)'),
  sink('sql', '#BeegoOrm.{RawWithCtx,FilterRaw}(1)'),
  alias(
    'BeegoBuilder',
    `${BEEGO}.NewQueryBuilder()`,
    `#BeegoBuilder.{${BEEGO_TEXTS},Asc,Desc,Limit,Offset}()`,
  ),
  sink('sql', `#BeegoBuilder.{${BEEGO_TEXTS}}(*)`),
  reads('#BeegoOrm.Raw', { part: true }),
  reads('#BeegoOrm.QueryTable', { store: '(0)', part: true }),
  reads('#BeegoOrm.{Filter,Exclude}', { key: '(*)', part: true }),
  reads('#BeegoOrm.Read', { store: '(0)', key: '(0)', into: '(0)' }),
  reads('#BeegoOrm.{One,All}', { store: '(0)', into: '(0)' }),
  reads('#BeegoOrm.{QueryRow,QueryRows}', { into: '(*)' }),
  reads('#BeegoOrm.{Count,Exist,Exec,Values}'),
  writes('create', '#BeegoOrm.Insert', { store: '(0)', data: '(0)' }),
  writes('save', '#BeegoOrm.InsertOrUpdate', { store: '(0)', data: '(0)' }),
  writes('update', '#BeegoOrm.Update', {
    store: '(0)',
    key: '(0).ID',
    data: '(0)',
    columns: '(1..)',
  }),
  writes('delete', '#BeegoOrm.Delete', { store: '(0)', key: '(0)' }),
);

const ENT = '[entgo.io/ent/dialect/sql]';
const GOQU = '[github.com/doug-martin/goqu]';

/** These builders bind values and quote names. Each has a way round that. */
const rawParts = rows(
  sink('sql', `${ENT}.{Raw,Expr,ExprP}(0)`),
  sink('sql', `${ENT}.Builder().WriteString(0)`),
  sink('sql', `${GOQU}.{L,Literal}(0)`),
  alias('SqlDb', `${GOQU}.{Database,TxDatabase,New}()`),
);

export const orms = rows(xorm, bun, dbx, beego, rawParts);
