import { parseSource } from '@bug-hunter/code-index';
import { expect, test } from 'vitest';
import { analyze } from '../src/index.js';
import { expectFindings } from './fixture.js';
import { analyzeProject } from './project.js';

test('a token whose source is not found in time is a gap', async () => {
  const text = `require('jsonwebtoken').decode([${'other,'.repeat(21_000)}][which]);`;
  const { gaps } = await analyzeProject({ 'auth.js': text });
  expect(gaps).toMatchObject([
    { file: 'auth.js', detail: expect.stringContaining('unverified-jwt: no source was found') },
  ]);
});

test('a file in which many searches run out gets short ones, which still find a near source', async () => {
  const text = [
    `const tangle = [${'other,'.repeat(21_000)}];`,
    ...Array.from({ length: 40 }, () => 'eval(tangle[which]);'),
    'exports.run = (req, res) => eval(req.query.code);',
  ].join('\n');
  const { gaps, claims } = await analyzeProject({ 'app.js': text });
  expect(gaps.map(({ detail }) => /\d+/.exec(detail)?.[0])).toEqual([
    ...Array(3).fill('20000'),
    ...Array(37).fill('1000'),
  ]);
  expect(claims.map(({ lines }) => lines)).toEqual(['42']);
});

test('the search for a manifest ends at the root of an absolute path', async () => {
  const path = '/srv/app.js';
  const text = "exports.read = (req, res) => require('js-yaml').load(req.body.text);";
  const { ir } = await parseSource({ path, text });
  const asked = [];
  const read = (file) => {
    // A throw here is taken for a broken manifest, so a runaway search is ended by an answer.
    return asked.push(file) > 5 ? '{"dependencies":{"js-yaml":"4.0.0"}}' : '';
  };
  await analyze({
    modules: [{ path, ir, imports: {} }],
    readText: () => text,
    files: { paths: [path], read },
  });
  expect(asked).toEqual(['/srv/package.json', '/package.json']);
});

test('input that goes into one of too many functions is a gap', async () => {
  const tables = Array.from({ length: 40 }, (_, table) => {
    const rows = Array.from({ length: 30 }, () => '(text) => text').join();
    return `for (const fn of [${rows}]) register(fn, ${table});`;
  });
  const text = `const all = [];
function register(fn) { all.push(fn); }
${tables.join('\n')}
require('express')().get('/', (req) => { for (const fn of all) fn(req.query.text); });`;
  const analysis = await analyzeProject({ 'app.js': text });
  expect(JSON.stringify(analysis)).toContain('one of more functions than are followed');
  expect(analysis.entryPoints).not.toMatchObject([{ input: 'followed' }]);
});

test('a write to one of too many objects is in doubt for each of them', async () => {
  const tables = Array.from(
    { length: 40 },
    () => `for (const row of [${'{},'.repeat(30)}]) keep(row);`,
  );
  const files = {
    'app.js': `const { exec } = require('child_process'), app = require('express')();
const all = [], job = {}, task = {};
function keep(row) { all.push(row); }
keep(job);
keep(task);
${tables.join('\n')}
app.post('/', (req) => { all[req.query.at].name = req.body.name; rename(task, req.body.name); });
function rename(row, name) { row.name = name; }
function runJob() { exec('run ' + job.name); } // hypothesis: command-injection
function runTask() { exec('run ' + task.name); } // bug: command-injection`,
  };
  expectFindings(files, await analyzeProject(files));
});
