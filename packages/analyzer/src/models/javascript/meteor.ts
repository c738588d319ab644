import { alias, guard, handler, rows, sink, source } from '../rows.js';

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

export const meteor = rows(methods, files);
