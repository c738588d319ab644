import { expect, test } from 'vitest';
import { proxyFor } from '../src/proxy.js';

const env = { HTTPS_PROXY: 'secure.test:3128', HTTP_PROXY: 'http://plain.test' };

test('each scheme has its own variable, and the lower-case one wins', () => {
  expect(proxyFor('https://api.test', env)?.uri).toBe('http://secure.test:3128');
  expect(proxyFor('http://api.test', env)?.uri).toBe('http://plain.test');
  expect(proxyFor('http://api.test', { ...env, http_proxy: 'a' })?.variable).toBe('http_proxy');
  expect(proxyFor('http://api.test', { ...env, HTTP_PROXY: ' ' })).toBeUndefined();
});

test.each([
  ['localhost:11434', '', true],
  ['127.8.0.1', '', true],
  ['[::1]:80', '', true],
  ['[::ffff:127.0.0.1]', '', true],
  ['127.0.0.1.api.test', '', false],
  ['api.test', '*', true],
  ['api.corp.test', 'other.test, CORP.test', true],
  ['api.corp.test', '.corp.test', true],
  ['api.corp.test.', '*.corp.test', true],
  ['mycorp.test', 'corp.test,,.', false],
  ['api.test', 'api.test:443', true],
  ['api.test:8443', 'api.test:443', false],
  ['10.1.2.3', '10.0.0.0/8', true],
  ['11.1.2.3', '10.0.0.0/8,2.3,11.0.0.0/99', false],
  ['[fd00::5]', 'fd00::/8', true],
  ['[fd00::5]:8443', '[fd00::5]:8443', true],
])('%s under NO_PROXY=%j goes direct: %s', (host, NO_PROXY, direct) => {
  expect(proxyFor(`https://${host}/v1`, { ...env, NO_PROXY }) === undefined).toBe(direct);
});

test('a proxy of another kind is refused without being quoted, and only when it is needed', () => {
  const socks = { HTTPS_PROXY: 'socks5://me:secret@proxy.test' };
  expect(() => proxyFor('https://api.test', socks)).toThrow(
    /^HTTPS_PROXY is not an http or https URL.$/,
  );
  expect(proxyFor('https://localhost', socks)).toBeUndefined();
});
