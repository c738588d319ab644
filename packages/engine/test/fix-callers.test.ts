import { applyFixes } from '@bug-hunter/fixer';
import { expect, it } from 'vitest';
import { fix } from '../src/index.js';
import { Project } from './project.js';

const STORE = `import { Pool } from 'pg';
export class Store {
  constructor(private readonly db: Pool) {}
  add({ name }: { name: string }) {
    return this.db.query(\`INSERT INTO t VALUES ('\${name}')\`);
  }
}`;
const DOCS = `import fs from 'fs';
export const read = (name: string) => fs.readFileSync('docs/' + name);`;
const APP = `import express from 'express';
import { Pool } from 'pg';
import { Store, read } from './lib';
export const store = new Store(new Pool());
const app = express();
app.get('/add', async (req, res) => res.json(await store.add({ name: req.query.name })));
app.get('/read', (req, res) => res.json(read(req.query.name)));`;

/** What becomes of the query in store.ts and of the path in docs.ts, beside these files. */
async function outcomesWith(files: Record<string, string>): Promise<string[]> {
  const project = new Project({
    'package.json': '{"private":true,"dependencies":{"express":"^4.21.0"}}',
    'lib/index.ts': "export * from './store';\nexport { read } from './docs';",
    'lib/store.ts': STORE,
    'lib/docs.ts': DOCS,
    'app.ts': APP,
    ...files,
  });
  const { outcomes } = (await fix(project.options)).report;
  return ['lib/store.ts', 'lib/docs.ts']
    .map((path) => outcomes.find(({ file }) => file === path))
    .map((one) => (one?.status === 'declined' ? one.detail : String(one?.status)));
}

it('guards a path in the file that builds it, when another file reads it', async () => {
  const project = new Project({
    'load.js': "exports.load = (file) => require('fs').readFileSync(file);",
    'app.js': `const { load } = require('./load');
exports.show = (req, res) => {
  res.json(load('docs/' + req.query.name));
};`,
  });
  const { report, changes, root } = await fix(project.options);
  expect(report.outcomes).toMatchObject([{ file: 'load.js', status: 'fixed' }]);
  expect(changes).toMatchObject([
    { path: 'app.js', after: expect.stringContaining("isInside('docs/', file)") },
  ]);
  expect(() => applyFixes(root, changes)).not.toThrow();
});

const [ESCAPED, UNANSWERED] = [/escapes of its own/, /would be answered/];

it.each<[string, Record<string, string>, RegExp, RegExp]>([
  [
    'harmless callers and tests',
    {
      'seed.js': "require('./app').store.add({ name: 'Ann' });",
      'test/docs.test.js': "it('reads', () => require('../lib').read('a'));",
    },
    /^fixed$/,
    /^fixed$/,
  ],
  [
    'callers that change the values, and escape nothing',
    {
      'import.js':
        "exports.copy = (row) => require('./app').store.add({ name: require('slugify')(row.name) });",
    },
    /^fixed$/,
    /^fixed$/,
  ],
  [
    'callers under other names',
    {
      'job.js': `import * as lib from './lib';
const { read: load } = lib;
setInterval(() => load('a'), 1000);
export const copy = (target, row) => target.add({ ...row, name: row.name.split("'").join("''") });`,
    },
    ESCAPED,
    UNANSWERED,
  ],
  [
    'middleware that escapes, and a function that is handed to a library',
    {
      'clean.js': `const quote = (all) => { for (const key in all) all[key] = all[key].replace(/'/g, "''"); };
exports.clean = (req, res, next) => { quote(req.query); next(); };
process.stdin.on('data', require('./lib/docs').read);`,
    },
    ESCAPED,
    /No safe/,
  ],
  [
    'a validator that escapes, and a caller that cannot be read',
    {
      'rules.js': "exports.rules = [require('express-validator').query('name').trim().escape()];",
      'Page.vue': "<script>\nimport { read } from './lib/docs';\nread('a');\n</script>",
    },
    ESCAPED,
    /No safe/,
  ],
])('weighs %s', async (_, files, query, path) => {
  expect(await outcomesWith(files)).toEqual([query, path].map((one) => expect.stringMatching(one)));
});
