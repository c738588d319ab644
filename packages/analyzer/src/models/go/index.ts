import type { ModelRow } from '../schema.js';
import { builtIns } from './built-ins.js';
import { databases } from './databases.js';
import { files } from './files.js';
import { gin } from './gin.js';
import { httpClients } from './http-clients.js';
import { netHttp } from './net-http.js';
import { processes } from './processes.js';

export const GO_MODELS: readonly ModelRow[] = [
  builtIns,
  databases,
  files,
  gin,
  httpClients,
  netHttp,
  processes,
].flat();
