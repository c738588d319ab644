import { alias, namesStore, reads, rows, writes } from '../rows.js';

/** Django has each of these under a second name, to be awaited. */
const withAsync = (names: string): string => names.replace(/\w+/g, '$&,a$&');
const DJANGO_CLAUSES =
  'all,none,order_by,reverse,distinct,values,values_list,annotate,alias,only,defer,select_related,prefetch_related,select_for_update,using,union';
const SHORTCUT = '[django].shortcuts.{get_object_or_404,get_list_or_404}';
const NAMED = { key: '(**)' };

const django = rows(
  alias(
    'DjangoQuery',
    '*.{objects,_default_manager}',
    '[django].db.models.{Manager,QuerySet}()',
    '*.{get_queryset,filter_queryset}()',
    `#DjangoQuery.{filter,exclude,${DJANGO_CLAUSES}}()`,
  ),
  alias(
    'DjangoRecord',
    '[django].db.models.Model()',
    '[django].shortcuts.get_object_or_404()',
    '*.get_object()',
    `#DjangoQuery.{${withAsync('get,first,last,create')}}()`,
  ),
  reads(`#DjangoQuery.{filter,exclude,get,aget}`, NAMED),
  reads(`#DjangoQuery.{filter,exclude,${withAsync('get,in_bulk')}}`, { key: '(*)' }),
  reads(
    `#DjangoQuery.{${DJANGO_CLAUSES},${withAsync('first,last,latest,earliest,count,exists,aggregate,iterator')}}`,
  ),
  reads(SHORTCUT, { store: '(0)', ...NAMED }),
  writes('create', `#DjangoQuery.{${withAsync('create,create_user')}}`, { data: '(**)' }),
  writes('create', `#DjangoQuery.{${withAsync('bulk_create')}}`, { data: '(0|objs)' }),
  writes('save', `#DjangoQuery.{${withAsync('get_or_create,update_or_create')}}`, {
    ...NAMED,
    data: '(defaults)',
  }),
  writes('update', `#DjangoQuery.{${withAsync('update')}}`, { data: '(**)' }),
  writes('update', `#DjangoQuery.{${withAsync('bulk_update')}}`, { data: '(0|objs)' }),
  writes('delete', `#{DjangoQuery,DjangoRecord}.{${withAsync('delete')}}`),
  writes('save', `#DjangoRecord.{${withAsync('save')}}`, { data: '(this)' }),
  writes('save', '[django].forms.ModelForm().save', { data: '(this)' }),
  writes('save', '[rest_framework].serializers.ModelSerializer().save', { data: '(this)' }),
);

const FILTERS = 'filter,where,having';
const ALCHEMY_CLAUSES =
  'join,outerjoin,order_by,group_by,limit,offset,options,distinct,with_entities,with_for_update,returning';
const QUERY = '#{AlchemyQuery,SqlExpression}';

const sqlAlchemy = rows(
  alias(
    'AlchemySession',
    '[sqlalchemy].orm.{Session,scoped_session}()',
    '[sqlalchemy].orm.{sessionmaker,scoped_session}()()',
    '[sqlalchemy].ext.asyncio.AsyncSession()',
    '[sqlalchemy].ext.asyncio.async_sessionmaker()()',
    '[sqlmodel].Session()',
    '[sqlmodel].ext.asyncio.session.AsyncSession()',
    '#SqlAlchemy.session',
  ),
  alias(
    'AlchemyQuery',
    '#AlchemySession.query()',
    '[sqlalchemy].orm.Query()',
    '#SqlAlchemy.Model.query',
    // A mixin does not show that its class is a model.
    '*.query.{filter,filter_by}()',
    `#AlchemyQuery.{${FILTERS},filter_by,select_from,${ALCHEMY_CLAUSES}}()`,
  ),
  reads('#SqlAlchemy.select', { store: '(0)' }),
  reads('#AlchemySession.query', { store: '(0)' }),
  reads('#AlchemySession.{get,get_one}', { store: '(0|entity)', key: '(1|ident)' }),
  reads('#SqlAlchemy.get_or_404', { store: '(0|entity)', key: '(1|ident)' }),
  reads(`${QUERY}.{${FILTERS}}`, { key: '(*)' }),
  reads('*.query.filter', { key: '(*)' }),
  reads('*.filter_by', NAMED),
  reads(`${QUERY}.select_from`, { store: '(0)' }),
  reads(`${QUERY}.{${ALCHEMY_CLAUSES}}`),
  reads('#AlchemyQuery.{get,get_or_404}', { key: '(0|ident)' }),
  reads('#AlchemyQuery.{all,first,first_or_404,one,one_or_none,scalar,count,paginate}'),
  writes('create', '#SqlAlchemy.insert', { store: '(0)' }),
  writes('update', '#SqlAlchemy.update', { store: '(0)' }),
  writes('delete', '#SqlAlchemy.delete', { store: '(0)' }),
  writes(undefined, '#SqlExpression.values', { data: '(*)' }),
  writes(undefined, '#SqlExpression.values', { data: '(**)' }),
  writes('update', '#AlchemyQuery.update', { data: '(0|values)' }),
  writes('delete', '#AlchemyQuery.delete'),
  writes('save', '#AlchemySession.{add,add_all,merge,bulk_save_objects}', {
    store: '(0)',
    data: '(0)',
  }),
  writes('delete', '#AlchemySession.delete', { store: '(0)', key: '(0)' }),
);

const FILTER = { key: '(0|filter)' };

const mongodb = rows(
  namesStore('#MongoCollection'),
  reads('#MongoCollection.{find,find_one,count_documents}', FILTER),
  reads('#MongoCollection.aggregate', { key: '(0|pipeline)' }),
  reads('#MongoCollection.distinct', { key: '(1|filter)' }),
  writes('create', '#MongoCollection.{insert_one,insert_many}', { data: '(0)' }),
  writes(
    'update',
    '#MongoCollection.{update_one,update_many,replace_one,find_one_and_update,find_one_and_replace}',
    { ...FILTER, data: '(1|update)' },
  ),
  writes('delete', '#MongoCollection.{delete_one,delete_many,find_one_and_delete}', FILTER),
);

const KEYED = { store: '(0)', key: '(0)' };

const caches = rows(
  alias(
    'Redis',
    '[redis].{Redis,StrictRedis,from_url}()',
    '[redis].{Redis,StrictRedis}.from_url()',
    '[redis].asyncio.{Redis,from_url}()',
    '[redis].asyncio.Redis.from_url()',
    '#Redis.pipeline()',
  ),
  reads(
    '#Redis.{get,mget,exists,ttl,keys,hget,hmget,hgetall,hexists,hkeys,hlen,lrange,llen,smembers,sismember,scard,zrange,zscore,zcard}',
    KEYED,
  ),
  writes(
    'save',
    '#Redis.{set,setex,setnx,getset,incr,incrby,decr,expire,hset,hincrby,lpush,rpush,sadd,zadd,publish}',
    { ...KEYED, data: '(1..)' },
  ),
  writes('delete', '#Redis.{delete,unlink,getdel,hdel,lpop,rpop,lrem,ltrim,srem,zrem}', KEYED),
  alias('DjangoCache', '[django].core.cache.cache', '[django].core.cache.caches.*'),
  reads(`#DjangoCache.{${withAsync('get,get_many,has_key')}}`, KEYED),
  writes('save', `#DjangoCache.{${withAsync('set,add,get_or_set,incr,decr,touch')}}`, {
    ...KEYED,
    data: '(1|value)',
  }),
  writes('delete', `#DjangoCache.{${withAsync('delete,delete_many')}}`, KEYED),
);

const queues = rows(
  // A decorator makes a task of a function, which keeps its name.
  writes('create', '*.delay', { data: '(*)' }),
  writes('create', '*.delay', { data: '(**)' }),
  writes('create', '*.apply_async', { data: '(0|args)' }),
  writes('create', '*.apply_async', { data: '(1|kwargs)' }),
  writes('create', '[celery].Celery().send_task', { store: '(0|name)', data: '(1|args)' }),
  writes('create', '[rq].Queue().enqueue', { store: '(0|f)', data: '(1..)' }),
);

export const stores = rows(django, sqlAlchemy, mongodb, caches, queues);
