import type { Probe } from '../probe.js';

const hono = `async () => (await load('@hono/node-server')).getRequestListener(
  new (await load('hono')).Hono().all('*', (c) => c.text(c.req.path)).fetch)`;
const fastify = `async () => {
  const app = require('fastify')().register(require('@fastify/multipart'));
  await app.post('/', async (request) => (await request.file()).filename).ready();
  return app.routing;
}`;
const express = (parser: string, name: string): string =>
  `upload(() => require('express')().use(${parser}, (req, res) => res.end(${name})), x)`;
const busboy = (make: string, name: string): string =>
  `upload(() => (req, res) => req.pipe(${make}({ headers: req.headers })
    .on('file', (_, file, info) => res.end(${name})).on('error', () => res.end())), x)`;
/** A request's target starts with a slash, whether or not the attack does. */
const TARGET = "x.replace(/^\\/?/, '/')";

/** What a real server hands over when the attack is sent to it. */
export const SOURCES: Probe[] = [
  { routes: '#HonoRequest.path', call: `get(${hono}, ${TARGET})` },
  { routes: '#KoaRequest.search', call: "inKoa((ctx) => ctx.search, '/?' + x)" },
  { routes: '#KoaRequest.URL.search', call: "inKoa((ctx) => ctx.URL.search, '/?' + x)" },
  { routes: '#KoaRequest.URL.pathname', call: `inKoa((ctx) => ctx.URL.pathname, ${TARGET})` },
  { routes: '#NextUrl.pathname', call: `get(nextApp, ${TARGET})` },
  {
    routes: '#NextPage<0>.params.*',
    names: "['a']",
    call: ['x', 'encodeURIComponent(x)'].map(
      (sent) =>
        `Buffer.from(/hex:(\\w*):/.exec(await get(nextApp, '/page/' + ${sent}))[1], 'hex').toString()`,
    ),
  },

  { routes: '#FastifyPart.filename', call: `upload(${fastify}, x)` },
  {
    routes: '#MulterFile.originalname',
    call: express("require('multer')().single('a')", 'req.file?.originalname'),
  },
  {
    routes: '[meteor/ostrio:files].FilesCollection(0).{onAfterUpload,onBeforeUpload}<0>.name',
    reason: 'It runs only inside a Meteor application.',
  },
  {
    routes: '#MulterFile.name',
    call: express("require('express-fileupload')()", 'req.files?.a.name'),
  },
  {
    routes: '#Busboy.on?(0=file)(1)<2>',
    call: [
      busboy("require('busboy')", 'info.filename'),
      busboy("new (require('@fastify/busboy'))", 'info'),
    ],
  },
];
