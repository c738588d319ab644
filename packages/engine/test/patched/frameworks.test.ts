import { it } from 'vitest';
import { NAMES, SECRET, ownServers } from './applications.js';
import { expectFixes, type Repaired } from './harness.js';

const HEAD = `const fs = require('fs');
const load = async (name) => fs.promises.readFile('docs/' + name, 'utf8');
`;

const file = (source: string, status = 400): Repaired => ({
  source,
  ordinary: NAMES.map((name) => ({ name })),
  triggers: [{ name: '../secret.txt' }],
  shows: SECRET,
  status,
});

const plain = (head: string, body: string): string => `${head}
const server = require('http').createServer((req, res) => {
  const name = new URL(req.url, 'http://localhost').searchParams.get('name');
  res.setHeader('content-type', 'text/plain');
  ${body}
});
module.exports = (...args) => server.emit('request', ...args);`;

it("a patched application works on Fastify, Koa, Hono and Node's own server", () =>
  expectFixes(ownServers(), {
    fastify: file(`${HEAD}const app = require('fastify')();
app.get('PATH', async (request) => ({ text: await load(request.query.name) }));
module.exports = (...args) => app.ready(() => app.routing(...args));`),
    koa: file(`${HEAD}const Koa = require('koa');
const { Router } = require('@koa/router');
const router = new Router();
router.get('PATH', async (ctx) => {
  ctx.body = { text: await load(ctx.query.name) };
});
module.exports = new Koa().use(router.routes()).callback();`),
    hono: file(
      `${HEAD}const { Hono } = require('hono');
const app = new Hono();
app.get('PATH', async (c) => c.json(await load(c.req.query('name'))));
module.exports = require('@hono/node-server').getRequestListener(app.fetch);`,
      500,
    ),
    http: file(
      plain(
        "const fs = require('fs');",
        "fs.readFile('docs/' + name, (error, text) => res.end(text));",
      ),
    ),
    'a helper of http': {
      source: plain(HEAD, 'load(name).then((text) => res.end(text));'),
      declined: /not certain that a refusal would be answered/,
    },
  }));
