import type { ModelRow } from '../schema.js';
import { accessChecks } from './access.js';
import { archives } from './archives.js';
import { beego } from './beego.js';
import { builtIns } from './built-ins.js';
import { chi } from './chi.js';
import { collections } from './collections.js';
import { contexts } from './contexts.js';
import { cors } from './cors.js';
import { databases } from './databases.js';
import { documents } from './documents.js';
import { echo } from './echo.js';
import { encodings } from './encodings.js';
import { fasthttp } from './fasthttp.js';
import { fiber } from './fiber.js';
import { files } from './files.js';
import { gin } from './gin.js';
import { gorilla } from './gorilla.js';
import { gorm } from './gorm.js';
import { httpClients } from './http-clients.js';
import { httprouter } from './httprouter.js';
import { inertCalls } from './inert.js';
import { interpreters } from './interpreters.js';
import { jobs } from './jobs.js';
import { keyStores } from './key-stores.js';
import { macaron } from './macaron.js';
import { markup } from './markup.js';
import { netHttp } from './net-http.js';
import { operations } from './operations.js';
import { orms } from './orms.js';
import { plainValues } from './plain-values.js';
import { processes } from './processes.js';
import { randomness } from './randomness.js';
import { routers } from './routers.js';
import { rpc } from './rpc.js';
import { streams } from './streams.js';
import { strings } from './strings.js';
import { templates } from './templates.js';
import { tls } from './tls.js';
import { tokens } from './tokens.js';
import { tools } from './tools.js';
import { urls } from './urls.js';
import { validators } from './validators.js';
import { webSockets } from './web-sockets.js';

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
