import { alias, formField, mark, record, rows, signature, sink, source } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,head,options,all';
const HOOKS = 'onRequest,preParsing,preValidation,preHandler,preSerialization,onSend,onResponse';

export const fastify = rows(
  mark('exchange', '#{FastifyRequest,FastifyReply}'),
  alias(
    'Fastify',
    '[fastify]()',
    '[fastify].{fastify,FastifyInstance}()',
    `#Fastify.{${METHODS},route,register,addHook,decorate,withTypeProvider}()`,
    '#Fastify.register(0)<0>',
    '[fastify-plugin](0)<0>',
    '[fastify-plugin].fastifyPlugin(0)<0>',
  ),
  signature(['fastify', 'Fastify']),
  alias('FastifyRoute', '#Fastify.route(0)', `#Fastify.{${METHODS}}(1)`),
  alias(
    'FastifyHandler',
    `#Fastify.{${METHODS}}?(!1.websocket)(last)`,
    '#FastifyRoute.handler',
    '#Fastify.setNotFoundHandler(last)',
  ),
  alias(
    'FastifyHook',
    '#FastifyHandler',
    `#FastifyRoute.{${HOOKS}}`,
    `#FastifyRoute.{${HOOKS}}.*`,
    `#Fastify.addHook?(0=${HOOKS.replaceAll(',', '|')})(1)`,
  ),
  alias('FastifySocketHandler', '#Fastify.get?(1.websocket)(last)'),
  alias('WsSocket', '#FastifySocketHandler<0>', '#FastifySocketHandler<0>.socket'),
  alias(
    'FastifyRequest',
    '#FastifyHook<0>',
    '#FastifySocketHandler<1>',
    '#Fastify.setErrorHandler(0)<1>',
    '[fastify].FastifyRequest()',
    '#FastifyReply.request',
  ),
  alias(
    'FastifyReply',
    '#FastifyHook<1>',
    '#Fastify.setErrorHandler(0)<2>',
    '[fastify].FastifyReply()',
    '#FastifyReply.{code,status,header,headers,type,setCookie,clearCookie}()',
  ),
  signature(['req|request', 'FastifyRequest'], ['reply', 'FastifyReply']),
  alias('NodeRequest', '#FastifyRequest.raw'),
  alias('NodeResponse', '#FastifyReply.raw'),

  mark('shared', '#FastifyRequest'),
  record('query', '#FastifyRequest.query'),
  record('params', '#FastifyRequest.params'),
  record('body', '#FastifyRequest.body'),
  record('header', '#FastifyRequest.headers'),
  record('cookie', '#FastifyRequest.cookies'),
  source('header', '#FastifyRequest.{host,hostname}'),
  source('url', '#FastifyRequest.{url,originalUrl}'),
  alias(
    'FastifyPart',
    '#FastifyRequest.file()',
    '#FastifyRequest.{files,parts,saveRequestFiles}().*',
  ),
  source('upload', '#FastifyPart.filename', 'path'),
  source('file', '#FastifyPart.fieldname'),
  source('file', '#FastifyPart.mimetype'),
  record('file', '#FastifyPart.toBuffer()'),
  formField('#FastifyPart.{fields,value}'),

  // A string goes out as plain text unless the reply is given a type.
  sink('html', '#FastifyReply.send(0)', 'typed-response'),
  sink('html', '#FastifyHandler()', 'typed-response'),
  mark('content-type', '#FastifyReply.type(0)'),
  mark('content-type', '#FastifyReply.header?(0=content-type)(1)'),
  mark('content-type', '#FastifyReply.headers(0).{Content-Type,content-type}'),
  sink('redirect', '#FastifyReply.redirect(*)'),
  sink('redirect', '#FastifyReply.header?(0=location)(1)'),
  // The file's name is confined to the root, which is the second argument.
  sink('path', '#FastifyReply.sendFile(1)'),
  sink('path', '#FastifyReply.{sendFile,download}(1..).root'),
  sink('path', '#FastifyReply.{view,viewAsync}(0)'),
);
