import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectFindings, load } from './fixture.js';
import { analyzeProject } from './project.js';
import { REWRITES, copies } from './rewrites.js';

const SEED = 7;
const root = fileURLToPath(new URL('fixtures', import.meta.url));
const groups = [
  ...readdirSync(root),
  ...['javascript', 'python', 'go'].map((language) => `../../src/models/${language}/fixtures`),
];
const fixtures = groups
  .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
  .map((name) => [name, load(join(root, name))])
  .filter(([, files]) => Object.values(files).some((text) => text.includes(' bug: ')));
// The verdict on a regular expression is slow, and the same in every project.
const memo = new Map();

function picker() {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 997 });
  let next = 0;
  return (choices) => choices[numbers[next++ % numbers.length] % choices.length];
}

test.each(fixtures)('%s has the same findings when it is rewritten', async (_, files) => {
  const pick = picker();
  const rewritten = Object.values(REWRITES).reduce((all, rewrite) => rewrite(all, pick), files);
  expectFindings(rewritten, await analyzeProject(rewritten, { memo }));
});

test.each(fixtures.filter(([name]) => /^(?:dispatch|engine|published)\//.test(name)))(
  'ten copies of %s give ten times its findings',
  async (_, files) => {
    const all = copies(files, 10);
    expectFindings(all, await analyzeProject(all, { memo }));
  },
);

test.each(Object.entries(REWRITES))('%s changes most fixtures', (_, rewrite) => {
  const isChanged = ([, files]) =>
    JSON.stringify(rewrite(files, picker())) !== JSON.stringify(files);
  expect(fixtures.filter(isChanged).length).toBeGreaterThan(10);
});

describe.each([1, 13, 25, 400])('among %i others', (count) => {
  const others = (text) => Array.from({ length: count }, (_, at) => text(at)).join('\n');
  const lines = async (text) => {
    const head = "const { exec } = require('child_process'), app = require('express')();";
    const files = { 'package.json': '{ "private": true }', 'app.js': `${head}\n${text}` };
    expectFindings(files, await analyzeProject(files));
  };
  const handler = '(a, b) => exec(`ls ${a.query.d}`) // bug: command-injection\n';

  test('a handler of a table is traced', () =>
    lines(`const table = [${others((at) => `{ path: '/${at}', run: (a, b) => b.end() },`)}
      { path: '/ls', run: ${handler} }];
      for (const row of table) app.get(row.path, row.run);`));

  test('a handler behind a wrapper is traced', () =>
    lines(`const wrap = (fn) => (req, res, next) => fn(req, res).catch(next);
      ${others((at) => `app.get('/${at}', wrap((a, b) => b.end()));`)}
      app.get('/ls', wrap(${handler}));`));

  test('a method is found by its name', () =>
    lines(`${others((at) => `class Other${at} { archive(d) { return d; } }`)}
      class Zip { archive(d) { exec('zip ' + d); } } // bug: command-injection
      exports.mount = (all) => app.get('/', (req) => all.tool.archive(req.query.d));`));

  test('a call is followed', () =>
    lines(`${others((at) => `function step${at}(d) { step${at + 1}(d); }`)}
      function step${count}(d) { exec('zip ' + d); } // bug: command-injection
      app.get('/', (req) => step0(req.query.d));`));

  test('a call with no model leaves a hypothesis', () =>
    lines(`const lib = require('some-library');
      app.get('/', (req) => { let d = req.query.d; ${others((at) => `d = lib.f${at}(d);`)
        .split('\n')
        .slice(0, 25)
        .join('')}
      exec('zip ' + d); }); // hypothesis: command-injection`));
});

test('a library is traced wherever its files are', async () => {
  const files = {
    'package.json': '{ "name": "tips", "main": "src/client/index.js" }',
    'src/client/index.js': `exports.tip = (el) => $('#tip').html(el.getAttribute('title')); // bug: xss`,
  };
  expectFindings(files, await analyzeProject(files));
});
