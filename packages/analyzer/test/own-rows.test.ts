import { describe, expect, test } from 'vitest';
import { checkRows } from '../src/check-rows.js';
import { modelSchema } from '../src/index.js';
import { analyzeProject, readProject } from './project.js';

const parsed = (rows, language?) => rows.map((row) => modelSchema.parse({ language, ...row }));
const places = (results) => results.map(({ file, lines, ruleId }) => `${file}:${lines} ${ruleId}`);
const found = async (files, rows, language?) =>
  places((await analyzeProject(files, { models: parsed(rows, language) })).claims);

const server = (imports, body) => `const express = require('express');
const { exec } = require('child_process');
${imports}
express().get('/a', (req, res) => {
  ${body}
});`;

describe('a sink in the repository', () => {
  test.each([
    ['exports.run = (text) => bridge(text);', 'db.run', '.run'],
    ['function run(text) { bridge(text); }\nmodule.exports = { run };', 'db.run', '.run'],
    ['module.exports = (text) => bridge(text);', 'db', ''],
    ['export default function (text) { bridge(text); }', 'db.default', ''],
    ["export const run = require('util').promisify(bridge);", 'db.run', '.run'],
    ["export { run } from './inner';", 'db.run', '.run'],
    ["export * from './inner';", 'db.run', '.run'],
    ["require('./mixin')(module.exports);", 'db.run', '.run'],
    ['export class Db { run(text) { bridge(text); } }', 'new db.Db().run', '.Db.run'],
    ['export class Db { run(text) { bridge(text); } }', 'new db.Db().run', '.Db().run'],
    [
      'export class Db { run(text) { bridge(text); } }',
      'require(process.env.STORE).db.run',
      '.Db.run',
    ],
    [
      'class A { run(t) {} }\nclass B extends A {}\nexport const b = new B();',
      'db.b.run',
      '.b.run',
    ],
    ['export const open = () => ({ run(text) {} });', 'db.open().run', '.open().run'],
  ])('%s', async (module, callee, steps) => {
    const files = {
      'app.js': server("const db = require('./src/db');", `${callee}(req.query.q);`),
      'src/db/index.js': module,
      ...(module.includes('inner') && { 'src/db/inner.js': 'export function run(text) {}' }),
      ...(module.includes('mixin') && {
        'src/db/mixin.js': 'module.exports = (db) => { db.run = (text) => {}; };',
      }),
    };
    const row = { type: 'sink', kind: 'command', route: `[./src/db]${steps}(0)` };
    expect(await found(files, [])).toEqual([]);
    expect(await found(files, [row])).toEqual(['app.js:5 command-injection']);
  });

  test('it is not its neighbour behind the same wrapper', async () => {
    const files = {
      'app.js': server("const db = require('./db');", 'db.run(req.query.q);\ndb.log(req.query.q);'),
      'db.js': `const timed = (fn) => (text) => fn(text);
        exports.run = timed((text) => bridge(text));
        exports.log = timed((text) => bridge(text));`,
    };
    const row = { type: 'sink', kind: 'command', route: '[./db.js].run(0)' };
    expect(await found(files, [row])).toEqual(['app.js:5 command-injection']);
  });

  test('it stands for the sink in its body, and need not be exported', async () => {
    const files = {
      'app/[id].js': server('const run = (text) => exec(text);', 'run(req.query.q);'),
    };
    const row = { type: 'sink', kind: 'command', route: '[./app/[id]].run(0)' };
    expect(await found(files, [])).toEqual(['app/[id].js:3 command-injection']);
    expect(await found(files, [row])).toEqual(['app/[id].js:5 command-injection']);
  });
});

describe('a row outranks the body', () => {
  const files = (body) => ({
    'app.js': server("const own = require('./own');", body),
    'own.js': `exports.shape = (text) => text;
      exports.recall = (text) => 'ls';
      exports.fits = (text) => text.length > 0;
      exports.next = () => 'ls';
      exports.shell = connect();`,
  });
  const BUG = ['app.js:5 command-injection'];
  const shell = { type: 'sink', kind: 'command', route: '#Shell.run(0)' };

  test.each([
    [[{ type: 'sanitizer', route: '[./own].shape' }], 'exec(own.shape(req.query.q));', []],
    [
      [{ type: 'guard', route: '[./own].fits' }],
      'const { q } = req.query; if (own.fits(q)) exec(q);',
      [],
    ],
    [
      [{ type: 'flow', route: '[./own].recall', flow: '(0) -> ()' }],
      'exec(own.recall(req.query.q));',
      BUG,
    ],
    [[{ type: 'source', route: '[./own].next()' }], 'exec(own.next());', BUG],
    [
      [{ type: 'alias', route: '[./own].shell', name: 'Shell' }, shell],
      'own.shell.run(req.query.q);',
      BUG,
    ],
  ])('%j', async (rows, body, expected) => {
    expect(await found(files(body), rows)).toEqual(expected);
    expect(await found(files(body), [])).toEqual(expected === BUG ? [] : BUG);
  });

  test('a sanitizer for one kind leaves the others open', async () => {
    const row = { type: 'sanitizer', route: '[./own].shape', kinds: ['html'] };
    expect(await found(files('exec(own.shape(req.query.q));'), [row])).toEqual(BUG);
  });
});

test('a function becomes an entry point with input', async () => {
  const files = {
    'jobs.js': "exports.resize = (job) => require('child_process').exec(job.command);",
  };
  const models = parsed([
    { type: 'mark', mark: 'handler', kind: 'job', route: '[./jobs].resize' },
    { type: 'source', route: '[./jobs].resize<0>', record: true },
  ]);
  const { claims, entryPoints } = await analyzeProject(files, { models });
  expect(places(claims)).toEqual(['jobs.js:1 command-injection']);
  expect(entryPoints).toMatchObject([{ kind: 'job', path: 'resize' }]);
});

describe('in Python', () => {
  const files = {
    'shop/__init__.py': '',
    'shop/db.py':
      'def run(text):\n    pass\n\nclass Pool:\n    def send(self, text):\n        pass\n',
    'shop/app.py': `from flask import Flask, request
from shop.db import Pool, run
app = Flask(__name__)

@app.get('/a')
def a():
    run(request.args['q'])
    Pool().send(text=request.args['q'])
    return 'ok'
`,
  };

  test.each([
    ['[./shop/db].run(0)', 7],
    ['[./shop/db.py].Pool.send(0|text)', 8],
  ])('%s', async (route, line) => {
    expect(await found(files, [{ type: 'sink', kind: 'command', route }], 'python')).toEqual([
      `shop/app.py:${line} command-injection`,
    ]);
  });
});

test.each(['run(text=q)', 'Db().run(text=q)'])(
  'a position covers its keyword in %s',
  async (call) => {
    const files = {
      'db.py': 'def run(text):\n    pass\n\nclass Db:\n    def run(self, text):\n        pass\n',
      'app.py': `from flask import request\nfrom db import Db, run\ndef a():\n    q = request.args['q']\n    ${call}\n`,
    };
    const rows = ['run', 'Db.run'].map((name) => ({
      type: 'sink',
      kind: 'sql',
      route: `[./db].${name}(0)`,
    }));
    expect(await found(files, rows, 'python')).toEqual(['app.py:5 sql-injection']);
  },
);

test.each([
  ['[src/db].run', 'A selector into your own code starts with its file, as in "[./src/db]".'],
  ['[our-txt].tidy', 'No file imports "our-txt". Did you mean "our-text"?'],
  ['[odd].send', 'job.py imports it, which needs "language": "python".'],
  ['[our-text].unused', undefined],
])('%s matches nothing, with the hint %s', async (route, hint) => {
  const project = await readProject({
    'src/db.js': "exports.run = require('our-text').tidy;",
    'job.py': 'import odd\n',
  });
  const [check] = await checkRows({ ...project, models: parsed([{ type: 'sanitizer', route }]) });
  expect([check.matches, check.hint]).toEqual([[], hint]);
});

describe('an access row', () => {
  const levels = async (files, rows, language?) => {
    const { entryPoints } = await analyzeProject(files, { models: parsed(rows, language) });
    return entryPoints.map(({ path, access }) => `${path} ${access}`);
  };

  test('names a middleware, a factory of them, or a check in the handler', async () => {
    const files = {
      'app.js': `const app = require('express')();
        const own = require('./own');
        app.get('/a', own.door, (req, res) => res.json(1));
        app.get('/b', own.level(3), (req, res) => res.json(1));
        app.get('/c', (req, res) => { own.insist(req.ip); res.json(1); });
        app.get('/d', own.wrap((req, res) => res.json(1)));
        app.get('/e', (req, res) => res.json(1));
        app.listen(80);`,
      'own.js': `exports.door = (req, res, next) => next();
        exports.level = (least) => (req, res, next) => next();
        exports.insist = (address) => {};
        exports.wrap = (handler) => (req, res) => handler(req, res);`,
    };
    const rows = [
      { type: 'access', route: '[./own].{door,insist,wrap}', means: 'user' },
      { type: 'access', route: '[./own].level()', means: 'role' },
    ];
    expect(await levels(files, [])).toEqual([...'abcde'].map((path) => `/${path} public`));
    expect(await levels(files, rows)).toEqual([
      '/a user',
      '/b role',
      '/c user',
      '/d user',
      '/e public',
    ]);
  });

  test('names a decorator or a dependency', async () => {
    const files = {
      'own.py': 'def door(view):\n    return view\n\ndef staff():\n    pass\n',
      'pages.py': `from flask import Flask
from own import door
app = Flask(__name__)

@app.get('/a')
@door
def a():
    return 'ok'
`,
      'service.py': `from fastapi import Depends, FastAPI
from own import staff
app = FastAPI()

@app.get('/b')
def b(who=Depends(staff)):
    return 'ok'
`,
    };
    const rows = [
      { type: 'access', route: '[./own].door', means: 'user' },
      { type: 'access', route: '[./own].staff', means: 'role' },
    ];
    expect(await levels(files, [], 'python')).toEqual(['/a public', '/b public']);
    expect(await levels(files, rows, 'python')).toEqual(['/a user', '/b role']);
  });
});

describe('a check of rows', () => {
  const files = {
    'app.js': server("const db = require('./src/db'); require('./built');", 'db.run(req.query.q);'),
    'src/db.js':
      "exports.run = (text) => {};\nexports.idle = () => {};\nexports.pool = require('pools')();",
    'tool.py': 'def run(text):\n    pass\n',
  };
  const check = async (row) =>
    (await checkRows({ ...(await readProject(files)), models: parsed([row]) }))[0];
  const sink = (route, more?) => ({ type: 'sink', kind: 'path', route, ...more });

  test('it gives the places that a row matches', async () => {
    expect(await check(sink('[./src/db].run(0)'))).toMatchObject({
      mistakes: [],
      matches: [{ file: 'app.js', line: 5, code: 'req.query.q' }],
    });
  });

  test.each([
    '[./src/db].idle(0)',
    '[./src/db].pool.open(0)',
    '[./built].run(0)',
    '[absent].run(0)',
  ])('%s matches nothing, and is no mistake', async (route) =>
    expect(await check(sink(route))).toMatchObject({ mistakes: [], matches: [] }),
  );

  test.each([
    [sink('#ExpresResponse.save(0)'), 'Did you mean "#ExpressResponse"?'],
    [sink('#FlaskRequest.save(0)'), '"language": "python"'],
    [sink('#Zebra.save(0)'), 'An "alias" row makes one.'],
    [{ type: 'alias', route: '[a]', name: 'PgCleint' }, 'Did you mean "PgClient"?'],
    [sink('[a].b(0)', { variety: 'prob' }), 'Did you mean "probe"?'],
    [sink('[./src/bd].run(0)'), 'Did you mean "./src/db"?'],
    [sink('[./db].run(0)'), 'Did you mean "./src/db"?'],
    [sink('[./tool].run(0)'), 'tool.py needs "language": "python".'],
    [sink('[./src/db].{run,idel}(0)'), 'Did you mean "idle"?'],
  ])('%j is mistyped', async (row, hint) => {
    expect((await check(row)).mistakes).toEqual([expect.stringContaining(hint)]);
  });

  test('a field that no row has is refused with the nearest one', () => {
    const { error } = modelSchema.safeParse({ type: 'source', route: '[a]', chanel: 'body' });
    expect(error.issues[0].message).toBe('There is no field "chanel". Did you mean "channel"?');
  });
});
