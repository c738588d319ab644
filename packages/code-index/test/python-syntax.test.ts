import { expect, test } from 'vitest';
import { parseSource } from '../src/index.js';
import { withOlderSyntax } from '../src/python/newer-syntax.js';

test.each([
  'type Pair[T = int] = tuple[T, T]',
  'class Box[T: (int, str) = int, *Ts = *tuple[int, ...], **P = [int, str]](Base, total=False): pass',
  'async def first[\n  T = Literal["=", "]", ""],  # Why = this]\n  U=None,\n](items: list[T] = []) -> T: pass',
  'lazy import json, os.path as p',
  'if x:\n    lazy from . import a\n    y = 1; lazy import b',
  'all = [*row for row in rows]\nboth = {**one for one in many}\nsum(*row for row in rows)',
])('%j parses with no gap', async (code) => {
  const text = `${code}\ndef after(): pass\n`;
  const parsed = await parseSource({ path: 'a.py', text });
  expect(parsed).toMatchObject({ status: 'parsed', gaps: [] });
  expect(withOlderSyntax(text)).toHaveLength(text.length);
});

test('a lazy import gives what a plain one does', async () => {
  const parse = (text: string) => parseSource({ path: 'a.py', text });
  const lazy = await parse('lazy import os\nlazy from shop.db import run as go\n');
  const plain = await parse('import      os\nfrom      shop.db import run as go\n');
  expect(lazy).toMatchObject({ imports: plain.imports, ir: { specifiers: plain.ir?.specifiers } });
  expect(lazy.imports).toContain('os');
});

test.each([
  'from lazy import a\nfrom b.lazy import c\nfrom \\\n  lazy import d\nraise lazy from error',
  '# The type of x[\ny = rows[0]\nz[1] = 2',
  '"""The class Box[\n"""\ny = 1\ns = """]: """',
  'def f[T: Annotated[int, Field(gt=0)]](a=1): pass',
])('%j is left as it is', (text) => {
  expect(withOlderSyntax(text)).toBe(text);
});
