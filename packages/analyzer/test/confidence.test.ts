import { expect, test } from 'vitest';
import { Confidence } from '../src/internal.js';
import { analyzeProject } from './project.js';

const STORE = `const { readFileSync } = require('fs');
exports.Shelf = class {
  choose(name) { this.name = name; }
  open() { return readFileSync(this.name); }
};`;
const ROUTE = `const app = require('express')();
app.get('/a', (req, res) => {
  const shelf = new Shelf();
  shelf.choose(req.query.name);
  res.json(shelf.open());
});`;
const APART = { 'shelf.js': STORE, 'app.js': `const { Shelf } = require('./shelf');\n${ROUTE}` };
const TOGETHER = { 'app.js': `${STORE.replace('exports.', 'const ')}\n${ROUTE}` };

test('a flow through a field is traced in one file, and has the measured rate of its kind', async () => {
  const { claims } = await analyzeProject(TOGETHER, { rules: {} });
  const confidenceScore = new Confidence().score('path-traversal', 'traced');
  expect(claims).toMatchObject([{ basis: 'traced', confidenceScore }]);
});

test('a kind that is mostly wrong is a hypothesis, until its rule is switched on by name', async () => {
  const { claims, hypotheses } = await analyzeProject(APART, { rules: {} });
  expect(claims).toEqual([]);
  expect(hypotheses).toMatchObject([{ question: expect.stringContaining('judged findings') }]);
  const asked = await analyzeProject(APART, { rules: { 'path-traversal': true } });
  expect(asked.claims).toMatchObject([{ basis: 'inferred' }]);
  expect(asked.claims[0].confidenceScore).toBeLessThan(50);
});
