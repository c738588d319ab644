import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { fix, modelWorker } from '../src/index.js';
import { BUG, Project } from './project.js';

it.each([
  ['bad-key', {}, /^Put a valid key in \w+, then run the same command again\.$/m],
  ['fix-planning-blocked', { maxTotalTokens: 1 }, /Raise the cap and run the command again/],
])('gives no advice to resume a fix after %s', async (code, caps, advice) => {
  const server = createServer((_, response) => response.writeHead(401).end('{}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const worker = modelWorker({ model: 'openai-compatible/any', baseUrl, env: {} });
  const { options } = new Project({ 'a.js': BUG });

  const model = { worker, review: true, ...caps };
  const error = await fix({ ...options, model }).catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(`${error.message}\n${error.hint}`).toMatch(advice);
  expect(`${error.message}\n${error.hint}`).not.toContain('--resume');
});
