import type { ModelRow } from '../schema.js';
import { builtIns } from './built-ins.js';
import { databases } from './databases.js';
import { files } from './files.js';
import { gin } from './gin.js';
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
import { routers } from './routers.js';
import { archives } from './archives.js';
import { documents } from './documents.js';
import { interpreters } from './interpreters.js';

export const GO_MODELS: readonly ModelRow[] = [
  builtIns,
  databases,
  files,
  gin,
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
  archives,
  documents,
  interpreters,
].flat();
