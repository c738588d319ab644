import type { Language } from '../probe.js';
import { FIELD_CLAIMS } from './fields.js';
import { PROBES } from './probes.js';

export const javascript: Language = {
  name: 'javascript',
  probes: PROBES,
  claims: FIELD_CLAIMS,
  manifest: 'package.json',
  install: [
    [
      'npm',
      'install',
      '--ignore-scripts',
      '--no-package-lock',
      '--legacy-peer-deps',
      '--no-audit',
      '--no-fund',
    ],
  ],
  command: [process.execPath, '--no-warnings', 'child.mjs'],
};
