import type { ModelRow } from '../schema.js';
import { accessRows } from './access.js';
import { archives } from './archives.js';
import { cheerio } from './cheerio.js';
import { dom } from './dom.js';
import { components } from './components.js';
import { rxjs } from './rxjs.js';
import { security } from './security.js';
import { settings } from './settings.js';
import { jquery } from './jquery.js';
import { react } from './react.js';
import { controlFlow } from './control-flow.js';
import { dataFormats } from './data-formats.js';
import { databases } from './databases.js';
import { ecmascript } from './ecmascript.js';
import { express } from './express.js';
import { fastify } from './fastify.js';
import { fetchApi } from './fetch-api.js';
import { files } from './files.js';
import { hapi } from './hapi.js';
import { hono } from './hono.js';
import { httpClients } from './http-clients.js';
import { inertRows } from './inert.js';
import { koa } from './koa.js';
import { lodash } from './lodash.js';
import { markup } from './markup.js';
import { meteor } from './meteor.js';
import { nestjs } from './nestjs.js';
import { nextjs } from './nextjs.js';
import { node } from './node.js';
import { nodeHttp } from './node-http.js';
import { passing } from './passing.js';
import { pageData } from './page-data.js';
import { polka } from './polka.js';
import { processes } from './processes.js';
import { restify } from './restify.js';
import { elysia } from './elysia.js';
import { fileRouters } from './file-routers.js';
import { graphql } from './graphql.js';
import { mongodb } from './mongodb.js';
import { queryBuilders } from './query-builders.js';
import { queues } from './queues.js';
import { rpc } from './rpc.js';
import { runtimes } from './runtimes.js';
import { sails } from './sails.js';
import { serverless } from './serverless.js';
import { sockets } from './sockets.js';
import { stores } from './stores.js';
import { superforms } from './superforms.js';
import { templates } from './templates.js';
import { uploads } from './uploads.js';
import { validator } from './validator.js';
import { webSockets } from './web-sockets.js';
import { xml } from './xml.js';

export const JAVASCRIPT_MODELS: readonly ModelRow[] = [
  ecmascript,
  node,
  nodeHttp,
  express,
  fastify,
  fetchApi,
  hapi,
  hono,
  koa,
  meteor,
  nestjs,
  nextjs,
  polka,
  restify,
  elysia,
  fileRouters,
  graphql,
  mongodb,
  queryBuilders,
  queues,
  rpc,
  runtimes,
  sails,
  serverless,
  uploads,
  webSockets,
  sockets,
  dom,
  components,
  pageData,
  security,
  settings,
  jquery,
  react,
  accessRows,
  archives,
  databases,
  controlFlow,
  dataFormats,
  files,
  httpClients,
  inertRows,
  lodash,
  markup,
  passing,
  rxjs,
  cheerio,
  processes,
  stores,
  superforms,
  templates,
  validator,
  xml,
].flat();
