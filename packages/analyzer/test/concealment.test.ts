import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

test.each([
  [`'kumquat-9'`, `'*********'`],
  [`b"kumquat-9"`, `b"*********"`],
  [`Rb'kumquat-9'`, `Rb'*********'`],
  [`"""kumquat-9"""`, `"""*********"""`],
  [`u'''kumquat\n-9'''`, `u'''*******\n**'''`],
  [`'kumquat' '''-9'''`, `'******** *******'`],
])('a Python secret written as %j is concealed', async (literal, shown) => {
  const { claims, concealed } = await analyzeProject({ 'app.py': `SECRET_KEY = ${literal}\n` });
  expect(claims.map(({ ruleId }) => ruleId)).toEqual(['hard-coded-credential']);
  expect(JSON.stringify(claims)).not.toContain('kumquat');
  expect(concealed.get('app.py')).toBe(`SECRET_KEY = ${shown}\n`);
});

test('a key of development settings is concealed, though it is not reported', async () => {
  const { claims, concealed } = await analyzeProject({ 'dev.py': `SECRET_KEY = 'kumquat-9'\n` });
  expect(claims).toEqual([]);
  expect(concealed.get('dev.py')).not.toContain('kumquat');
});

test.each([
  ['a table', `KINDS = {'db_password': 'kumquat-9'}\n`],
  ['the key of a mapping', `JWT_KEY = 'kumquat-9'\nprint({}[JWT_KEY])\n`],
  ['a test factory', `import factory\nclass A(factory.Factory):\n    password = 'kumquat-9'\n`],
  [
    'code that cannot run',
    `from flask import request\ndef a():\n    given = request.form['password']\n    return False\n    password = given\n    return password == 'kumquat-9'\n`,
  ],
])('what may be a secret in %s is concealed, though it is not reported', async (_, text) => {
  const { claims, concealed } = await analyzeProject({ 'app.py': text });
  expect(claims).toEqual([]);
  expect(concealed.get('app.py')).toContain('*********');
});
