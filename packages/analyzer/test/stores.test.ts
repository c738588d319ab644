import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { resolveLanguage } from '../src/analyze.js';
import { Locator } from '../src/evidence/locator.js';
import { Operations } from '../src/stores/operations.js';
import { readTables } from '../src/stores/sql.js';
import { load } from './fixture.js';
import { readProject } from './project.js';

// `store: update notes key data` marks a line's verb and store, and that it has a key and data.
const fixtures = ['javascript', 'python', 'go'].flatMap((language) => {
  const folder = fileURLToPath(new URL(`../src/models/${language}/fixtures`, import.meta.url));
  return readdirSync(folder)
    .filter((name) => /^stores\..*(?:ts|py)$|\.stores\.go$/.test(name))
    .map((name) => [name, language, join(folder, name)]);
});

test.each(fixtures)('%s', async (name, language, path) => {
  const files = load(path);
  const project = await readProject(files);
  const r = resolveLanguage(language, project);
  const locator = new Locator(r.program, project.readText);
  const found = new Operations(r).all.map(({ site, verb, store, keys, data }) =>
    [locator.locate(site).startLine, verb, store, keys.length && 'key', data.length && 'data']
      .filter(Boolean)
      .join(' '),
  );
  const marked = files[name]
    .split('\n')
    .flatMap((line, at) =>
      (/ store: (.*)/.exec(line)?.[1].split(', ') ?? []).map((mark) => `${at + 1} ${mark}`),
    );
  expect({
    missing: marked.filter((one) => !found.includes(one)),
    noisy: found.filter((one) => !marked.includes(one)),
  }).toEqual({ missing: [], noisy: [] });
});

test.each([
  [
    'SELECT * FROM public."notes" n LEFT JOIN tags t ON true FOR UPDATE OF n',
    'read notes, read tags',
  ],
  [
    'insert into notes(a) select a from drafts on conflict (a) do update set a = 1',
    'create notes, read drafts',
  ],
  [
    'WITH old AS (SELECT id FROM notes) DELETE FROM tags WHERE id IN (SELECT id FROM old)',
    'read notes, delete tags',
  ],
  ["SELECT extract(day FROM made), 'from me' FROM unnest($1) -- from you", ''],
  ['Please select a file from the list', ''],
])('the tables of %s', (text, expected) => {
  const tables = readTables(text).map(([table, verb]) => `${verb} ${table}`);
  expect(tables.join(', ')).toBe(expected);
});

test('a store that is named once, behind wrappers that call each other often, is one use', async () => {
  const calls = (name) => `${name}(table);`.repeat(12);
  const text = `
    const knex = require('knex')({});
    const a = (table) => knex(table).first();
    const b = (table) => { ${calls('a')} };
    const c = (table) => { ${calls('b')} };
    c('notes');`;
  const r = resolveLanguage('javascript', await readProject({ 'db.js': text }));
  expect(new Operations(r).all.map(({ store }) => store)).toEqual(['notes']);
});
