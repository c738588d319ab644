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
    '[meteor/mongo].Mongo.Collection().{find,findOne,findOneAsync,update,updateAsync,remove,removeAsync}(0)',
  ),
  alias('ExpressRouter', '[meteor/webapp].WebApp.{handlers,connectHandlers,rawConnectHandlers}'),
);

// It names a file by a random id, unless the application keeps the sender's name.
const files = rows(
  source(
    'upload',
    '[meteor/ostrio:files].FilesCollection(0).{onAfterUpload,onBeforeUpload}<0>.name',
  ),
  alias(
    'MeteorNamedFiles',
    '[meteor/ostrio:files].FilesCollection?(0.namingFunction)?(0.sanitize)()',
  ),
  source('upload', '#MeteorNamedFiles.onAfterUpload=<0>.path'),
  source(
    'upload',
    '[meteor/ostrio:files].FilesCollection?(0.namingFunction)?(0.sanitize)(0).onAfterUpload<0>.path',
  ),
);

export const meteor = rows(methods, files);
