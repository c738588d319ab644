import { expect, it } from 'vitest';
import { parseSource } from '../src/index.js';

const times = (count: number, line: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => line(at)).join('');

it('reads a long block of Python comments, and counts the lines after it', async () => {
  const text = `${'# a line of an ordinary comment\n'.repeat(5000)}a = {'k': 1,\n'k': 2}\n`;
  const { ir, gaps } = await parseSource({ path: 'a.py', text });
  expect(gaps).toEqual([]);
  expect(ir?.faults).toMatchObject([{ trigger: expect.stringContaining('line 5001 ') }]);
});

it('keeps a Python string whose lines look like comments', async () => {
  const lines = '# heading\n'.repeat(100);
  const text = `a = """\n${lines}# end"""\n# comment\ndef after(): pass\n`;
  const { ir, symbols, gaps } = await parseSource({ path: 'a.py', text });
  expect(gaps).toEqual([]);
  expect(ir?.strings).toContain(`\n${lines}# end`);
  expect(symbols.at(-1)).toMatchObject({ name: 'after', lineStart: 104 });
});

it.each([
  ['a.js', `x = ${'a ? b : '.repeat(1400)}c`],
  ['b.py', `x = ${'a if b else '.repeat(1400)}c`],
  ['c.py', `x = a${' or a'.repeat(1400)}`],
  ['d.py', `x = a${' % a'.repeat(1400)}`],
])('reads a chain in %s that is just under the limit', async (path, text) => {
  expect((await parseSource({ path, text })).status).toBe('parsed');
});

it('gives closures that share a variable a graph of linear size', async () => {
  const text = `let x; ${'f(() => { x = g(x) });'.repeat(1000)}`;
  const { ir } = await parseSource({ path: 'a.js', text });
  expect(ir?.operands.length).toBeLessThan(text.length);
});

it.each([
  ['a.js', `while (a) {${times(2000, (at) => `var b${at} = a; if (a) break;`)}}`],
  ['a.py', times(2000, (at) => `from m${at} import *\nb\n`)],
])('refuses %s, whose graph would be of quadratic size', async (path, text) => {
  expect((await parseSource({ path, text })).status).toBe('too-deep');
});
