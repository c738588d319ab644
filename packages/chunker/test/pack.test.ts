import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packChunks, type ChunkOptions, type SizedFile } from '../src/index.js';

const sized = (tokens: number[]): SizedFile[] =>
  tokens.map((count, index) => ({ path: `${(index * 7919) % 10007}.ts`, tokens: count }));
const sizes = (tokens: number[], options?: ChunkOptions): number[] =>
  packChunks(sized(tokens), options).map((chunk) => chunk.files.length);

test('C1: by default a chunk holds at most 30 files and 48,000 tokens', () => {
  expect(sizes(Array<number>(65).fill(1))).toEqual([30, 30, 5]);
  expect(sizes([24_000, 24_000, 1])).toEqual([2, 1]);
  expect(packChunks([])).toEqual([]);
});

test('C1: any input is packed greedily, in order and within both limits', () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(150), { maxLength: 120, size: 'max' }),
      fc.integer({ min: 1, max: 900 }),
      fc.integer({ min: 1, max: 30 }),
      (tokens, maxSourceTokens, maxFiles) => {
        const files = sized(tokens);
        const chunks = packChunks(files, { maxSourceTokens, maxFiles });
        expect(chunks.flatMap((chunk) => chunk.files)).toEqual(files.map((file) => file.path));
        let at = 0;
        chunks.forEach((chunk, index) => {
          const own = tokens.slice(at, (at += chunk.files.length));
          expect(chunk.id).toBe(`chunk-${index + 1}`);
          expect(chunk.tokens).toBe(own.reduce((a, b) => a + b));
          expect(chunk.oversized).toBe(chunk.tokens > maxSourceTokens);
          expect(own.length).toBeLessThanOrEqual(chunk.oversized ? 1 : maxFiles);
          const nextFits = chunk.tokens + (tokens[at] ?? Infinity) <= maxSourceTokens;
          expect(nextFits && own.length < maxFiles).toBe(false);
        });
      },
    ),
    { seed: 1 },
  );
});

test('C2: chunkSize gives fixed counts, and an explicit token limit still holds', () => {
  const large = Array<number>(5).fill(50_000);
  expect(sizes(large, { chunkSize: 2 })).toEqual([2, 2, 1]);
  expect(packChunks(sized(large), { chunkSize: 2 }).some((chunk) => chunk.oversized)).toBe(false);
  expect(sizes(large, { chunkSize: 4, maxSourceTokens: 150_000 })).toEqual([3, 2]);
  expect(sizes(Array<number>(50).fill(1), { chunkSize: 40, maxFiles: 5 })).toEqual([40, 10]);
});

test('C3: a file over the budget stands alone, even beside empty files', () => {
  const chunks = packChunks(sized([0, 48_001, 0, 48_000]));
  expect(chunks.map((chunk) => [chunk.files.length, chunk.oversized])).toEqual([
    [1, false],
    [1, true],
    [2, false],
  ]);
});

test('S2: 10,000 files keep their order, and a repeated path keeps its first place', () => {
  const files = sized(Array<number>(10_000).fill(2_000));
  const packed = packChunks([...files, ...files.toReversed()]).flatMap((chunk) => chunk.files);
  expect(packed).toEqual(files.map((file) => file.path));
});

test.each([{ chunkSize: 0 }, { maxFiles: 31 }, { maxSourceTokens: NaN }, { chunkSize: 1.5 }])(
  'the error for %o names the option',
  (options) => expect(() => packChunks([], options)).toThrow(Object.keys(options)[0]),
);

test('the error for a bad token count names the file', () => {
  expect(() => packChunks([{ path: 'a.ts', tokens: -1 }])).toThrow('"a.ts" is -1');
});
