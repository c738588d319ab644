/* eslint-disable @nx/enforce-module-boundaries -- The test server and the sample are not published. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test } from 'vitest';
import { APP, LEARNED, TIDY, answerOf } from '../../../packages/engine/test/learning-app.js';
import { modelServer } from '../../../packages/workers/test/model-server.js';
import { COMPATIBLE } from '../../../packages/workers/test/wire-formats.js';
import { createServer } from '../src/agent/mcp-server.js';
import { BIN, Sandbox, places } from './sandbox.js';

test('an agent reads the task and answers on stdin, and the next scan finds more', async () => {
  const box = new Sandbox(APP);
  const task = await box.run('learn');
  expect(task).toMatchObject({ status: 0, stdout: expect.stringContaining('--answer FILE') });
  const answer = JSON.stringify(answerOf({ rows: [TIDY], role: ['/none'] }));
  const taken = await box.node([BIN, 'learn', '--answer', '-'], ({ stdin }) => stdin.end(answer));
  expect(taken.status).toBe(1);
  expect(taken.stdout).toContain('entry points followed  2 of 3 -> 3 of 3');
  expect(taken.stdout).toMatch(/refused {2}role "\/none"\n.* matches no entry point/);
  expect(places(await box.scan())).toContain('app.js:11');
});

test('--model asks over the wire, under the cap, and prints its usage', async () => {
  const text = JSON.stringify(answerOf({ rows: [JSON.stringify(TIDY)] }));
  const server = await modelServer(COMPATIBLE, () => ({ text }));
  const box = new Sandbox(APP);
  const flags = ['learn', '--model', COMPATIBLE.model, '--base-url', server.url];

  const capped = await box.run(...flags, '--max-total-tokens', '100');
  expect(capped).toMatchObject({ status: 3, stderr: expect.stringContaining('no answer') });
  expect(server.received).toEqual([]);
  expect(existsSync(join(box.root, LEARNED))).toBe(false);

  const { status, stdout } = await box.run(...flags, '--price', '1,2', '--max-cost', '1');
  expect(status).toBe(0);
  expect(stdout).toMatch(/model: 1 call, \d+ tokens, .*\$[^]*1 accepted, 0 refused/);
  expect(server.received.map(({ body }) => body.includes('[our-text].tidy'))).toEqual([true]);
});

test('the MCP tools give the task and take the answer', async () => {
  const box = new Sandbox(APP);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '0' });
  onTestFinished(() => client.close());
  const server = createServer({ cwd: box.root, env: box.env });
  await Promise.all([server.connect(far), client.connect(near)]);
  const call = async (name: string, input: Record<string, unknown>): Promise<string> =>
    JSON.stringify((await client.callTool({ name, arguments: input })).content);

  expect(await call('learn_task', {})).toContain('[our-text].tidy');
  expect(await call('learn_answer', { answer: answerOf({ rows: [TIDY] }) })).toContain(
    '1 accepted',
  );
  expect(existsSync(join(box.root, LEARNED))).toBe(true);
});
