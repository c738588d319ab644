import { expect, test } from 'vitest';
import { Confidence } from '../src/internal.js';
import { analyzeProject } from './project.js';

const STORE = `const { readFileSync } = require('fs');
exports.Shelf = class {
  choose(name) { this.name = name; }
  pick(name) { this.name = name; return this; }
  open() { return readFileSync(this.name); }
};`;
const ROUTE = `const app = require('express')();
const shelf = new Shelf();
app.get('/a', (req, res) => shelf.choose(req.query.name));
app.get('/b', (req, res) => res.json(shelf.open()));`;
const APART = { 'shelf.js': STORE, 'app.js': `const { Shelf } = require('./shelf');\n${ROUTE}` };
const TOGETHER = { 'app.js': `${STORE.replace('exports.', 'const ')}\n${ROUTE}` };

test('a flow through a field is traced in one file, and has the measured rate of its kind', async () => {
  const { claims } = await analyzeProject(TOGETHER, { rules: {} });
  const confidenceScore = new Confidence().score('path-traversal', 'traced');
  expect(claims).toMatchObject([{ basis: 'traced', confidenceScore }]);
});

test.each([
  ['a setter', 'const shelf = new Shelf(); shelf.choose(name); shelf.open();'],
  ['a field', 'const shelf = new Shelf(); shelf.name = name; shelf.open();'],
  ['a plain object', 'const job = {}; job.name = name; Shelf.read(job);'],
  ['a fluent setter', 'new Shelf().pick(name).open();'],
  [
    'a factory',
    'const make = (at) => { const s = new Shelf(); s.name = at; return s; }; make(name).open();',
  ],
  ['a shared object', 'shared.choose(name); shared.open();'],
])(
  'a flow through %s that one call fills and then reads is traced across files',
  async (_, code) => {
    const files = {
      'shelf.js': STORE.replace('open()', 'static read(job) { readFileSync(job.name); }\n  open()'),
      'app.js': `const { Shelf } = require('./shelf');
const shared = new Shelf();
require('express')().get('/a', ({ query: { name } }, res) => { ${code} });`,
    };
    const { claims } = await analyzeProject(files, { rules: {} });
    expect(claims).toMatchObject([{ basis: 'traced' }]);
  },
);

test.each([
  ['', 'traced'],
  ['if (/\\d$/.test(key))', 'inferred'],
])('a copy of each field after "%s" is %s', async (condition, basis) => {
  const files = {
    'read.js': `exports.read = (job) => require('fs').readFileSync(job.name);`,
    'app.js': `require('express')().get('/a', (req, res) => {
  const job = {};
  for (const key of Object.keys(req.query)) ${condition} job[key] = req.query[key];
  require('./read').read(job);
});`,
  };
  expect((await analyzeProject(files)).claims).toMatchObject([{ basis }]);
});

test('a flow that is only likely does not hide a traced one into the same sink', async () => {
  const direct = `app.get('/c', (req, res) => {
  const own = new Shelf();
  own.choose(req.query.other.trim().toLowerCase().trim());
  own.open();
});`;
  const files = { ...APART, 'app.js': `${APART['app.js']}\n${direct}` };
  const { claims } = await analyzeProject(files, { rules: {} });
  expect(claims).toMatchObject([
    { basis: 'traced', runtimeTrigger: expect.stringContaining('/c') },
  ]);
});

test('a kind that is mostly wrong is a hypothesis, until its rule is switched on by name', async () => {
  const { claims, hypotheses } = await analyzeProject(APART, { rules: {} });
  expect(claims).toEqual([]);
  expect(hypotheses).toMatchObject([{ question: expect.stringContaining('judged findings') }]);
  const asked = await analyzeProject(APART, { rules: { 'path-traversal': true } });
  expect(asked.claims).toMatchObject([{ basis: 'inferred' }]);
  expect(asked.claims[0].confidenceScore).toBeLessThan(50);
});

test('an unproven rule asks its question, until it is switched on by name', async () => {
  const files = {
    'app.js': `const app = require('express')();
const canDelete = (user) => user.role === 'admin';
app.delete('/notes/:id', (req, res) => {
  canDelete(req.user);
  res.json(app.locals.notes.delete(req.params.id));
});`,
  };
  const ruleId = 'ineffective-access-check';
  const { claims, hypotheses } = await analyzeProject(files, { rules: {} });
  expect(claims).toEqual([]);
  expect(hypotheses).toMatchObject([{ ruleId, question: expect.stringContaining(ruleId) }]);
  const asked = await analyzeProject(files, { rules: { [ruleId]: true } });
  expect(asked.claims).toMatchObject([{ ruleId }]);
});
