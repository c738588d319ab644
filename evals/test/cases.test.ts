import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readManifest } from '../harness/manifest.js';

const folder = fileURLToPath(new URL('../cases', import.meta.url));

test('each published manifest is read as its kind, with all its cases', () => {
  const read = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => {
      const { kind, cases } = readManifest(join(folder, name));
      return [name, `${cases.length} ${kind}`];
    });
  expect(Object.fromEntries(read)).toEqual({
    'apps-check.json': '42 patched',
    'apps-dev.json': '87 patched',
    'cves.json': '104 fixes',
    'plants.json': '11 planted',
    'python.json': '7 labelled',
    'recent.json': '16 fixes',
    'removals.json': '40 removals',
    'routes.json': '11 routed',
  });
});
