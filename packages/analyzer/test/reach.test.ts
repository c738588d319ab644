import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { modelSchema } from '../src/index.js';
import { load } from './fixture.js';
import { analyzeProject } from './project.js';

const server = (top, body) => ({
  'app.js': `const app = require('express')();
${top}
app.post('/a/:id', (req, res) => {
  ${body}
});
app.listen(80);`,
});

const flask = (top, body) => ({
  'app.py': `from flask import Flask, g, request
${top}
app = Flask(__name__)

@app.post('/a')
def a():
    ${body}
`,
});

const causes = ({ blindGaps }) =>
  blindGaps.map(({ reason, cause }) => `${reason} ${cause.subject}`);

describe('an entry point', () => {
  test('it lists its inputs, its stores and its dangerous calls, and not its neighbour’s', async () => {
    const { entryPoints } = await analyzeProject({
      'app.js': `const app = require('express')();
        const { exec } = require('child_process');
        const db = require('knex')({});
        const timed = (work) => work();
        const run = (text) => exec(text);
        const save = (id, { title }) => timed(() => db('notes').where({ id }).update({ title }));
        app.put('/notes/:id', async (req, res) => {
          await save(req.params.id, req.body);
          run('sync ' + req.get('X-Target'));
          res.json(1);
        });
        app.get('/tags', async (req, res) => {
          run(process.env.HOOK);
          exec('date');
          res.json(await timed(() => db('tags')));
        });`,
    });
    const call = { kind: 'command', code: 'exec(text)', file: 'app.js', line: 5 };
    expect(entryPoints).toMatchObject([
      {
        input: 'followed',
        inputs: [
          { channel: 'params', name: 'id' },
          { channel: 'header', name: 'X-Target' },
          { channel: 'body', name: 'title' },
        ],
        stores: [{ store: 'notes', operation: 'write', line: 6 }],
        sinks: [{ ...call, reachedByInput: true }],
      },
      {
        input: 'none',
        inputs: [],
        stores: [{ store: 'tags', operation: 'read', line: 15 }],
        sinks: [{ ...call, reachedByInput: false }],
      },
    ]);
  });

  test('a gap counts only for the caller of a helper whose result reaches it', async () => {
    const { entryPoints, blindGaps } = await analyzeProject({
      'app.js': `const app = require('express')();
        const tidy = (text) => text.trim();
        app.get('/a', (req, res) => res.json(require('odd')(tidy(req.query.q))));
        app.get('/b', (req, res) => res.json(tidy(req.query.q), require('odd')(tidy('b'))));`,
    });
    expect(entryPoints.map(({ input }) => input)).toEqual(['partly', 'followed']);
    expect(blindGaps).toMatchObject([{ line: 3, cause: { count: 1, entryPoints: 1 } }]);
  });

  test('a gap further away than its lists reach still counts', async () => {
    const chain = Array.from({ length: 250 }, (_, at) => `function f${at}(x) { f${at + 1}(x); }`);
    const files = (last) =>
      server(`${chain.join(' ')} function f250(x) { ${last} }`, 'f0(req.body);');
    const inputOf = async (last) => (await analyzeProject(files(last))).entryPoints[0].input;
    expect(await inputOf("require('odd')(x);")).toBe('partly');
    expect(await inputOf('')).toBe('followed');
  });

  test('a helper that answers through a callback does not hand it another route’s input', async () => {
    const { entryPoints } = await analyzeProject({
      'app.js': `const app = require('express')();
        const { exec } = require('child_process');
        const pass = (value, done) => done(value);
        const hook = (value) => new Promise((resolve) => pass(value, (got) => resolve(got)));
        const cache = {};
        app.get('/a', async (req, res) => (cache.last = await hook(req.query)));
        app.get('/b', async (req, res) => exec((await hook({ own: process.env.A })).own));
        app.use(async (req, res, next) => { res.locals.site = await hook({}); next(); });
        app.get('/c', (req, res) => exec(res.locals.site.name + cache.last.name));`,
    });
    expect(entryPoints.slice(1)).toMatchObject(
      Array(2).fill({ inputs: [], sinks: [{ reachedByInput: false }] }),
    );
  });

  test.each([
    ['setTimeout(req.query.done, 0);', []],
    ['setTimeout(`f(${req.query.q})`, 0);', ['code']],
    ["require('odd').open().query(req.query.q);", []],
    ['res.redirect(encodeURIComponent(req.query.q));', []],
    ['res.redirect(req.query.q);', ['redirect']],
  ])('the dangerous calls in %s are %j', async (body, kinds) => {
    const { entryPoints } = await analyzeProject(server('', body));
    expect(entryPoints[0].sinks.map(({ kind }) => kind)).toEqual(kinds);
  });

  test('input that a shared wrapper loses on its way to the handler is the handler’s', async () => {
    const { entryPoints } = await analyzeProject({
      'app.py': `from flask import Flask, request
import odd
app = Flask(__name__)

def parsed(view):
    def wrapper(*args):
        return view(*args, odd.load(request.args))
    return wrapper

@app.get('/a')
@parsed
def a(query):
    return {'a': query}

@app.get('/b')
@parsed
def b(query):
    return {'b': query}
`,
    });
    expect(entryPoints).toMatchObject(
      Array(2).fill({ input: 'partly', inputs: [{ channel: 'query' }] }),
    );
  });

  test('it lists the sink of its finding, however far away that is', async () => {
    const many = Array.from({ length: 250 }, (_, at) => `f${at}`);
    const top = `${many.map((name) => `function ${name}() {}`).join(' ')} function run(x) { eval(x); }`;
    const files = server(top, `${many.join('(); ')}(); run(req.body.code);`);
    expect((await analyzeProject(files)).entryPoints[0].sinks).toMatchObject([
      { kind: 'code', reachedByInput: true },
    ]);
  });

  test('a bug in middleware does not mark every route', async () => {
    const routes = Array.from({ length: 30 }, (_, at) => `app.get('/${at}', () => {});`);
    const top = `app.use((req, res, next) => { eval(req.query.q); next(); }); ${routes.join(' ')}`;
    const { claims, entryPoints } = await analyzeProject(server(top, ''));
    expect([claims.length, entryPoints.flatMap(({ sinks }) => sinks)]).toEqual([1, []]);
  });

  test('the parameters that a framework fills are its inputs', async () => {
    const { entryPoints } = await analyzeProject({
      'app.py': `from fastapi import FastAPI
from pydantic import BaseModel
app = FastAPI()

class Note(BaseModel):
    title: str

@app.put('/notes/{key}')
def put(key: int, note: Note, tag: str, page: int = 1):
    return note.title
`,
    });
    expect(entryPoints[0].inputs.map(({ channel, name }) => `${channel} ${name}`).sort()).toEqual([
      'body title',
      'params key',
      'query page',
      'query tag',
    ]);
  });

  test('a row makes a function of the repository a store', async () => {
    const files = server(
      "const kv = require('./kv');",
      'kv.put(`note:${req.params.id}`, req.body);',
    );
    files['kv.js'] = "exports.put = (key, value) => require('odd').send(key, value);";
    const row = { type: 'write', route: '[./kv].put', store: '(0)', data: '(1)' };
    const { entryPoints } = await analyzeProject(files, { models: [modelSchema.parse(row)] });
    expect(entryPoints).toMatchObject([
      { input: 'followed', stores: [{ store: 'note:…', operation: 'write' }] },
    ]);
  });
});

describe('input is followed to a gap', () => {
  test.each([
    ['', 'const { a: { b } } = req.body; odd(`${b}`);'],
    ['', 'const list = []; list.push(req.query.q); list.forEach((one) => odd(one));'],
    [
      'const fill = (to, text) => { to.text = text; };',
      'const o = {}; fill(o, req.query.q); odd(o.text);',
    ],
    [
      'class A { constructor(t) { this.t = t; } go() { odd(this.t); } }',
      'new A(req.query.q).go();',
    ],
    ['const all = (...rest) => odd(rest[1]);', 'all(1, ...[req.query.q]);'],
    ['const kept = {}; const later = () => odd(kept.last);', 'kept.last = req.query.q; later();'],
    ['app.use((req, res, next) => { res.locals.q = req.query.q; next(); });', 'odd(res.locals.q);'],
    ["const { z } = require('zod');", 'odd(z.object({ q: z.string() }).parse(req.body).q);'],
    ['', 'const o = {}; for (const key in req.body) o[key] = req.body[key]; odd(o.name);'],
    ['', 'Promise.all([1, req.query.q]).then(([, q]) => odd(q));'],
  ])('%s %s', async (top, body) => {
    const analysis = await analyzeProject(server(`const odd = require('odd'); ${top}`, body));
    expect(causes(analysis)).toEqual(['unmodelled-call [odd]']);
    expect(analysis.entryPoints[0].input).toBe('partly');
  });

  test.each([
    "const o = { q: req.query.q, name: 'a' }; odd(o.name);",
    'odd(Number(req.query.q), req.query.q.length, req.query.q === 1);',
    'throw new odd.Failure(req.query.q);',
    "console.log(req.query.q); require('knex')({})('notes').where(req.query);",
  ])('but not in %s', async (body) => {
    expect(causes(await analyzeProject(server("const odd = require('odd');", body)))).toEqual([]);
  });

  test.each(['javascript', 'python'])(
    'the inert calls and fields of %s leave none',
    async (language) => {
      const folder = fileURLToPath(new URL(`../src/models/${language}/fixtures`, import.meta.url));
      for (const name of readdirSync(folder).filter((one) => one.startsWith('inert.'))) {
        const found = causes(await analyzeProject(load(join(folder, name))));
        expect(found.filter((one) => !one.startsWith('no-entry-points'))).toEqual([]);
      }
    },
  );
});

test.each([
  ['werkzeug.routing', 'from werkzeug.routing import Map\nurls = Map([])\n'],
  ['werkzeug.Request', 'from werkzeug import Request\napp = Request.application(print)\n'],
  ['cherrypy', 'import cherrypy\ncherrypy.quickstart(object())\n'],
  ['webob.dec', 'from webob.dec import wsgify\napp = wsgify(print)\n'],
  [undefined, "from webob import Request\nRequest.blank('/a')\n"],
  ['WSGI', 'def application(environ, start_response):\n    return []\n'],
  ['ASGI', 'async def app(scope, receive, send):\n    pass\n'],
  [undefined, "from werkzeug.utils import secure_filename\nsecure_filename('a')\n"],
  [
    undefined,
    "from flask import Flask\napp = Flask('a')\napp.add_url_rule('/', view_func=lambda: '')\n" +
      'def middleware(environ, start_response):\n    return []\n',
  ],
])('a server that is not mapped is a gap: %s', async (subject, text) => {
  expect(causes(await analyzeProject({ 'app.py': text }))).toEqual(
    subject ? [`no-entry-points ${subject}`] : [],
  );
});

test.each([
  ['encore.dev/api', ['no-entry-points encore.dev/api']],
  ['encore.dev/log', []],
])('only the part of a package that serves is a server: %s', async (name, gaps) => {
  const files = { 'app.js': `import { make } from '${name}';\nmake({});\n` };
  expect(causes(await analyzeProject(files))).toEqual(gaps);
});

test('a router that nothing mounts is a gap, until a row says what does', async () => {
  const files = {
    'app.js': `const router = require('express').Router();
router.get('/a', (req, res) => res.end());
require('odd').serve('/api', router);`,
  };
  expect(causes(await analyzeProject(files))).toEqual(['unmounted-router routers']);
  const models = [modelSchema.parse({ type: 'mark', route: '[odd].serve(1)', mark: 'mount' })];
  const after = await analyzeProject(files, { models });
  expect([causes(after), after.entryPoints.map(({ path }) => path)]).toEqual([[], ['/api/a']]);
});

describe('the rows of a gap close it', () => {
  test.each([
    [
      'unmodelled-call [odd].open().send',
      server("const o = require('odd').open();", 'o.send(req.body);'),
    ],
    ['unmodelled-call [odd]', server('', "res.json(require('odd')({ q: req.query.q }));")],
    ['unmodelled-call [odd].parse', server('', "res.json(require('odd').parse(req));")],
    ['unresolved-call *.shout', server('', 'res.json(req.query.q.shout());')],
    [
      'unresolved-call [./app].tell',
      server('function tell(q) { (() => {})()(q); }', 'tell(req.query.q);'),
    ],
    [
      'computed-call [./app].pick',
      server('function pick(q) { ({})[q](q); }', 'pick(req.query.q);'),
    ],
    [
      'computed-call [./db]',
      {
        ...server("const db = require('./db');", 'db.put(req.body);'),
        'db.js': 'module.exports = require(process.env.DB);',
      },
    ],
    ['unfilled-field #ExpressRequest.parsed', server('', 'res.json(req.parsed.q);')],
    [
      'unmodelled-call [odd].Client().send',
      flask('from odd import Client', "return {'a': Client().send(text=request.args['q'])}"),
    ],
    ['unfilled-field [flask].g.payload', flask('', "return {'a': g.payload}")],
    [
      'no-entry-points sanic',
      {
        'app.py':
          "from sanic import Sanic\napp = Sanic('a')\n\n@app.get('/a')\ndef a():\n    pass\n",
      },
    ],
    ['no-entry-points restana', { 'app.js': "require('restana')().get('/a', () => {});" }],
  ])('%s', async (cause, files) => {
    const before = await analyzeProject(files);
    expect(causes(before)).toEqual([cause]);
    const models = before.blindGaps[0].cause.rows.map((row) => modelSchema.parse(row));
    const after = await analyzeProject(files, { models });
    expect([causes(after), after.rowMistakes]).toEqual([[], []]);
  });

  test('those of a library’s wrapper lead into the function that it wraps', async () => {
    const files = {
      ...server("const { run } = require('./run');", 'run(req.body);'),
      'run.js': "exports.run = require('odd').retry((job) => eval(job.code), () => 3);",
    };
    const before = await analyzeProject(files);
    expect(causes(before)).toEqual(['unmodelled-call [odd].retry()']);
    const models = before.blindGaps[0].cause.rows.map((row) => modelSchema.parse(row));
    expect(await analyzeProject(files, { models })).toMatchObject({
      blindGaps: [],
      claims: [{ ruleId: 'code-injection' }],
    });
  });

  test('those of a call that is given the request here, and input there, lead to both bugs', async () => {
    const files = server(
      "const { read } = require('odd');",
      'eval(read(req).code);\neval(read(req.body).code);',
    );
    const before = await analyzeProject(files);
    expect(causes(before)).toEqual(['unmodelled-call [odd].read']);
    const models = before.blindGaps[0].cause.rows.map((row) => modelSchema.parse(row));
    expect(await analyzeProject(files, { models })).toMatchObject({
      blindGaps: [],
      claims: [{ lines: '4' }, { lines: '5' }],
      entryPoints: [{ input: 'followed' }],
    });
  });

  test('those of a handler whose request has no type lead to its bug', async () => {
    const files = { 'jobs.js': "require('odd').on('a', (job) => eval(job.code));" };
    const mark = modelSchema.parse({
      type: 'mark',
      mark: 'handler',
      kind: 'job',
      route: '[odd].on(1)',
    });
    const before = await analyzeProject(files, { models: [mark] });
    expect(causes(before)).toEqual(['untyped-request [odd].on(last)']);
    expect(before).toMatchObject({ claims: [], entryPoints: [{ input: 'lost' }] });
    const rows = before.blindGaps[0].cause.rows.map((row) => modelSchema.parse(row));
    expect(await analyzeProject(files, { models: [mark, ...rows] })).toMatchObject({
      blindGaps: [],
      claims: [{ ruleId: 'code-injection' }],
      entryPoints: [{ input: 'followed' }],
    });
  });
});

test('a framework of which only a type is imported is no gap', async () => {
  const files = {
    'a.ts': "import { Request } from 'express';\nexport const f = (r: Request) => r;",
  };
  expect(causes(await analyzeProject(files))).toEqual([]);
});

test('one place that many entry points reach is larger than a few that one does', async () => {
  const routes = [...'bcd'].map((name) => `app.get('/${name}', (req) => check(req.query.q));`);
  const top = `const odd = require('odd'); const check = (q) => odd.z(q); ${routes.join(' ')}`;
  expect(causes(await analyzeProject(server(top, 'odd.a(req.body);\nodd.a(req.body);')))).toEqual([
    'unmodelled-call [odd].z',
    'unmodelled-call [odd].a',
  ]);
});

test('places with one cause are one gap, the largest first, with no more than 50 listed', async () => {
  const body = `odd.b(req.body);\n${'odd.a(req.body);\n'.repeat(60)}`;
  const { blindGaps, gaps } = await analyzeProject(server("const odd = require('odd');", body));
  expect(blindGaps.map(({ cause }) => [cause.subject, cause.count, cause.places.length])).toEqual([
    ['[odd].a', 60, 50],
    ['[odd].b', 1, 1],
  ]);
  expect(gaps).toEqual([]);
});

test('the gap of a map that is cut short says so in a field', async () => {
  const { gaps } = await analyzeProject({
    'app.js': `const app = require('express')();
const all = [${[...Array(40).keys()].join()}];
app.get('/', (req, res) => res.end());
for (const a of all) for (const b of all) for (const c of all) for (const d of all) app.set(a + b, c + d);`,
  });
  expect(gaps).toMatchObject([{ reason: 'over-budget', cutsMap: true }]);
});

test.each([true, false])("a row says whether a handler's **kwargs is input: %s", async (kwargs) => {
  const row = { type: 'source', route: '[odd].expose(0)<*>', channel: 'query', language: 'python' };
  const text = "import odd, os\n@odd.expose\ndef run(**fields):\n    os.system(fields['cmd'])\n";
  const models = [modelSchema.parse({ ...row, kwargs })];
  const { claims } = await analyzeProject({ 'app.py': text }, { models });
  expect(claims.map(({ ruleId }) => ruleId)).toEqual(kwargs ? ['command-injection'] : []);
});
