import type { ModelRow } from '../schema.js';
import { accessChecks } from './access.js';
import { builtIns } from './built-ins.js';
import { cors } from './cors.js';
import { randomness } from './randomness.js';
import { tls } from './tls.js';
import { tokens } from './tokens.js';
import { databases } from './databases.js';
import { gorm } from './gorm.js';
import { keyStores } from './key-stores.js';
import { orms } from './orms.js';
import { files } from './files.js';
import { gin } from './gin.js';
import { templates } from './templates.js';
import { markup } from './markup.js';
import { validators } from './validators.js';
import { beego } from './beego.js';
import { chi } from './chi.js';
import { contexts } from './contexts.js';
import { echo } from './echo.js';
import { fasthttp } from './fasthttp.js';
import { fiber } from './fiber.js';
import { gorilla } from './gorilla.js';
import { httprouter } from './httprouter.js';
import { macaron } from './macaron.js';
import { webSockets } from './web-sockets.js';
import { httpClients } from './http-clients.js';
import { netHttp } from './net-http.js';
import { processes } from './processes.js';
import { collections } from './collections.js';
import { encodings } from './encodings.js';
import { inertCalls } from './inert.js';
import { plainValues } from './plain-values.js';
import { streams } from './streams.js';
import { strings } from './strings.js';
import { urls } from './urls.js';
import { jobs } from './jobs.js';
import { operations } from './operations.js';
import { tools } from './tools.js';
import { rpc } from './rpc.js';
import { routers } from './routers.js';
import { archives } from './archives.js';
import { documents } from './documents.js';
import { interpreters } from './interpreters.js';

export const GO_MODELS: readonly ModelRow[] = [
  accessChecks,
  builtIns,
  cors,
  randomness,
  tls,
  tokens,
  databases,
  gorm,
  keyStores,
  orms,
  files,
  gin,
  templates,
  markup,
  validators,
  beego,
  chi,
  contexts,
  echo,
  fasthttp,
  fiber,
  gorilla,
  httprouter,
  macaron,
  webSockets,
  httpClients,
  netHttp,
  processes,
  collections,
  encodings,
  inertCalls,
  plainValues,
  streams,
  strings,
  urls,
  routers,
  rpc,
  operations,
  tools,
  jobs,
  archives,
  documents,
  interpreters,
].flat();
