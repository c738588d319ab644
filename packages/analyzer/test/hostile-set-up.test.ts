import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('\n');
const doubling = (first, next) => `${first}\n${times(60, next)}`;

const JAVASCRIPT = {
  'a loop without an end': `for (;;) app.get('/a', h);`,
  'a list that grows as it is walked': `const l = [1]; for (const x of l) l.push(x, x); l.forEach(() => l.push(...l));`,
  'calls that double': doubling(
    `function f0(a) { a.get('/a', h); }`,
    (n) => `function f${n + 1}(a) { f${n}(a); f${n}(a); }`,
  ).concat(' f60(app);'),
  'a text that doubles': doubling(
    `const t0 = '/a';`,
    (n) => `const t${n + 1} = t${n} + t${n};`,
  ).concat(` app.get(t60, h); app.get(t9.replaceAll('a', t9).split('').join(t9), h);`),
  'a list that doubles': doubling(
    `const l0 = [h];`,
    (n) => `const l${n + 1} = [l${n}, ...l${n}, l${n}];`,
  ).concat(` app.use(l60); app.get(l60, l60); l60.flat().join();`),
  'routers that double': doubling(
    `const r0 = express.Router().get('/a', h);`,
    (n) => `const r${n + 1} = express.Router().use('/a', r${n}).use('/b', r${n});`,
  ).concat(' app.use(r60);'),
  'routers in a ring': `const a = express.Router(), b = express.Router(); a.use(b); b.use(a); a.get('/a', h); app.use(a);`,
  'loops in loops': `const l = [${times(300, (n) => `'/${n}',`)}]; for (const a of l) for (const b of l) for (const c of l) app.use(a + b + c, h);`,
  'objects that hold themselves': `const a = { get b() { return this.b; } }; a.a = a; a.url = a; Object.setPrototypeOf(a, a); app.use(a.b); app.get(a, a, (req, res) => res.status(a).json(a));`,
  'classes that extend each other': `class A extends B {} class B extends A {} app.get('/a', new A().run);`,
  'a pattern that backtracks': `app.use(/^(a+)+$/, h); app.use('/(a+)+b', h); app.get('/${'a'.repeat(90)}!', (req, res) => /^\\/(a*)*$/.test(req.path) && res.end());`,
  'a path of brackets': `app.use('${'(:{<*'.repeat(4000)}', h); app.get('${'/(?<a>:b({<c:'.repeat(4000)}', h);`,
  'a check that calls itself': `const g = (req, res, next) => { g(req, res, next); g(req, res, () => g(req, res, next)); }; ${times(300, (n) => `app.get('/${n}', (req, res) => g(req, res, h));`)}`,
  'wrappers in wrappers': `const w = (fn) => (req, res) => fn(req, res); let v = h; ${times(3000, () => 'v = w(v);')} app.get('/a', v);`,
  'a chain of calls that is deeper than the stack': times(
    5000,
    (n) => `function f${n}(req, res) { return [1].map(() => f${n + 1}(req, res)); }`,
  ).concat(` app.get('/a', f0); f0(app);`),
  'names that every object has': `app.constructor('/a', h); app.__proto__.get('/b', h); app.toString(h); app.new(h); const o = { __proto__: app }; o.hasOwnProperty.valueOf(h); Object.keys(o.constructor);`,
};

const PYTHON = {
  'decorators that double': doubling(
    `def d0(f):\n    return lambda *a: f(*a)`,
    (n) => `def d${n + 1}(f):\n    return d${n}(d${n}(f))`,
  ).concat(`\n@app.route("/a")\n@d60\ndef a():\n    return ""`),
  'classes in a lattice': doubling(
    `class A0: pass\nclass B0: pass`,
    (n) => `class A${n + 1}(A${n}, B${n}): pass\nclass B${n + 1}(A${n}, B${n}): pass`,
  ).concat(`\napp.add_url_rule("/a", view_func=A60.as_view("a"))`),
  'a text that is formatted into itself': doubling(
    `t0 = "/{0}{0}"`,
    (n) => `t${n + 1} = t${n}.format(t${n})`,
  ).concat(`\napp.add_url_rule(t60, view_func=print)`),
  'dependencies in a ring': `from fastapi import Depends, FastAPI\ndef a(x=Depends(b), y=Depends(b)): pass\ndef b(x=Depends(a), y=Depends(a)): pass\n@FastAPI().get("/a")\ndef c(x=Depends(a)): pass`,
  'patterns that include themselves': `from django.urls import include, path\nurlpatterns = [path("a/", include("app")), path("b/", include("app")), path("c", print)]`,
};

async function expectFirstRoute(files) {
  const { entryPoints } = await analyzeProject(files);
  expect(entryPoints.filter(({ path }) => path === '/first')).toHaveLength(1);
}

test.each(Object.entries(JAVASCRIPT))('the map is made in spite of %s', (_, text) =>
  expectFirstRoute({
    'app.js': `const express = require('express'); const app = express(); const h = (req, res, next) => next();
      app.get('/first', (req, res) => res.end());\n${text}`,
  }),
);

test.each(Object.entries(PYTHON))('the map is made in spite of %s', (_, text) =>
  expectFirstRoute({
    'app.py': `from flask import Flask\napp = Flask(__name__)\n@app.route("/first")\ndef first():\n    return ""\n${text}\n`,
  }),
);
