import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { findAttack } from '../src/rules/redos/attack.js';
import { analyzeProject } from './project.js';

const SLOW = [
  [/^(a+)+$/, Infinity],
  [/^(\w|\d)*$/, Infinity],
  [/^(?:a|A)*$/i, Infinity],
  [/^"(?:\\.|[^"])*"$/, Infinity],
  [/^(?=(a*)*b)/, Infinity],
  [/^(['"])(?:\s*,\s*)*\1/, Infinity],
  [/^(\p{L}+ ?)+$/u, Infinity],
  [/^\d*\d*\d*x/, 3],
  [/\s*,?\s*;/, 3],
  [/\s+$/, 2],
  [/a*b/, 2],
  [/^\s+|\s+$/g, 2],
  [/^\d*\.?\d+%$/, 2],
  [/\/\*[^]*?\*\//, 2],
  [/\b[\w-]+=/, 2],
  [/<[^>]*>/g, 2],
];

test.each(SLOW)('%s has degree %d, and the engine cannot finish its attack', (regex, degree) => {
  const attack = findAttack(regex);
  expect(attack).toMatchObject({ degree });
  // Each of these takes minutes, so no machine is fast enough to beat the timeout.
  const repeats = { 2: 1_000_000, 3: 20_000 }[degree] ?? 60;
  const text = attack.prefix + attack.pump.repeat(repeats) + attack.suffix;
  const search = () => runInNewContext("text.replace(regex, '')", { text, regex }, { timeout: 60 });
  expect(search).toThrow(/timed out/);
});

test.each([
  /^\s+/,
  /\s+/g,
  /(a+)+/,
  /a*b/y,
  /(?<!\s)\s+$/,
  /\b\w+=/,
  /\s{1,100}$/,
  /^(?:[a-z]+\.)*[a-z]+$/,
  /^"(?:\\.|[^"\\])*"$/,
  /^(?:(?=(a+))\1)+$/,
  /^(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,}$/,
])('%s has no attack', (regex) => {
  expect(findAttack(regex)).toBe('none');
});

test('a pattern that is too large is unknown, not safe', () => {
  expect(findAttack(/(?:(?:a{99}){99}){99}b+$/)).toBe('unknown');
});

test('a verdict that a memo has kept as JSON gives the same finding, and a damaged one is ignored', async () => {
  const files = {
    'index.js': String.raw`export const isName = (text) => /^(\w+\s?)+$/.test(text);`,
  };
  const memo = new Map();
  const cold = await analyzeProject(files, { memo });
  expect(cold.claims.map(({ ruleId }) => ruleId)).toEqual(['redos']);
  const recalling = (value) => ({ memo: { get: value, set: () => undefined } });
  const asJson = (key) => JSON.parse(JSON.stringify(memo.get(key)));
  expect(await analyzeProject(files, recalling(asJson))).toEqual(cold);
  expect(
    await analyzeProject(
      files,
      recalling(() => ({ pump: 1 })),
    ),
  ).toEqual(cold);
  expect(
    (
      await analyzeProject(
        files,
        recalling(() => 'none'),
      )
    ).claims,
  ).toEqual([]);
});

test('a quadratic pattern is told from an input that can be long', async () => {
  const text = `
const app = require('express')();
const trim = (text) => text.replace(/\\/+$/, '');
const signedIn = (req, res, next) => (req.session.user ? next() : res.sendStatus(401));
app.post('/long', signedIn, (req, res) => res.json(trim(req.body.path)));
app.get('/short', (req, res) => res.json(trim(String(req.query.path))));
app.listen(3000);`;
  const { claims } = await analyzeProject({ 'server.js': text });
  expect(claims.map(({ claim }) => claim)).toEqual([expect.stringMatching(/^The request body/)]);
});
