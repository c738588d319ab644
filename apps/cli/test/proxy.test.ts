/* eslint-disable @nx/enforce-module-boundaries -- The test servers are not published. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { forwardProxy } from '../../../packages/workers/test/forward-proxy.js';
import { modelServer } from '../../../packages/workers/test/model-server.js';
import { COMPATIBLE } from '../../../packages/workers/test/wire-formats.js';
import { TOKEN, openPullRequest } from './pull-request.js';
import { BUG, CLEAN, Sandbox } from './sandbox.js';

const HOST = 'service.test';

/** The same server over TLS, under a name that only the proxy can find. The box trusts it. */
async function secured(plain: string, box: Sandbox): Promise<URL> {
  const [key, cert] = [join(box.home, 'key.pem'), join(box.home, 'cert.pem')];
  const kind = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1'.split(' ');
  const names = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=DNS:${HOST}`];
  execFileSync('openssl', [...kind, ...names, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  box.env['NODE_EXTRA_CA_CERTS'] = cert;
  const { port, pathname } = new URL(plain);
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (client) => {
    const onward = connect(Number(port), '127.0.0.1').on('error', () => client.destroy());
    client.on('error', () => onward.destroy());
    client.pipe(onward).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return new URL(`https://${HOST}:${(server.address() as AddressInfo).port}${pathname}`);
}

test('a model is reached through HTTPS_PROXY', async () => {
  const box = new Sandbox({ 'a.go': 'package main\n' });
  const server = await modelServer(COMPATIBLE, () => ({ text: '{"findings": []}' }));
  const [proxy, url] = [await forwardProxy(), await secured(server.url, box)];
  const scan = ['scan', '--model', COMPATIBLE.model, '--base-url', url.href, '--backoff-ms', '0'];

  box.env['HTTPS_PROXY'] = proxy.url.replace('me:', 'other:');
  const refused = await box.run(...scan);
  expect([refused.status, server.received]).toEqual([2, []]);
  expect(refused.stderr).toContain('through the proxy of HTTPS_PROXY (it answered 407)');

  box.env['HTTPS_PROXY'] = proxy.url;
  expect(await box.run(...scan)).toMatchObject({ status: 0 });
  expect(new Set(proxy.asked)).toEqual(new Set([`CONNECT ${url.host}`]));
}, 60_000);

test('a review is posted through HTTPS_PROXY', async () => {
  const { box, github } = await openPullRequest({ 'a.js': CLEAN }, { 'a.js': BUG });
  const [proxy, url] = [await forwardProxy(), await secured(github.url, box)];
  Object.assign(box.env, { GITHUB_TOKEN: TOKEN, HTTPS_PROXY: proxy.url });
  await box.run('scan', '--format', 'json', '--output', 'report.json');
  const ending = await box.run('comment', '--report', 'report.json', '--api-url', url.href);
  expect(ending).toMatchObject({ status: 0, stderr: '' });
  expect(github.comments).toMatchObject([{ path: 'a.js' }]);
  expect(new Set(proxy.asked)).toEqual(new Set([`CONNECT ${url.host}`]));
}, 60_000);
