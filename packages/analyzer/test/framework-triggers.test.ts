import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

const FIXTURES = new URL('../src/models/javascript/fixtures/', import.meta.url);
const VALIDATION = 'stacks/route-validation.ts';

test.each([
  ['nestjs.ts', 'GET /jobs/go?next=https://evil.example/'],
  ['nestjs.ts', 'POST /jobs with the body {"name":'],
  ['hono.tsx', 'GET /page?name='],
  ['hapi.js', 'GET /any-file?name='],
  ['fastify.ts', 'GET /files/1 with the header referer:'],
  [VALIDATION, 'GET /jobs/1/a%3Bid%3B'],
  [VALIDATION, 'GET /api/a/1?name='],
  ['runtimes.ts', 'POST /v1/upload with'],
  ['graphql.ts', 'Request the GraphQL field Query.page with the arguments {"name":'],
  ['rpc.tools.ts', 'Call the MCP tool log with the arguments {"ref":'],
  ['mongodb.js', 'POST <route> with the body {"token":{"$ne":null}}'],
  ['rpc.actions/actions.ts', 'Call the server action discard with {"name":'],
  ['nextjs/app/go/route.ts', 'GET /go?n='],
  ['file-routers/server/api/preview.get.ts', 'GET /api/preview?url='],
  ['file-routers/src/routes/docs/[name]/+server.ts', 'GET /docs/..'],
  ['nextjs/pages/api/run.js', 'GET /api/run'],
])('a trigger in %s starts with %s', async (name, start) => {
  const folder = name === VALIDATION ? new URL('fixtures/', import.meta.url) : FIXTURES;
  const text = readFileSync(new URL(name, folder), 'utf8');
  const { claims } = await analyzeProject({ [name]: text });
  expect(claims.map(({ runtimeTrigger }) => runtimeTrigger.slice(0, start.length))).toContain(
    start,
  );
});

test.each([
  [`if (req.query.mode === 'raw') eval(req.query.code);`, '?mode=raw&code='],
  [`const { id, code } = req.query; if (!id || !code) return; eval(code);`, '?id=1&code='],
  [`if (req.query.dry) return; eval(req.query.code);`, '?code='],
  [`if (!find(req.body.id)) return; eval(req.body.code);`, '","id":1}'],
  [`if (req.body.id) eval(req.query.code);`, '?code='],
])('a trigger holds the other fields that %s asks for', async (body, part) => {
  const text = `require('express')().post('/run', (req, res) => { ${body} });`;
  const { claims } = await analyzeProject({ 'app.js': text });
  expect(claims.map(({ runtimeTrigger }) => runtimeTrigger)).toEqual([
    expect.stringContaining(part),
  ]);
});
