import { readFileSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
const LAYERS = [
  'program',
  'models',
  'regex',
  'resolve',
  'stores',
  'evaluate',
  'map',
  'checks',
  'validation',
  'taint',
  'reach',
  'access',
  'evidence',
  'rules',
];

const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);

test('a folder imports only from those before it', () => {
  const files = readdirSync(SOURCE, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.includes('/') && path.endsWith('.ts') && !path.includes('/fixtures/'));
  expect(new Set(files.map((path) => path.split('/')[0]))).toEqual(new Set(LAYERS));
  const backwards = files.flatMap((path) =>
    [...readFileSync(join(SOURCE, path), 'utf8').matchAll(/^(?:import|\}).* from '(\..*)';/gm)]
      .map(([, specifier]) => posix.join(posix.dirname(path), specifier))
      .filter((target) => layerOf(target) > layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});
