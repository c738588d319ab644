import { fileURLToPath } from 'node:url';
import { parseSource } from '@bug-hunter/code-index';
import { expect, test } from 'vitest';
import { examine } from '../fuzz/examine.js';
import { tryShape } from '../fuzz/growth.js';
import { brokenInvariant } from '../fuzz/ir-invariants.js';
import { mutants } from '../fuzz/mutants.js';
import { seedsIn } from '../fuzz/seeds.js';
import { SHAPES } from '../fuzz/shapes/index.js';

const FIXTURES = ['test', 'src/models/javascript', 'src/models/python', 'src/models/go'].map(
  (folder) => fileURLToPath(new URL(`../../packages/analyzer/${folder}/fixtures`, import.meta.url)),
);

test('mutants of the fixtures break nothing', async () => {
  for (const project of mutants(FIXTURES.flatMap(seedsIn), 1, 30)) {
    expect((await examine(project)).faults, JSON.stringify(project)).toEqual([]);
  }
});

test('a small copy of each shape breaks nothing', async () => {
  for (const shape of SHAPES) {
    expect((await examine(shape.make(8))).faults, shape.name).toEqual([]);
  }
});

test('a broken invariant is noticed', async () => {
  const { ir } = await parseSource({ path: 'a.js', text: 'f(1)' });
  if (!ir) throw new Error('The sample was not parsed.');
  expect(brokenInvariant(ir, 'f(1)')).toBeUndefined();
  expect(brokenInvariant(ir, 'f')).toMatch(/span/);
  ir.operands[0] = ir.op.length;
  expect(brokenInvariant(ir, 'f(1)')).toMatch(/operand/);
});

test.each([
  [1, 0],
  [2, 1],
])('a time that grows with power %i gives %i faults', async (power, count) => {
  const shape = { name: 'a', limit: Infinity, make: (size: number) => ({ a: 'a'.repeat(size) }) };
  const { faults } = await tryShape(shape, 40, async ({ a = '' }) => ({
    faults: [],
    isRefused: false,
    seconds: a.length ** power,
  }));
  expect(faults).toHaveLength(count);
});
