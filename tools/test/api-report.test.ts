import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { reportApis } from '../api-report.mjs';
import { listPackages, root } from '../workspace.mjs';

// `npm run api` runs each api-report.test.ts with --update, which writes the folder.
const FOLDER = join(root, 'docs/api');
const libraries = listPackages().filter(({ manifest }) => manifest.exports !== undefined);
const names = libraries.map(({ folder }) => `${basename(folder)}.api.md`);

let reports: Map<string, string>;
beforeAll(() => void (reports = reportApis(libraries)), 600_000);

it.each(names)('%s is current', async (name) => {
  await expect(reports.get(name), 'Run `npm run api`').toMatchFileSnapshot(join(FOLDER, name));
});

it.each(names)('%s needs no internal type and names no path', (name) => {
  expect(reports.get(name)).not.toMatch(/\/internal['"]|node_modules|import\(['"][./]/);
});

// Vitest writes snapshots last, so a report that was never checked in fails here.
it.skipIf(process.env['npm_lifecycle_event'] === 'api')('has exactly these files', () => {
  const others = ['commands.txt', 'mcp-tools.json', 'openapi.json'];
  expect(readdirSync(FOLDER).sort()).toEqual([...names, ...others].sort());
});
