import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from '../src/internal.js';

// Built from parts, so that secret scanners leave this file alone.
const filler = 'a1B2'.repeat(9);

test.each([
  ['const key = "ghp_', filler, '";'],
  ['id: AKIA', 'Q7'.repeat(8), ''],
  ['new Client("sk-', `ant-api03-${filler}`, '")'],
  ['stripe("sk_live_', filler, '")'],
  ['Authorization: Bearer ', filler, ''],
  ['jwt = eyJ', `${filler}.eyJ${filler}.${filler}`, ';'],
  ['postgres://app:', 'hunter2', '@db/app'],
  ["const dbPassword = '", 'hunter2!', "';"],
  ['{ "api_key": "', 'abcdef', '" }'],
  ["jwt.sign({ id }, '", 'plum-orchard', "')"],
  ["cookieParser('", 'plum-orchard', "')"],
  ['if (password === "', 'letmein', '")'],
  ['-----BEGIN RSA PRIVATE KEY-----', filler, '-----END RSA PRIVATE KEY-----'],
])('masks the secret after %s', (before, secret, after) => {
  expect(maskSecrets(before + secret + after)).toBe(before + '*'.repeat(secret.length) + after);
});

test.each([
  `db.query("SELECT 1 WHERE password = '" + req.body.password + "'")`,
  "db.query(`SELECT 1 WHERE password = '${password}'`)",
  'url = "/login?password="+password+"&next="',
  'const password = req.body.password;',
  'connect(`mysql://${user}:${password}@db`)',
  'process.env.npm_config_registry_of_the_project',
  "{ token: 'Identifier', class: 'sk-circle-with-a-long-name' }",
])('leaves the code alone: %s', (code) => {
  expect(maskSecrets(code)).toBe(code);
});

test('masking keeps every column and line in place', () => {
  const part = fc.constantFrom('password', '=', '"', ' ', '\n', 'ghp_', filler, '://u:', '@', '😀');
  fc.assert(
    fc.property(fc.array(part, { size: 'medium' }), (parts) => {
      const lengths = (text: string): number[] => text.split('\n').map((line) => line.length);
      expect(lengths(maskSecrets(parts.join('')))).toEqual(lengths(parts.join('')));
    }),
    { seed: 1 },
  );
});
