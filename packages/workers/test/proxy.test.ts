import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { forwardProxy } from './forward-proxy.js';
import { ANSWER, GOOD, bench } from './model-bench.js';
import { COMPATIBLE } from './wire-formats.js';

const host = 'models.test';

test('plain HTTP is forwarded by the proxy, except to loopback', async () => {
  const proxy = await forwardProxy();
  const env = { HTTP_PROXY: proxy.url };
  for (const options of [{ env, host }, { env }]) {
    expect(await (await bench(COMPATIBLE, [GOOD], options)).ask()).toEqual(ANSWER);
  }
  expect(proxy.asked).toEqual([expect.stringMatching(/^POST http:\/\/models\.test:\d+\/v1\//)]);
});

test('a proxy that refuses stops the review, at no charge and with no password shown', async () => {
  const proxy = await forwardProxy();
  const env = { http_proxy: proxy.url.replace('me:', 'other:') };
  const run = await bench(COMPATIBLE, [GOOD], { env, host });
  const error: unknown = await run.ask().catch((thrown: unknown) => thrown);
  const message = expect.stringContaining('proxy of http_proxy (it answered 407)');
  expect(error).toMatchObject({ code: 'model-unreachable', message });
  expect(inspect(error, { depth: null })).not.toContain('ssword');
  expect([new Set(run.ends), run.received]).toEqual([new Set(['released']), []]);
});
