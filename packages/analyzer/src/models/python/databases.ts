import { alias, escaper, quoter, rows, sanitizer, sink } from '../rows.js';

const RUNS = 'execute,executemany,executescript,execute_fetchall,execute_sql,exec_driver_sql';
const FETCHES = 'fetch,fetchrow,fetchval,fetch_all,fetch_one,fetch_val';
const CLAUSES =
  'select,select_from,insert,update,delete,where,filter,filter_by,values,join,outerjoin,order_by,group_by,having,limit,offset,options,returning,distinct,bindparams,params';

// Every driver follows the same interface, so its calls are known by their names.
const drivers = rows(
  ...['0|sql', 'query', 'statement'].map((text) =>
    sink('sql', `*.{${RUNS},${FETCHES},raw}(${text})`, 'any-receiver'),
  ),
  sanitizer(`*.{${RUNS},raw,fetchone,fetchall,fetchmany,fetchrow,fetchval,fetch_all,fetch_one}`),
  // Analytical and graph databases, and many an ORM, have these for other things too.
  sink('sql', '*.{query,sql,query_df,execute_query,execute_query_dict}(0)', 'statement'),
  sink('sql', '[peewee].SQL(0|sql)'),
  sink('sql', '[pandas].{read_sql,read_sql_query}(0|sql)'),
  alias('Composed', '[psycopg2|psycopg].sql.SQL()', '#Composed.{format,join}()'),
  sink('sql', '[psycopg2|psycopg].sql.SQL(0)'),
  sanitizer('[psycopg2|psycopg].sql.SQL'),
  quoter('[psycopg2|psycopg].sql.{Identifier,Literal}', 'sql', '(*) -> ()'),
  sanitizer('#Composed.{format,join}'),
  sink('sql', '*.mogrify(0|query)'),
  sanitizer('*.mogrify'),
  escaper('*.escape_string', `'"`, 'sql'),
);

const sqlAlchemy = rows(
  alias(
    'SqlAlchemy',
    '[sqlalchemy|sqlmodel]',
    '#SqlAlchemy.{sql,expression,future}',
    '[flask_sqlalchemy].SQLAlchemy()',
  ),
  sink('sql', '#SqlAlchemy.{text,literal_column}(0|text)'),
  sink('sql', '#SqlAlchemy.DDL(0|statement)'),
  sink('sql', '*.{op,bool_op}(0|opstring)'),
  alias(
    'SqlExpression',
    '#SqlAlchemy.{select,insert,update,delete,text}()',
    `#SqlExpression.{${CLAUSES}}()`,
  ),
  sanitizer('#SqlAlchemy.{select,insert,update,delete,text,literal_column,and_,or_}'),
  sanitizer(`#SqlExpression.{${CLAUSES}}`),
  sanitizer('*.{filter,filter_by,where,exclude,order_by,first_or_404,get_or_404,get_or_create}'),
);

const django = rows(
  sink('sql', '[django].db.models.expressions.RawSQL(0|sql)'),
  sink('nosql', '*.{filter,exclude}(**){}', 'lookups'),
  sink('nosql', '*.objects.get(**){}', 'lookups'),
  sink('nosql', '[django].db.models.Q(**){}', 'lookups'),
  sink('nosql', '[django].shortcuts.{get_object_or_404,get_list_or_404}(**){}', 'lookups'),
  ['select', 'where', 'tables'].map((part) => sink('sql', `*.extra(${part}).*`)),
);

const ONE =
  'find_one,count_documents,update_one,replace_one,delete_one,find_one_and_update,find_one_and_delete';

const mongodb = rows(
  alias(
    'MongoCollection',
    '[pymongo].MongoClient().*.*',
    '[flask_pymongo].PyMongo().db.*',
    '[motor].motor_asyncio.AsyncIOMotorClient().*.*',
  ),
  [`*.{${ONE}}`, '#MongoCollection.find'].flatMap((selector) => [
    sink('nosql', `${selector}(0|filter)`),
    sink('code', `${selector}(0|filter).$where`, 'written'),
    sanitizer(selector),
  ]),
  sink('nosql', '*.{update_many,delete_many}(0|filter)', 'many'),
  sanitizer('[bson].ObjectId'),
  sanitizer('[bson].objectid.ObjectId'),
);

export const databases = rows(drivers, mongodb, sqlAlchemy, django);
