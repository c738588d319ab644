import {
  access,
  alias,
  exportsOf,
  handler,
  namesStore,
  reads,
  record,
  rows,
  source,
  writes,
} from '../rows.js';

const actions = rows(
  exportsOf('SailsAction', '**/api/controllers/**', 'sails'),
  handler('rpc', '#SailsAction.fn'),
  source('procedure', '#SailsAction.fn<0>'),
  alias('SailsCall', '#SailsAction.fn<2>', '#SailsAction.fn<this>'),
  access('request', '#SailsCall'),
  alias('ExpressRequest', '#SailsCall.req'),
  alias('ExpressResponse', '#SailsCall.res'),
  record('body', '#ExpressRequest.allParams()'),
  // A helper is often handed the request, in a field of its inputs.
  record('body', '*.req.allParams()'),
);

// The globals that are named after the files of `api/models` are models too.
const waterline = rows(
  alias('WaterlineModel', 'sails.models.*'),
  namesStore('sails.models.*'),
  alias(
    'WaterlineQuery',
    '#WaterlineModel.{find,findOne,count,update,updateOne,destroy,destroyOne}()',
    '#WaterlineQuery.where()',
  ),
  reads('#WaterlineModel.{find,findOne,count}', { key: '(0)' }),
  reads('#WaterlineQuery.where', { key: '(0)' }),
  writes('create', '#WaterlineModel.{create,createEach}', { data: '(0)' }),
  writes('create', '#WaterlineModel.findOrCreate', { key: '(0)', data: '(1)' }),
  writes('update', '#WaterlineModel.{update,updateOne}', { key: '(0)', data: '(1)' }),
  writes(undefined, '#WaterlineQuery.set', { data: '(0)' }),
  writes('delete', '#WaterlineModel.{destroy,destroyOne,archiveOne}', { key: '(0)' }),
);

export const sails = rows(actions, waterline);
