import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { parseSource } from '../src/index.js';
import { SYNTAX_RULES } from '../src/internal.js';

const require = createRequire(import.meta.url);
const hasCompiler = (): boolean => require.resolve('ts-morph') in require.cache;

test('the compiler is loaded for a script, and not for the list of rules or for Python', async () => {
  await parseSource({ path: 'a.py', text: 'a = {1: 2, 1: 3}' });
  expect(hasCompiler()).toBe(false);
  await parseSource({ path: 'a.js', text: 'a = 1' });
  expect(hasCompiler()).toBe(true);
});

test('each rule has the file of its id, and each such file is listed', () => {
  const files = readdirSync(new URL('../src/syntax-rules', import.meta.url));
  expect([...SYNTAX_RULES.map(({ id }) => `${id}.ts`), 'index.ts', 'rule.ts'].sort()).toEqual(
    files.sort(),
  );
});
