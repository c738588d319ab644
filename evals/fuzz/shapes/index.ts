import { EMBEDDED } from './embedded.js';
import { GO } from './go.js';
import { INDEXED } from './indexed.js';
import { JAVASCRIPT } from './javascript.js';
import { PYTHON } from './python.js';
import type { Shape } from './shape.js';

export const SHAPES: readonly Shape[] = [...JAVASCRIPT, ...PYTHON, ...GO, ...EMBEDDED, ...INDEXED];
