import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

const FIXTURES = new URL('../src/models/python/fixtures/', import.meta.url);

async function triggers(...names) {
  const read = (name) => readFileSync(new URL(name, FIXTURES), 'utf8');
  const { claims } = await analyzeProject(Object.fromEntries(names.map((at) => [at, read(at)])));
  return claims.map(({ runtimeTrigger }) => runtimeTrigger);
}

test.each([
  ['flask.views.py', 'GET /pages/a%3Bid%3B/1/1'],
  ['flask.views.py', 'POST /pages/tools with the body {"host":'],
  ['fastapi.routes.py', 'GET /items/1?q='],
  ['fastapi.routes.py', 'POST /items/ with the body {"title":'],
  ['aiohttp.py', 'POST /search/1 with the form field title'],
  ['aiohttp.py', 'PUT /move?to='],
])('a trigger in %s starts with %s', async (name, start) => {
  expect((await triggers(name)).map((trigger) => trigger.slice(0, start.length))).toContain(start);
});

test('a Django trigger has the whole path, through includes, view classes and routers', async () => {
  const files = ['config/urls.py', 'shop/__init__.py', 'shop/urls.py', 'shop/views.py'];
  expect(await triggers(...files.map((file) => `django.routes/${file}`))).toEqual([
    'POST /shop/staff/pay/ with the form field to set to a;id;',
    'DELETE /shop/labels/1/a%3Bid%3B/',
    'GET /shop/tags/1/a%3Bid%3B/1',
    'GET /shop/api/orders/a%3Bid%3B/',
    'POST /shop/api/orders/a%3Bid%3B/send-again/',
    'GET /shop/tags/1/1/..%2F..%2F..%2F..%2Fetc%2Fpasswd',
  ]);
});

test('a FastAPI trigger names an input as it is sent, and not by its default', async () => {
  expect(await triggers('fastapi.dependencies.py')).toEqual(
    expect.arrayContaining([
      'GET /rows/?user=a;id;',
      'GET /rows/ with the header x-tenant: a;id;',
      'POST /notes with the form field title set to a;id;',
      expect.stringMatching(/^POST \/notes with the cookie cart=\S+, encoded as the code expects$/),
    ]),
  );
});

test.each(['app.py', 'app.pyw'])(
  'the trigger in %s keeps the slash that ends its route',
  async (path) => {
    const text = [
      'import os, flask',
      "@flask.Flask('app').route('/ping/')",
      'def ping():',
      "    os.system('ping ' + flask.request.args['host'])",
    ].join('\n');
    const { claims } = await analyzeProject({ [path]: text });
    expect(claims.map(({ runtimeTrigger }) => runtimeTrigger)).toEqual(['GET /ping/?host=a;id;']);
  },
);

test('a trigger fits the placeholder that it is sent through', async () => {
  expect(await triggers('flask.converters.py')).toContain('GET /go/http%3Aevil.example');
  expect(await triggers('django.converters.py')).toContain(
    'GET /b/1/..%2F..%2F..%2F..%2Fetc%2Fpasswd',
  );
});
