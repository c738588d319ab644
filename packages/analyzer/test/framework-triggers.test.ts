import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

test.each([
  ['nestjs.ts', 'GET /jobs/go?next=https://evil.example/'],
  ['nestjs.ts', 'POST /jobs with the body {"name":'],
  ['hono.tsx', 'GET /page?name='],
  ['hapi.js', 'GET /any-file?name='],
  ['fastify.ts', 'GET / with the header referer:'],
])('a trigger in %s starts with %s', async (name, start) => {
  const text = readFileSync(new URL(`fixtures/frameworks/${name}`, import.meta.url), 'utf8');
  const { claims } = await analyzeProject({ [name]: text });
  expect(claims.map(({ runtimeTrigger }) => runtimeTrigger.slice(0, start.length))).toContain(
    start,
  );
});
