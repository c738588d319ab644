import {
  access,
  alias,
  guard,
  handler,
  namesStore,
  reads,
  rows,
  sink,
  source,
  writes,
} from '../rows.js';

const methods = rows(
  alias('Meteor', 'Meteor', '[meteor/meteor].Meteor'),
  alias('MeteorMethod', '#Meteor.methods(0).*', '#Meteor.publish(1)'),
  handler('rpc', '#MeteorMethod'),
  [0, 1, 2, 3, 4].map((at) => source('procedure', `#MeteorMethod<${at}>`)),
  alias('MeteorCheck', 'check', '[meteor/check].check'),
  guard('vets', '#MeteorCheck?(!1=String|Object|Any)'),
  guard('vets', '#MeteorCheck?(1=String)', 'nosql'),
  // A text is an id here, and an object a whole filter.
  sink(
    'nosql',
    '[meteor/mongo].Mongo.Collection().{find,findOne,findOneAsync,update,updateAsync,upsert,upsertAsync,remove,removeAsync}(0)',
  ),
  alias('ExpressRouter', '[meteor/webapp].WebApp.{handlers,connectHandlers,rawConnectHandlers}'),
  alias('MeteorCall', '#MeteorMethod<this>'),
  access('request', '#MeteorCall'),
  access('caller', '#Meteor.{userId,user,userAsync}'),
  alias('JsonRoutes', 'JsonRoutes', '[meteor/simple:json-routes].JsonRoutes'),
  alias('ExpressHandler', '#JsonRoutes.add(2)'),
);

const collections = rows(
  alias('MeteorCollectionClass', '[meteor/mongo].Mongo.Collection', 'Mongo.Collection'),
  alias('MeteorCollection', '#MeteorCollectionClass()', '#Meteor.users'),
  namesStore('#MeteorCollectionClass(0)', '#Meteor.users'),
  reads('#MeteorCollection.{find,findOne,findOneAsync}', { key: '(0)' }),
  writes('create', '#MeteorCollection.{insert,insertAsync}', { data: '(0)' }),
  writes('update', '#MeteorCollection.{update,updateAsync}', { key: '(0)', data: '(1)' }),
  writes('save', '#MeteorCollection.{upsert,upsertAsync}', { key: '(0)', data: '(1)' }),
  writes('delete', '#MeteorCollection.{remove,removeAsync}', { key: '(0)' }),
);

// It cuts slashes out of a file's name. The sender also names the file on disk, which `sanitize` cleans.
const files = rows(
  source(
    'upload',
    '[meteor/ostrio:files].FilesCollection(0).{onAfterUpload,onBeforeUpload}<0>.name',
    'path',
  ),
  alias('MeteorRawFiles', '[meteor/ostrio:files].FilesCollection?(0.sanitize)()'),
  source('upload', '#MeteorRawFiles.onAfterUpload=<0>.path'),
  source('upload', '[meteor/ostrio:files].FilesCollection?(0.sanitize)(0).onAfterUpload<0>.path'),
);

export const meteor = rows(methods, collections, files);
