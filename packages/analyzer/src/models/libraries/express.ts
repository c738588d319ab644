import { alias, mark, record, rows, sink, source } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,del,head,options,all,use';

export const express = rows(
  alias(
    'ExpressRouter',
    '[express|connect|express-promise-router]()',
    '[express].{Router,Express,Application}()',
    `#ExpressRouter.{${METHODS},route}()`,
  ),
  alias('ExpressHandler', `#ExpressRouter.{${METHODS}}(*)`),
  mark('handler', '#ExpressHandler'),
  alias('ExpressRequest', '#ExpressHandler<0>', '[express].Request()', '#ExpressResponse.req'),
  alias(
    'ExpressResponse',
    '#ExpressHandler<1>',
    '[express].Response()',
    '#ExpressResponse.{status,set,header,type,contentType,cookie,append}()',
  ),
  alias('NodeRequest', '#ExpressRequest'),
  alias('NodeResponse', '#ExpressResponse'),

  record('query', '#ExpressRequest.query'),
  record('params', '#ExpressRequest.params'),
  record('body', '#ExpressRequest.body'),
  record('cookie', '#ExpressRequest.cookies'),
  source('query', '#ExpressRequest.param()'),
  source('header', '#ExpressRequest.{get,header}()'),
  source('url', '#ExpressRequest.{originalUrl,path}'),
  source('upload', '#ExpressRequest.file.originalname'),
  source('upload', '#ExpressRequest.files.*.{originalname,name}'),

  sink('html', '#ExpressResponse.send(last)', 'response'),
  mark('content-type', '#ExpressResponse.{type,contentType}(0)'),
  mark('content-type', '#ExpressResponse.{set,header}?(0=content-type)(1)'),
  mark('content-type', '#ExpressResponse.{set,header}(0).{Content-Type,content-type}'),
  sink('redirect', '#ExpressResponse.{redirect,location}(last)'),
  sink('path', '#ExpressResponse.{sendFile,sendfile,download}?(!*.root)(0)'),
);
