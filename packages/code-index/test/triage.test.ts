import { existsSync, readFileSync } from 'node:fs';
import { indexArtifactSchema, triageArtifactSchema } from '@bug-hunter/contracts';
import { SOURCE_EXTENSIONS } from '@bug-hunter/sources';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { triage } from '../src/index.js';
import { indexOf } from './memory-repository.js';

const app = {
  'src/web/z.js':
    "import { pack } from '../lib/pack.js';\napp.get('/', (req, res) => res.redirect(pack(req.query.a)));",
  'src/lib/pack.ts':
    "import { exec } from 'node:child_process';\nexport function pack(a) { exec(a); }",
  'src/lib/pack.test.ts': "import { pack } from './pack.js';",
  'src/lib/read.ts': "import 'node:fs';",
  'src/auth/paymentToken.ts': 'export const label = 1;',
  'colors.js': 'export const red = 1;',
};

describe('buildIndex', () => {
  it('links imports and calls', async () => {
    const index = await indexOf(app);
    expect(index.files['src/lib/pack.ts']).toMatchObject({
      symbols: [{ name: 'pack', kind: 'function', exported: true, lineStart: 2, lineEnd: 2 }],
      dependents: ['src/lib/pack.test.ts', 'src/web/z.js'],
      unresolvedDependencies: ['node:child_process'],
      trustBoundaries: ['process'],
      riskHint: 'high',
    });
    expect(index.callGraph['src/web/z.js']).toEqual({
      callees: ['src/lib/pack.ts'],
      unresolvedCalls: ['get', 'redirect'],
    });
    expect(index.metrics).toEqual({
      filesIndexed: 6,
      dependencyEdges: 2,
      symbolsIndexed: 3,
      callEdges: 1,
      trustBoundaryFiles: 3,
    });
    expect(indexArtifactSchema.parse(JSON.parse(JSON.stringify(index)))).toEqual(index);
  });

  it('treats the names of Object.prototype as any others', async () => {
    const index = await indexOf({
      'a.js': 'function toString() {} function __proto__() {} a.constructor();',
    });
    expect(JSON.stringify(index.symbolDefinitions)).toBe(
      '{"__proto__":["a.js"],"toString":["a.js"]}',
    );
    expect(index.callGraph['a.js']).toEqual({ callees: [], unresolvedCalls: ['constructor'] });
  });
});

describe('triage', () => {
  it('S2: ranks by what the code does, and by its path only second', async () => {
    const result = triage(await indexOf(app));
    expect(result.scanOrder).toEqual([
      'src/web/z.js',
      'src/lib/pack.ts',
      'src/lib/read.ts',
      'src/auth/paymentToken.ts',
      'colors.js',
    ]);
    expect(result.riskMap).toMatchObject({
      critical: ['src/web/z.js'],
      'context-only': ['src/lib/pack.test.ts'],
    });
    expect(result.domains.map(({ path, tier }) => `${path} ${tier}`)).toEqual([
      'src/web CRITICAL',
      'src/lib HIGH',
      'src/auth MEDIUM',
      '. LOW',
    ]);
    expect(triageArtifactSchema.parse(result)).toEqual(result);
  });

  it('S2: counts fan-in and package entry points', async () => {
    const importers = Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [`${name}.js`, "import './y.js';"]),
    );
    const index = await indexOf({
      ...importers,
      'package.json': '{"main":"z.js"}',
      'y.js': '',
      'z.js': '',
    });
    expect(triage(index).scanOrder).toEqual(['z.js', 'y.js', 'a.js', 'b.js', 'c.js']);
  });

  it('S2: keeps the full order in a large repository', async () => {
    const filler = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`a/${n}.js`, '']));
    const result = triage(await indexOf({ ...filler, ...app }));
    expect(result.strategy).toBe('large-codebase');
    expect(result.scanOrder).toHaveLength(255);
    expect(result.scanOrder.slice(0, 4)).toEqual(triage(await indexOf(app)).scanOrder.slice(0, 4));
  });

  it('S2: gives the same bytes in any arrival order', async () => {
    const entries = Object.entries(app);
    await fc.assert(
      fc.asyncProperty(
        fc.shuffledSubarray(entries, { minLength: entries.length }),
        async (shuffled) => {
          expect(JSON.stringify(await indexOf(Object.fromEntries(shuffled)))).toBe(
            JSON.stringify(await indexOf(app)),
          );
        },
      ),
      { seed: 1, numRuns: 15 },
    );
  });

  it('S1: places every extension of the catalog in both artifacts', async () => {
    const paths = [...SOURCE_EXTENSIONS.keys()].map((extension) => `a${extension}`).sort();
    const index = await indexOf(Object.fromEntries(paths.map((path) => [path, ''])));
    expect(Object.keys(index.files)).toEqual(paths);
    expect(triage(index).scanOrder).toEqual(paths);
  });

  it('narrows what is listed, not what is known', async () => {
    const index = await indexOf(app);
    expect(triage(index, { paths: ['src/lib/pack.ts'] }).files).toMatchObject([
      { path: 'src/lib/pack.ts', reasons: ['runs programs', 'is imported by a request handler'] },
    ]);
    expect(triageArtifactSchema.parse(triage(index, { paths: [] }))).toMatchObject({
      totalFiles: 0,
      fileBudget: 30,
    });
  });
});

const samples = new URL('../../../../shared/data/protocol-samples/', import.meta.url);

it.skipIf(!existsSync(samples))('reads the protocol samples (skipped when they are absent)', () => {
  const read = (name: string): unknown => JSON.parse(readFileSync(new URL(name, samples), 'utf8'));
  expect(indexArtifactSchema.parse(read('index-sample.json'))).toEqual(read('index-sample.json'));
  expect(triageArtifactSchema.parse(read('triage-sample.json'))).toEqual(
    read('triage-sample.json'),
  );
});
