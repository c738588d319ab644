import type { ModelRow } from '../schema.js';
import { databases } from './databases.js';
import { ecmascript } from './ecmascript.js';
import { express } from './express.js';
import { node } from './node.js';
import { nodeHttp } from './node-http.js';

export const LIBRARY_MODELS: readonly ModelRow[] = [
  ecmascript,
  node,
  nodeHttp,
  express,
  databases,
].flat();
