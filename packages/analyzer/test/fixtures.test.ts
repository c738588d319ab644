import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, test } from 'vitest';
import { expectMarks, load } from './fixture.js';
import { analyzeProject } from './project.js';

const root = fileURLToPath(new URL('fixtures', import.meta.url));

describe.each(readdirSync(root))('%s', (group) => {
  test.each(readdirSync(join(root, group)))('%s', async (name) => {
    const files = load(join(root, group, name));
    expectMarks(files, await analyzeProject(files));
  });
});
