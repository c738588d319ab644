import { it } from 'vitest';
import { express, route } from './applications.js';
import { expectFixes, type Repaired } from './harness.js';

const WHOLE = "const yaml = require('js-yaml');";

const reads = (call: string, head = WHOLE): Repaired => ({
  source: route(`(req, res) => res.json(${call})`, head),
  ordinary: [
    'a: [1, ~, żółw]',
    'at: 2001-02-03',
    'a: &a {b: 1}\nc: {<<: *a}',
    '!!set {a}',
    'a: [',
  ].map((text) => ({ text })),
  triggers: [{ text: `toJSON: !!js/function 'function () { return "ran" + 1 }'` }],
  shows: 'ran1',
  status: 500,
});

it('a patched application works on js-yaml 3', () =>
  expectFixes(express(4, { 'js-yaml': ['^3.13.0', 'js-yaml3'] }), {
    load: reads('yaml.load(req.query.text)'),
    'loadAll with options': reads('yaml.loadAll(req.query.text, { json: true })'),
    'a named import': reads('load(req.query.text)', "const { load } = require('js-yaml');"),
    'the full schema': reads('yaml.safeLoad(req.query.text, { schema: yaml.DEFAULT_FULL_SCHEMA })'),
  }));
