import { expect, test } from 'vitest';
import { analyzeProject } from './project.js';

const times = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const handler = (body) => ({
  'app.js': `const { exec } = require('child_process');
module.exports = (req, res) => {\nconst x = req.query.x;\n${body}\n};`,
});

test('a chain of copies that is too long to follow leaves a gap', async () => {
  const copies = times(600, (at) => `const o${at + 1} = { ...o${at}, k${at}: 1 };`);
  const { gaps } = await analyzeProject(handler(`const o0 = {};\n${copies}`));
  expect(gaps).toMatchObject([{ file: 'app.js', reason: 'over-budget' }]);
});

test("a search from a wrapper's caller that runs out of steps leaves a gap there", async () => {
  const values = times(25_000, (at) => `a${at},`);
  const body = `const run = (v) => exec(v);\nrun([${values}].join());\nrun(x);`;
  const { gaps } = await analyzeProject(handler(body));
  expect(gaps).toContainEqual(expect.objectContaining({ line: 5, reason: 'over-budget' }));
});

test('an argument far down a list reaches its parameter', async () => {
  const run = `function run(${times(40, (at) => `p${at},`)} last) { exec(last); }`;
  const claimsFor = async (args) => (await analyzeProject(handler(`${run} run(${args});`))).claims;
  expect(await claimsFor(`${'1, '.repeat(40)}x`)).toHaveLength(1);
  expect(await claimsFor(`${'x, '.repeat(40)}1`)).toHaveLength(0);
});

test('a search for the origin of a role that runs out of steps leaves a gap', async () => {
  const values = times(25_000, (at) => `a${at},`);
  const body = `const role = [${values}].join();\nif (role === 'admin') res.end();`;
  const { gaps } = await analyzeProject(handler(body));
  expect(gaps.map(({ detail }) => detail.split(':')[0])).toContain('client-chosen-role');
});
