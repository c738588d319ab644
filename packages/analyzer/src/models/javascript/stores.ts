import { alias, copy, namesStore, reads, rows, writes } from '../rows.js';

const WHERE = { key: '(0).where' };
const FIRST = { key: '(0)' };

const prisma = rows(
  // The client is generated into any folder, and is then kept in a global or a context.
  alias(
    'Prisma',
    '*.PrismaClient()',
    '*.Prisma.TransactionClient()',
    '*.{prisma,prismaClient}',
    '#Prisma.$extends()',
    '#Prisma.$transaction(0)<0>',
  ),
  namesStore('#Prisma.*'),
  reads(
    '#Prisma.*.{findUnique,findUniqueOrThrow,findFirst,findFirstOrThrow,findMany,count,aggregate,groupBy}',
    WHERE,
  ),
  writes('create', '#Prisma.*.{create,createMany,createManyAndReturn}', { data: '(0).data' }),
  writes('update', '#Prisma.*.{update,updateMany,updateManyAndReturn}', {
    ...WHERE,
    data: '(0).data',
  }),
  writes('save', '#Prisma.*.upsert', { ...WHERE, data: '(0).create' }),
  writes('save', '#Prisma.*.upsert', { data: '(0).update' }),
  writes('delete', '#Prisma.*.{delete,deleteMany}', WHERE),
  reads('*.{$queryRaw,$executeRaw}', { statement: '(0)' }),
);

/** An entity manager has the methods of a repository, and takes the entity before their arguments. */
function repository(selector: string, first: number): ReturnType<typeof rows> {
  const [one, two] = [`(${first})`, `(${first + 1})`];
  const named = first > 0 ? { store: '(0)' } : {};
  return rows(
    reads(`${selector}.{find,findOne,findOneOrFail,findAndCount,count,exists}`, {
      ...named,
      key: `${one}.where`,
    }),
    reads(`${selector}.{findBy,findOneBy,findOneByOrFail,findAndCountBy,countBy,existsBy}`, {
      ...named,
      key: one,
    }),
    writes('create', `${selector}.insert`, { ...named, data: one }),
    writes('save', `${selector}.upsert`, { ...named, data: one }),
    writes('save', `${selector}.save`, { ...named, data: first > 0 ? '(*)' : one }),
    writes('update', `${selector}.{update,increment,decrement,restore}`, {
      ...named,
      key: one,
      data: two,
    }),
    writes('delete', `${selector}.{delete,softDelete,remove,softRemove,clear}`, {
      ...named,
      key: one,
    }),
  );
}

const typeorm = rows(
  alias(
    'TypeormRepository',
    '[typeorm].{Repository,TreeRepository,getRepository}()',
    '[typeorm].BaseEntity',
    '[@nestjs/typeorm].InjectRepository()()',
    '#Typeorm.getRepository()',
    '#TypeormRepository.extend()',
  ),
  alias(
    'TypeormManager',
    '[typeorm].{EntityManager,getManager}()',
    '[@nestjs/typeorm].InjectEntityManager()()',
    '#Typeorm.manager',
    '#Typeorm.transaction(last)<0>',
  ),
  namesStore(
    '[typeorm].getRepository(0)',
    '#Typeorm.getRepository(0)',
    '[@nestjs/typeorm].InjectRepository(0)',
    '#TypeormManager.{create,createQueryBuilder}(0)',
  ),
  repository('#TypeormRepository', 0),
  repository('#TypeormManager', 1),
  writes('save', '[typeorm].BaseEntity().save', { data: '(this)' }),
  writes('delete', '[typeorm].BaseEntity().{remove,softRemove}'),
  reads('#TypeormBuilder.{from,into}', { store: '(0)' }),
  reads('#TypeormBuilder.{where,andWhere,orWhere,setParameters}', { key: '(*)' }),
  reads(
    '#TypeormBuilder.{getOne,getOneOrFail,getMany,getManyAndCount,getCount,getExists,getRawOne,getRawMany,execute}',
  ),
  writes('create', '#TypeormBuilder.insert'),
  writes('update', '#TypeormBuilder.update', { store: '(0)' }),
  writes('delete', '#TypeormBuilder.{delete,softDelete}'),
  writes(undefined, '#TypeormBuilder.{set,values}', { data: '(0)' }),
);

const sequelize = rows(
  alias(
    'SequelizeModel',
    '#SequelizeClass.Model',
    '#Sequelize.{define,model}()',
    '#Sequelize.models.*',
    '[@nestjs/sequelize].InjectModel()()',
    '#SequelizeModel.{scope,unscoped}()',
  ),
  alias(
    'SequelizeRecord',
    '#SequelizeModel()',
    '#SequelizeModel.{findOne,findByPk,create,build}()',
    '*.findByPk()',
  ),
  namesStore(
    '#Sequelize.{define,model}(0)',
    '#Sequelize.models.*',
    '[@nestjs/sequelize].InjectModel(0)',
  ),
  reads('#SequelizeModel.{findAll,findOne,findAndCountAll,count}', WHERE),
  reads('#SequelizeModel.{max,min,sum}', { key: '(1).where' }),
  // Models are often loaded from a folder into one object.
  reads('*.findByPk', FIRST),
  reads('*.findAndCountAll', WHERE),
  writes('create', '*.bulkCreate', { data: '(0)' }),
  writes('create', '#SequelizeModel.create', { data: '(0)' }),
  writes('create', '#SequelizeModel.{findOrCreate,findCreateFind}', {
    ...WHERE,
    data: '(0).defaults',
  }),
  writes('save', '#SequelizeModel.upsert', { data: '(0)' }),
  writes('update', '#SequelizeModel.{update,increment,decrement}', {
    key: '(1).where',
    data: '(0)',
  }),
  writes('delete', '#SequelizeModel.{destroy,truncate}', WHERE),
  writes('save', '#SequelizeRecord.save', { data: '(this)' }),
  writes('update', '#SequelizeRecord.{update,increment,decrement}', { data: '(0)' }),
  writes('delete', '#SequelizeRecord.destroy'),
);

const FINDS = 'find,findOne,findById,exists,countDocuments,estimatedDocumentCount,aggregate';
const CHANGES = 'updateOne,updateMany,replaceOne,findOneAndUpdate,findOneAndReplace';

const mongodb = rows(
  namesStore(
    '#Mongoose.model(0)',
    '#Mongoose.models.*',
    '[@nestjs/mongoose].InjectModel(0)',
    '#{MongoDatabase,Mongoose}.collection(0)',
  ),
  alias('MongooseDocument', '#MongoCollection()', '#MongoCollection.{findOne,findById,create}()'),
  reads(`#MongoCollection.{${FINDS}}`, FIRST),
  reads('#MongoCollection.distinct', { key: '(1)' }),
  reads('#MongooseQuery.{where,or,and,nor}', { key: '(last)' }),
  reads('#MongooseQuery.{sort,select,limit,skip,populate}'),
  writes('create', '#MongoCollection', { data: '(0)' }),
  writes('create', '#MongoCollection.{create,insertOne,insertMany}', { data: '(0)' }),
  writes('save', '#MongoCollection.bulkWrite', { data: '(0)' }),
  writes('update', `#MongoCollection.{${CHANGES},findByIdAndUpdate}`, { ...FIRST, data: '(1)' }),
  writes(
    'delete',
    '#MongoCollection.{deleteOne,deleteMany,findOneAndDelete,findByIdAndDelete}',
    FIRST,
  ),
  writes('save', '#MongooseDocument.save', { data: '(this)' }),
  writes('update', '#MongooseDocument.updateOne', { data: '(0)' }),
  writes('delete', '#MongooseDocument.deleteOne'),
);

const KNEX_FILTERS = ['where', 'orWhere', 'andWhere']
  .flatMap((start) =>
    ['', 'Not', 'Raw', 'Like', 'ILike', 'Between', 'NotBetween'].map((end) => start + end),
  )
  .concat(
    ['where', 'orWhere'].flatMap((start) =>
      ['In', 'NotIn', 'Null', 'NotNull', 'Exists', 'NotExists'].map((end) => start + end),
    ),
  )
  .join();
const KNEX_CLAUSES =
  'select,column,columns,distinct,distinctOn,first,pluck,count,countDistinct,min,max,sum,avg,join,innerJoin,leftJoin,leftOuterJoin,rightJoin,fullOuterJoin,crossJoin,joinRaw,groupBy,groupByRaw,orderBy,orderByRaw,having,havingRaw,limit,offset,returning,onConflict,ignore,with,union,unionAll,as,modify,clone,transacting,forUpdate';
const KNEX_WRITES = 'insert,upsert,update,increment,decrement,merge,del,delete,truncate';
const KNEX = '#{Knex,KnexQuery}';

const knex = rows(
  alias(
    'KnexQuery',
    '#Knex()',
    '[knex].Knex.QueryBuilder()',
    `${KNEX}.{from,into,table,${KNEX_FILTERS},${KNEX_CLAUSES},${KNEX_WRITES}}()`,
    '#KnexQuery.{where,orWhere,andWhere,modify}(0)<0>',
  ),
  reads('#Knex', { store: '(0)' }),
  reads(`${KNEX}.{from,into,table}`, { store: '(0)' }),
  reads(`#KnexQuery.{${KNEX_FILTERS}}`, { key: '(*)' }),
  reads(`${KNEX}.{${KNEX_CLAUSES}}`),
  writes('create', `${KNEX}.insert`, { data: '(0)' }),
  writes('create', '#Knex.batchInsert', { store: '(0)', data: '(1)' }),
  writes('save', '#KnexQuery.{upsert,merge}', { data: '(0)' }),
  writes('update', `${KNEX}.{update,increment,decrement}`, { data: '(*)' }),
  writes('delete', `${KNEX}.{del,delete,truncate}`),
);

const DRIZZLE_CLAUSES =
  'leftJoin,rightJoin,innerJoin,fullJoin,having,groupBy,orderBy,limit,offset,returning,onConflictDoNothing,$dynamic';

const drizzle = rows(
  alias(
    'DrizzleQuery',
    '#Drizzle.{select,selectDistinct,selectDistinctOn,insert,update,delete}()',
    `#DrizzleQuery.{from,where,set,values,onConflictDoUpdate,${DRIZZLE_CLAUSES}}()`,
  ),
  namesStore('[drizzle-orm].*.{pgTable,mysqlTable,sqliteTable}(0)', '#Drizzle.query.*'),
  reads('#Drizzle.query.*.{findFirst,findMany}', WHERE),
  reads('#Drizzle.$count', { store: '(0)', key: '(1)' }),
  reads('#DrizzleQuery.from', { store: '(0)' }),
  reads('#DrizzleQuery.where', FIRST),
  reads(`#DrizzleQuery.{${DRIZZLE_CLAUSES}}`),
  writes('create', '#Drizzle.insert', { store: '(0)' }),
  writes('update', '#Drizzle.update', { store: '(0)' }),
  writes('delete', '#Drizzle.delete', { store: '(0)' }),
  writes(undefined, '#DrizzleQuery.{set,values}', { data: '(0)' }),
  writes('save', '#DrizzleQuery.onConflictDoUpdate', { data: '(0).set' }),
);

const KYSELY_CLAUSES =
  'select,selectAll,distinct,innerJoin,leftJoin,whereRef,groupBy,having,orderBy,limit,offset,returning,returningAll,onConflict,$if,$call,execute,executeTakeFirst,executeTakeFirstOrThrow';

// A database, a transaction and an expression builder all start a query by these names.
const kysely = rows(
  alias(
    'KyselyQuery',
    '*.{selectFrom,insertInto,updateTable,deleteFrom}()',
    `#KyselyQuery.{where,set,values,${KYSELY_CLAUSES}}()`,
  ),
  reads('*.selectFrom', { store: '(0)' }),
  writes('create', '*.insertInto', { store: '(0)' }),
  writes('update', '*.updateTable', { store: '(0)' }),
  writes('delete', '*.deleteFrom', { store: '(0)' }),
  reads('#KyselyQuery.where', { key: '(*)' }),
  reads(`#KyselyQuery.{${KYSELY_CLAUSES}}`),
  writes(undefined, '#KyselyQuery.{set,values}', { data: '(*)' }),
);

const tags = rows(reads('#{SqlTag,PostgresJs}', { statement: '(0)' }));

/** ioredis writes a command in lower case. */
const commands = (names: string): string =>
  `#Redis.{${[...new Set(`${names},${names.toLowerCase()}`.split(','))].join()}}`;
const KEYED = { store: '(0)', key: '(0)' };

const redis = rows(
  alias(
    'Redis',
    '[ioredis]()',
    '[ioredis].{Redis,Cluster}()',
    '[redis].{createClient,createCluster,RedisClientType}()',
    '#Redis.{connect,duplicate,multi,pipeline,on}()',
  ),
  reads(
    commands(
      'get,mGet,exists,ttl,type,keys,hGet,hmGet,hGetAll,hExists,hKeys,hVals,hLen,lRange,lIndex,lLen,sMembers,sIsMember,sCard,zRange,zRangeByScore,zRank,zScore,zCard,zCount',
    ),
    KEYED,
  ),
  writes(
    'save',
    commands(
      'set,setEx,pSetEx,setNX,getSet,append,incr,incrBy,decr,decrBy,expire,pExpire,expireAt,hSet,hSetNX,hIncrBy,lPush,rPush,lSet,sAdd,zAdd,zIncrBy,publish',
    ),
    { ...KEYED, data: '(1..)' },
  ),
  writes('delete', commands('del,unlink,getDel,hDel,lPop,rPop,lRem,lTrim,sRem,sPop,zRem'), KEYED),
);

const queues = rows(
  alias(
    'JobQueue',
    '[bullmq|bull].Queue()',
    '[bull]()',
    '[@nestjs/bullmq|@nestjs/bull].InjectQueue()()',
  ),
  namesStore('[bullmq].Queue(0)', '[bull](0)', '[@nestjs/bullmq|@nestjs/bull].InjectQueue(0)'),
  writes('create', '#JobQueue.{add,addBulk}', { data: '(*)' }),
  alias('AmqpChannel', '[amqplib].connect().{createChannel,createConfirmChannel}()'),
  writes('create', '#AmqpChannel.sendToQueue', { store: '(0)', data: '(1)' }),
  writes('create', '#AmqpChannel.publish', { store: '(0)', data: '(2)' }),
);

// These give a record in another form, or fill one.
const records = rows(
  copy('*.{lean,toObject,toJSON,toArray}', 'this -> ()'),
  copy('*.exec?(!0)', 'this -> ()'),
  copy('#TypeormRepository.create', '(0) -> ()'),
  copy('#TypeormRepository.merge', '(1..) -> (0)', '(*) -> ()'),
  copy('#{MongooseDocument,SequelizeRecord}.set?(!1)', '(0) -> this'),
  copy('#SequelizeModel.build', '(0) -> ()'),
);

export const stores = rows(
  records,
  prisma,
  typeorm,
  sequelize,
  mongodb,
  knex,
  drizzle,
  kysely,
  tags,
  redis,
  queues,
);
