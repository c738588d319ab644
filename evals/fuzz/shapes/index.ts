import { EMBEDDED } from './embedded.js';
import { INDEXED } from './indexed.js';
import { JAVASCRIPT } from './javascript.js';
import { PYTHON } from './python.js';
import type { Shape } from './shape.js';

export const SHAPES: readonly Shape[] = [...JAVASCRIPT, ...PYTHON, ...EMBEDDED, ...INDEXED];
