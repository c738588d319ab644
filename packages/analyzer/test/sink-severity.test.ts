import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

const inExpress = (code: string): Record<string, string> => ({
  'app.js': `const fs = require('fs');
const { join } = require('path');
require('express')().get('/', async (req, res) => { const input = req.query.input; ${code} });`,
});

const inFlask = (code: string): Record<string, string> => ({
  'app.py': `import os, requests
from flask import Flask, request
app = Flask(__name__)
@app.route('/')
def index():
    given = request.args['input']
    ${code}`,
});

test.each([
  ['High', "fs.readFileSync(join('docs', `${input}.md`))"],
  ['High', "fs.readFileSync(join('docs', `page_${input}`))"],
  ['High', "fs.readFileSync(join('docs', input, req.query.name))"],
  ['Medium', "fs.readFileSync(join('docs', input, 'index.json'))"],
  ['Medium', 'fs.readFileSync(`docs/${input}/index.json`)'],
  ['Medium', 'fs.readFileSync(`docs/page_${input}`)'],
  [
    'High',
    "const read = (file) => fs.readFileSync(file); read(`${input}/index.json`); read(join('docs', req.body.name.trim()))",
  ],
  ['Medium', "fs.mkdirSync(join('docs', input))"],
  ['Medium', "fs.readdirSync(join('docs', input))"],
  ['High', 'return fetch(input)'],
  ['High', 'const reply = await fetch(input); if (reply.ok) res.json(await reply.json())'],
  ['High', 'const { body } = await fetch(input); body.pipeTo(res)'],
  ['High', "require('http').get(input, (reply) => reply.pipe(res))"],
  ['Medium', "await fetch(input, { method: 'POST' })"],
  ['Medium', 'const reply = await fetch(input); res.json({ up: reply.ok })'],
])('%s in JavaScript: %s', async (severity, code) => {
  const { claims } = await analyzeProject(inExpress(code));
  expect(claims).toMatchObject([{ severity }]);
});

test.each([
  ['High', "open(os.path.join('docs', given))"],
  ['Medium', "open(os.path.join('docs', given, 'index.json'))"],
  ['Medium', "open(os.path.join('docs', f'page_{given}.md'))"],
  ['High', "open(os.path.abspath(os.path.join('docs', f'page_{given}.md')))"],
  ['High', 'return requests.get(given).json()'],
  ['Medium', 'requests.post(given).raise_for_status()'],
])('%s in Python: %s', async (severity, code) => {
  const { claims } = await analyzeProject(inFlask(code));
  expect(claims).toMatchObject([{ severity }]);
});
