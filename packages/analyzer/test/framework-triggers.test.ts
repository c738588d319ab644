import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

test.each([
  ['frameworks/nestjs.ts', 'GET /jobs/go?next=https://evil.example/'],
  ['frameworks/nestjs.ts', 'POST /jobs with the body {"name":'],
  ['frameworks/hono.tsx', 'GET /page?name='],
  ['frameworks/hapi.js', 'GET /any-file?name='],
  ['frameworks/fastify.ts', 'GET <route> with the header referer:'],
  ['stacks/route-validation.ts', 'GET /jobs/1/a%3Bid%3B'],
  ['stacks/route-validation.ts', 'GET /api/a/1?name='],
  ['stacks/runtimes.ts', 'POST /v1/upload with'],
  ['stacks/runtimes.ts', 'Request the GraphQL field page with the arguments {"name":'],
  ['stacks/tools.ts', 'Call the MCP tool log with the arguments {"ref":'],
  ['stacks/mongodb.js', 'POST <route> with the body {"token":{"$ne":null}}'],
  ['stacks/file-routes/app/actions.ts', 'Call the server action discard with {"name":'],
  ['stacks/file-routes/app/go/route.ts', 'GET /go?n='],
  ['stacks/file-routes/server/api/preview.get.ts', 'GET /api/preview?url='],
  ['stacks/file-routes/src/routes/docs/[name]/+server.ts', 'GET /docs/..'],
  ['frameworks/nextjs/pages/api/run.js', 'GET /api/run'],
])('a trigger in %s starts with %s', async (name, start) => {
  const text = readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
  const { claims } = await analyzeProject({ [name]: text });
  expect(claims.map(({ runtimeTrigger }) => runtimeTrigger.slice(0, start.length))).toContain(
    start,
  );
});
