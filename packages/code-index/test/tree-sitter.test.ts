import { describe, expect, it } from 'vitest';
import { parseSource } from '../src/index.js';
import type { ParsedSource } from '../src/index.js';
import { readTree } from '../src/tree-sitter/read-tree.js';

const parse = (text: string, path = 'a.py'): Promise<ParsedSource> => parseSource({ path, text });
const FINE = 'def fine():\n    pass\n';

describe('tree-sitter', () => {
  it('recovers from an error in Python and says where it was', async () => {
    const { gaps, symbols } = await parse(`def broken():\n    a = 1 ?? 2\n${FINE}`);
    expect(gaps).toMatchObject([{ line: 2, symbol: 'broken', reason: 'parse-error' }]);
    expect(symbols.at(-1)?.name).toBe('fine');
  });

  it.each<[string, (n: number) => string, number]>([
    ['sums', (n) => `x = a${' + a'.repeat(n)}`, 1400],
    ['method chains', (n) => `a${'.b(c)'.repeat(n)}`, 700],
    ['lists', (n) => `x = ${'['.repeat(n)}${']'.repeat(n)}`, 290],
    ['calls', (n) => `${'f('.repeat(n)}${')'.repeat(n)}`, 140],
  ])('has one limit for %s, whether or not the stack would hold', async (_, make, allowed) => {
    expect((await parse(make(allowed))).status).toBe('parsed');
    const justOver = await parse(make(allowed * 2.2));
    expect(justOver.status).toBe('too-deep');
    expect(await parse(make(20_000))).toEqual(justOver);
  });

  it.each([
    'type B struct{}',
    'type B int // kind',
    'var a int',
    'const (\na = 1\n)',
    'func f() {}',
  ])('reads Go that ends in `%s` with no line break as it does with one', async (last) => {
    const { gaps, symbols } = await parse(`package a\n${last}`, 'a.go');
    expect(gaps).toEqual([]);
    expect(symbols).toEqual((await parse(`package a\n${last}\n`, 'a.go')).symbols);
  });

  it('gives up on brackets that never close, and on code that the lexer rereads without end', async () => {
    expect((await parse('('.repeat(5000), 'a.go')).status).toBe('too-deep');
    expect((await parse('/*'.repeat(50_000))).status).toBe('too-deep');
    expect((await parse(FINE + '    # value = compute(value)\n'.repeat(1000))).status).toBe(
      'parsed',
    );
    expect((await parse(FINE)).symbols).toMatchObject([{ name: 'fine', start: 0 }]);
  });

  it('starts afresh after a trap, also for files that were already waiting', async () => {
    const expected = await parse(FINE);
    const trap = readTree('python', FINE, (root, { parser }) => {
      // The parser's address is now outside the instance's memory.
      Object.assign(parser, [0x7ffffff0]);
      return { root, tree: parser.parse(FINE) };
    });
    const waiting = parse(FINE);
    await expect(trap).rejects.toThrow(/out of bounds/);
    expect(await waiting).toEqual(expected);
    expect((await parse('package a\nfunc f() {}', 'a.go')).symbols).toHaveLength(1);
  });
});
