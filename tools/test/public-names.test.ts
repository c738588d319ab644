import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findEntries, listPackages } from '../workspace.mjs';

const libraries = listPackages().filter(({ manifest }) => manifest.exports !== undefined);

it.each(libraries)('$folder exports only values that its README shows', async ({ directory }) => {
  const readme = readFileSync(join(directory, 'README.md'), 'utf8');
  const code = readme.match(/```.*?```|`[^`\n]+`/gs)?.join(' ');
  const shown = new Set(code?.match(/\w+/g));
  const exported = Object.keys(await import(`${findEntries(directory)['index']}`));
  expect(exported.length).toBeGreaterThan(0);
  const hidden = exported.filter((name) => !shown.has(name));
  expect(hidden, 'Show them in the README, or move them to internal.ts').toEqual([]);
});
