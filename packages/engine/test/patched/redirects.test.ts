import { it } from 'vitest';
import { express, ownServers, route } from './applications.js';
import { expectFixes, type Repaired } from './harness.js';

const OUTSIDE = [
  'https://evil.example/',
  '//evil.example',
  '/\\evil.example',
  'https:evil.example',
  'http:evil.example',
  '/.//evil.example',
  'http://127.0.0.1@evil.example',
  'http://127.0.0.1\\@evil.example',
  'http://127.0.0.1.evil.example',
];
const OWN = ['/home', '/a b?c=//d#e', 'sub/page', '?page=2', '/żółw', 'http://127.0.0.1:1/full'];

const redirect = (source: string, more: Partial<Repaired> = {}): Repaired => ({
  source,
  ordinary: OWN.map((next) => ({ next })),
  triggers: OUTSIDE.map((next) => ({ next })),
  shows: 'evil.example',
  status: 302,
  works: 302,
  ...more,
});
const ON_PURPOSE = /another site on purpose/;

it.each([4, 5] as const)('a patched application redirects on Express %i', (version) =>
  expectFixes(express(version), {
    'a target': redirect(route('(req, res) => res.redirect(req.query.next)')),
    'a fallback': redirect(
      route(
        "(req, res) => {\n  const { next } = req.query;\n  res.redirect(302, next || '/start');\n}",
      ),
      { ordinary: [{ next: '/home' }, { next: '' }, {}] },
    ),
    'a leading slash': redirect(route("(req, res) => res.redirect('/' + req.query.next)"), {
      ordinary: [{ next: 'home' }, { next: '' }],
      triggers: [{ next: '/evil.example' }],
    }),
    'a port': redirect(
      route('(req, res) => res.redirect(`http://localhost:${req.query.port}/done`)'),
      {
        ordinary: [{ port: 8080 }],
        triggers: [{ port: '80@evil.example' }],
      },
    ),
    'a client of OAuth': {
      source: route('(req, res) => res.redirect(req.query.redirect_uri)'),
      declined: ON_PURPOSE,
    },
    'a link that leads out': {
      source: route(
        '(req, res) => res.redirect(req.query.site)',
        'router.link = (address) => `PATH?site=${encodeURIComponent(address)}`;',
      ),
      declined: ON_PURPOSE,
    },
    'a helper': {
      source: route(
        '(req, res) => leave(req, res, req.query.next)',
        'const leave = (req, res, to) => res.redirect(to);',
      ),
      declined: /in a helper/,
    },
  }),
);

it('a patched application redirects on Fastify, Koa and Hono', () =>
  expectFixes(ownServers(), {
    fastify: redirect(
      `const app = require('fastify')();
app.get('PATH', async (request, reply) => reply.redirect(request.query.next));
module.exports = (...args) => app.ready(() => app.routing(...args));`,
      { ordinary: [{ next: '/home' }, { next: 'http://127.0.0.1:1/full' }] },
    ),
    koa: redirect(
      `const Koa = require('koa');
const { Router } = require('@koa/router');
const router = new Router();
router.get('PATH', (ctx) => ctx.redirect(ctx.query.next));
module.exports = new Koa().use(router.routes()).callback();`,
    ),
    hono: redirect(`const { Hono } = require('hono');
const app = new Hono();
app.get('PATH', (c) => c.redirect(c.req.query('next')));
module.exports = require('@hono/node-server').getRequestListener(app.fetch);`),
  }));
