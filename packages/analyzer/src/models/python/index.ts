import type { ModelRow } from '../schema.js';
import { accessRows } from './access.js';
import { aiohttp } from './aiohttp.js';
import { archives } from './archives.js';
import { browsers } from './browsers.js';
import { builtIns } from './built-ins.js';
import { loaders } from './loaders.js';
import { concurrency } from './concurrency.js';
import { dataFormats } from './data-formats.js';
import { databases } from './databases.js';
import { django } from './django.js';
import { fastapi } from './fastapi.js';
import { files } from './files.js';
import { flask } from './flask.js';
import { handlers } from './handlers.js';
import { httpClients } from './http-clients.js';
import { inertRows } from './inert.js';
import { markup } from './markup.js';
import { pages } from './pages.js';
import { passing } from './passing.js';
import { processes } from './processes.js';
import { settings } from './settings.js';
import { regexes } from './regexes.js';
import { smallServers } from './small-servers.js';
import { soup } from './soup.js';
import { stores } from './stores.js';
import { templates } from './templates.js';
import { xml } from './xml.js';

export const PYTHON_MODELS: readonly ModelRow[] = [
  accessRows,
  aiohttp,
  archives,
  browsers,
  builtIns,
  concurrency,
  dataFormats,
  databases,
  django,
  fastapi,
  files,
  flask,
  handlers,
  httpClients,
  inertRows,
  loaders,
  markup,
  pages,
  passing,
  soup,
  processes,
  settings,
  regexes,
  smallServers,
  stores,
  templates,
  xml,
].flat();
