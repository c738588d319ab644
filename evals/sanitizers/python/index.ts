import type { Language } from '../probe.js';
import { CONVERSIONS } from './conversions.js';
import { ESCAPERS } from './escapers.js';
import { FIELD_CLAIMS } from './fields.js';
import { RESULTS } from './results.js';
import { ROUTE_CLAIMS, SOURCES } from './sources.js';

export const python: Language = {
  name: 'python',
  probes: [...CONVERSIONS, ...ESCAPERS, ...RESULTS, ...SOURCES],
  claims: [...FIELD_CLAIMS, ...ROUTE_CLAIMS],
  manifest: 'requirements.txt',
  install: [
    ['python3', '-m', 'venv', 'venv'],
    ['venv/bin/pip', 'install', '--quiet', '--only-binary', ':all:', '-r', 'requirements.txt'],
  ],
  command: ['venv/bin/python', '-W', 'ignore', 'child.py'],
};
