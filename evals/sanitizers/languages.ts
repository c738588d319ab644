import { javascript } from './javascript/index.js';
import type { Language } from './probe.js';
import { python } from './python/index.js';

export const LANGUAGES: readonly Language[] = [javascript, python];
