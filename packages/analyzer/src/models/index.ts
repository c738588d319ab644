import { GO_MODELS } from './go/index.js';
import { JAVASCRIPT_MODELS } from './javascript/index.js';
import { PYTHON_MODELS } from './python/index.js';
import type { ModelRow } from './schema.js';

/** The built-in rows of each language. */
export const LIBRARY_MODELS: Readonly<Record<string, readonly ModelRow[]>> = {
  javascript: JAVASCRIPT_MODELS,
  python: PYTHON_MODELS,
  go: GO_MODELS,
};
