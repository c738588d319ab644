import { posix } from 'node:path';
import type { RuleContext } from '../../rule-context.js';
import { givenAs } from './sinks.js';

/** From this minor version of a module on, `rand.Seed` does nothing. */
const IGNORES_SEED = 24;

/** Whether the program seeds the shared generator, which is as good as a secure one until then. */
export function seedsGenerator({ r, files, locator }: RuleContext): boolean {
  const obeysSeed = (path: string): boolean => {
    const folder = posix.dirname(path);
    const manifest = files.read(posix.join(folder, 'go.mod'));
    if (manifest === '') return folder !== '.' && folder !== '/' && obeysSeed(folder);
    return Number(/^go 1\.(\d+)/m.exec(manifest)?.[1] ?? 0) < IGNORES_SEED;
  };
  const paths = new Set(givenAs(r, 'seed').map(({ node }) => locator.file(node)));
  return [...paths].some(obeysSeed);
}
