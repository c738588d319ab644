import { alias, quoter, rows, same, sanitizer, sink } from '../rows.js';
import type { ModelRow } from '../schema.js';

/** The call reads its first argument as SQL, and what it gives back is not that text. */
function raw(selector: string): ModelRow[] {
  return [sink('sql', `${selector}(0)`), sanitizer(selector)];
}

// Clients are generated, extended and injected, so these distinctive names stand for the library.
const prisma = rows(
  raw('*.{$queryRawUnsafe,$executeRawUnsafe}'),
  sanitizer('*.{$queryRaw,$executeRaw}'),
  alias('PrismaSql', '*.Prisma', '[@prisma/client/runtime/library|sql-template-tag]'),
  raw('#PrismaSql.raw'),
  sanitizer('#PrismaSql.{sql,join}'),
  // A tag that is called with a list takes that for the text between its values.
  sink('sql', '#PrismaSql.sql(0).*'),
  sink('nosql', '*.{findFirst,findFirstOrThrow,findMany}(0).where', 'prisma'),
  sink('nosql', '*.{updateMany,deleteMany}(0).where', 'prisma-many'),
);

const drizzle = rows(
  alias('SqlTag', '[drizzle-orm|drizzle-orm/sql|kysely].sql'),
  sanitizer('#SqlTag'),
  sink('sql', '#SqlTag(0).*'),
  raw('#SqlTag.raw'),
  sanitizer('#SqlTag.{join,identifier,param,placeholder,ref,id,table,val}'),
  alias('Drizzle', '[drizzle-orm].*.drizzle()', '#Drizzle.transaction(0)<0>'),
  raw('#Drizzle.{execute,run,all,get}'),
  raw('[kysely].CompiledQuery.raw'),
);

const knex = rows(
  alias(
    'Knex',
    '[knex]()',
    '[knex].{knex,Knex}()',
    '[knex].Knex.Transaction()',
    '#Knex.transaction()',
    '#Knex.transaction(0)<0>',
    '#Knex.schema',
    '*.{knex,trx}',
    '[objection]',
  ),
  raw('#Knex.raw'),
  sink(
    'sql',
    '*.{whereRaw,orWhereRaw,andWhereRaw,havingRaw,orHavingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}(0)',
  ),
);

const TEXT_CLAUSES =
  'where,andWhere,orWhere,having,andHaving,orHaving,orderBy,addOrderBy,groupBy,addGroupBy,select,addSelect,onConflict,returning';
const JOINS = 'innerJoin,leftJoin,innerJoinAndSelect,leftJoinAndSelect';
const MAPPING_JOINS = 'innerJoinAndMapOne,innerJoinAndMapMany,leftJoinAndMapOne,leftJoinAndMapMany';

const typeorm = rows(
  alias(
    'Typeorm',
    '[typeorm].{DataSource,Connection,EntityManager,Repository,TreeRepository,QueryRunner,createConnection,getConnection,getManager,getRepository}()',
    '[@nestjs/typeorm].{InjectRepository,InjectDataSource,InjectEntityManager,InjectConnection}()()',
    '#Typeorm.{manager,connection}',
    '#Typeorm.{initialize,getRepository,createQueryRunner}()',
    '#Typeorm.transaction(last)<0>',
  ),
  raw('#Typeorm.query'),
  alias(
    'TypeormBuilder',
    '*.createQueryBuilder()',
    '[typeorm].{SelectQueryBuilder,WhereExpressionBuilder}()',
    '[typeorm].{Brackets,NotBrackets}(0)<0>',
    '#TypeormBuilder.*()',
  ),
  sink('sql', `#TypeormBuilder.{${TEXT_CLAUSES}}(0)`),
  sink('sql', `#TypeormBuilder.{${JOINS}}(2)`),
  sink('sql', `#TypeormBuilder.{${MAPPING_JOINS}}(3)`),
  sink('sql', '#TypeormBuilder.{select,addSelect,distinctOn}(0).0'),
  sink('sql', '#TypeormBuilder.orderBy(0){}'),
  sink('sql', '#TypeormBuilder.{set,values}(0).*()'),
  sink('sql', '[typeorm].Raw(0)'),
  sink('sql', '[typeorm].Raw(0)()'),
);

const sequelize = rows(
  alias('SequelizeClass', '[sequelize|sequelize-typescript|@sequelize/core]'),
  alias('SequelizeClass', '#SequelizeClass.Sequelize'),
  alias('Sequelize', '#SequelizeClass()', '*.sequelize'),
  raw('#Sequelize.query'),
  raw('#{Sequelize,SequelizeClass}.literal'),
  sink('sql', '#{Sequelize,SequelizeClass}.fn(0)'),
  quoter('#Sequelize.escape', 'sql'),
  same('#Sequelize.transaction', '(last)() -> ()'),
);

const clickhouse = rows(
  alias(
    'Clickhouse',
    '[@clickhouse/client|@clickhouse/client-web].{createClient,ClickHouseClient}()',
  ),
  sink('sql', '#Clickhouse.{query,command,exec}(0).query'),
  sanitizer('#Clickhouse.{query,command,exec}'),
);

export const queryBuilders = rows(prisma, drizzle, knex, typeorm, sequelize, clickhouse);
