import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { states } from './git-project.js';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';

const latin1 = (text: string) => Buffer.from(text, 'latin1');

const SCRIPT = `const { exec } = require('child_process');
const plain = { 'é': 'e', 'è': 'e' };
function exécute(text) { exec('echo déjà ' + text); }
require('express')().get('/café', (req, res) => {
  if (req.query.a === 'é' || req.query.a === 'è') res.end();
  exécute(req.query['clé']);
});
`;
const PYTHON = `# coding: latin-1
import os
from flask import Flask, request
app = Flask(__name__)
PLAIN = {'é': 'e', 'è': 'e'}
@app.route('/')
def résumé():
    année = request.args['année']
    if année == 'é': return 'a'
    elif année == 'è': return 'b'
    os.system('echo été ' + année)
`;
const MIXED = Buffer.concat([
  latin1('// ©\n'),
  Buffer.from(BUG.replace('exec(req', "const a = '日本'; exec('ü ' + req")),
]);

it('finds in Latin-1 what it finds in UTF-8, in names and strings too', async () => {
  const plain = await new Project({ 'a.js': SCRIPT, 'b.py': PYTHON }).scan();
  const saved = await new Project({ 'a.js': latin1(SCRIPT), 'b.py': latin1(PYTHON) }).scan();
  expect(places(plain)).toEqual(['a.js:3', 'b.py:11']);
  expect([places(saved), outcomes(saved)]).toEqual([places(plain), outcomes(plain)]);
});

it('keeps what release 0.1.0 baselined in files that are not UTF-8', async () => {
  const baseline = readFileSync(new URL('./fixtures/latin1-baseline.v1.json', import.meta.url));
  const project = new Project({
    'a.js': latin1(SCRIPT),
    'b.py': latin1(PYTHON),
    'c.js': MIXED,
    'bug-hunter.baseline.json': baseline,
  });
  expect(states(await project.scan())).toEqual(
    ['a.js:3', 'b.py:11', 'c.js:6'].map((place) => `unchanged ${place}`),
  );
  project.write('a.js', latin1(SCRIPT.replace('echo', 'rm')));
  expect(states(await project.scan())).toContain('new a.js:3');
});

it('does not take UTF-16 without a BOM for a binary file', async () => {
  const wide = Buffer.from(`// ${'Привет, 世界. '.repeat(40)}\n${BUG}`, 'utf16le');
  const project = new Project({
    'a.js': CLEAN,
    'big.js': Buffer.from(wide).swap16(),
    'little.js': wide,
    '._a.js': Buffer.alloc(64),
  });
  expect(outcomes(await project.scan())).toEqual({
    '._a.js': 'skipped binary',
    'a.js': 'scanned',
    'big.js': 'not-analysed not-text',
    'little.js': 'not-analysed not-text',
  });
});
