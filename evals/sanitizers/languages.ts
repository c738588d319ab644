import { javascript } from './javascript/index.js';
import type { Language } from './probe.js';

export const LANGUAGES: readonly Language[] = [javascript];
