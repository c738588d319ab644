import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareFindings, type RememberedFinding } from '../src/index.js';
import { findRenames } from '../src/renames.js';

const SEEDED = { seed: 6, numRuns: 200 };
const few = (...values: string[]): fc.Arbitrary<string> => fc.constantFrom(...values);

/** So few values that twins are common. */
const findings: fc.Arbitrary<RememberedFinding[]> = fc
  .array(
    fc.record({
      file: few('a.js', 'b.js'),
      line: fc.integer({ min: 1, max: 50 }),
      symbol: fc.option(few('f', 'g'), { nil: undefined }),
      anchor: few('x', 'y'),
      context: few('c', 'd'),
      sources: fc.option(
        fc.array(fc.record({ input: few('query.a', 'body.b'), via: few('/p', '/q') }), {
          minLength: 1,
          maxLength: 2,
        }),
        { nil: undefined },
      ),
    }),
    { maxLength: 8 },
  )
  .map((all) =>
    all.map((one, at) => ({ ...one, fingerprint: `v1:${at}`, severity: 'High', claim: 'A bug.' })),
  );

it('puts each finding in exactly one list, and pairs none twice', () => {
  fc.assert(
    fc.property(findings, findings, (earlier, later) => {
      const changes = compareFindings(earlier, later, {
        fateOf: ({ file }) => (file === 'a.js' ? 'scanned' : 'not-scanned'),
      });
      const { added, unchanged, resolved, notRescanned, earlierOf } = changes;
      for (const [parts, whole] of [
        [[...added, ...unchanged], later],
        [[...resolved, ...notRescanned, ...earlierOf.values()], earlier],
      ] as const) {
        expect([parts.length, new Set(parts).size]).toEqual([whole.length, whole.length]);
      }
      expect(resolved.filter(({ file }) => file !== 'a.js')).toEqual([]);
    }),
    SEEDED,
  );
});

it('sees no change in moved lines, renamed files, new wording or another order', () => {
  const renames = new Map([['a.js', 'c.js']]);
  fc.assert(
    fc.property(findings, (earlier) => {
      const later = earlier.toReversed().map((one, at) => ({
        ...one,
        ...{ file: renames.get(one.file) ?? one.file, line: 99 - one.line },
        ...{ claim: 'Reworded.', fingerprint: `v1:other-${at}` },
      }));
      expect(compareFindings(earlier, later, { renames })).toMatchObject({
        added: [],
        resolved: [],
      });
    }),
    SEEDED,
  );
});

it('counts each added finding as new and each removed one as resolved, even among twins', () => {
  fc.assert(
    fc.property(findings, findings, (kept, extra) => {
      const grown = compareFindings(kept, [...extra, ...kept]);
      expect([grown.added.length, grown.resolved.length]).toEqual([extra.length, 0]);
      const shrunk = compareFindings([...extra, ...kept], kept);
      expect([shrunk.added.length, shrunk.resolved.length]).toEqual([0, extra.length]);
    }),
    SEEDED,
  );
});

it('pairs renamed files by their words, each with one other', () => {
  const text = 'function total(prices) { return prices.reduce((sum, price) => sum + price, 0); }';
  const renames = findRenames(
    new Map(
      Object.entries({ 'a/x.js': 'same', 'a/y.js': 'same', 'sum.js': text, 'z.js': 'a b c' }),
    ),
    new Map(
      Object.entries({
        ...{ 'b/y.js': 'same', 'b/x.js': 'same', 'other.js': 'd e f' },
        'total.js': `export ${text.replaceAll(' ', '\n')}`,
      }),
    ),
  );
  expect(Object.fromEntries(renames)).toEqual({
    'a/x.js': 'b/x.js',
    'a/y.js': 'b/y.js',
    'sum.js': 'total.js',
  });
});
