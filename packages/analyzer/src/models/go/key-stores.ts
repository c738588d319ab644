import { alias, derived, reads, rows, sanitizer, writes } from '../rows.js';

const mongo = rows(
  alias('MongoDatabase', '[go.mongodb.org/mongo-driver/mongo].Database()', '#Mongo.Database()'),
  alias('Mongo', '[go.mongodb.org/mongo-driver/mongo].{Client,Connect,NewClient}()'),
  alias(
    'MongoCollection',
    '[go.mongodb.org/mongo-driver/mongo].Collection()',
    '#MongoDatabase.Collection()',
  ),
  reads('#MongoDatabase.Collection', { store: '(0)', part: true }),
  reads('#MongoCollection.{Find,FindOne,CountDocuments,Aggregate}', { key: '(1)' }),
  reads('#MongoCollection.{Find,FindOne,FindOneAndUpdate}().{Decode,All}', {
    into: '(last)',
    part: true,
  }),
  writes('create', '#MongoCollection.{InsertOne,InsertMany}', { data: '(1)' }),
  writes('update', '#MongoCollection.{UpdateOne,UpdateMany,UpdateByID,FindOneAndUpdate}', {
    key: '(1)',
    data: '(2).$set',
  }),
  writes('update', '#MongoCollection.ReplaceOne', { key: '(1)', data: '(2)' }),
  writes('delete', '#MongoCollection.{DeleteOne,DeleteMany,FindOneAndDelete}', { key: '(1)' }),
);

const REDIS = '[github.com/redis/go-redis|github.com/go-redis/redis]';
const GETS = '#Redis.{Get,GetDel,GetEx,HGet,LPop,RPop}';
const BY_KEY = { store: '(1)', key: '(1)' };

const redis = rows(
  alias(
    'Redis',
    `${REDIS}.{Client,ClusterClient,UniversalClient,Cmdable,NewClient,NewClusterClient,NewUniversalClient}()`,
  ),
  reads(GETS, BY_KEY),
  sanitizer(GETS),
  derived(`${GETS}().{Result,Val,Bytes}`, 'this -> ()'),
  writes('save', '#Redis.{Set,SetNX,SetEx,SetEX,LPush,RPush}', { ...BY_KEY, data: '(2)' }),
  writes('save', '#Redis.HSet', { ...BY_KEY, data: '(last)' }),
  writes('delete', '#Redis.{Del,HDel}', BY_KEY),
);

const BOLT = '[go.etcd.io/bbolt|github.com/boltdb/bolt]';
const BUCKET = `${BOLT}.Tx().{Bucket,CreateBucketIfNotExists}`;

const bolt = rows(
  reads(BUCKET, { store: '(0)', part: true }),
  reads(`${BUCKET}().Get`, { key: '(0)' }),
  writes('save', `${BUCKET}().Put`, { key: '(0)', data: '(1)' }),
  writes('delete', `${BUCKET}().Delete`, { key: '(0)' }),
);

export const keyStores = rows(mongo, redis, bolt);
