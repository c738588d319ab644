import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createResolver } from '../src/index.js';
import { snapshotOf } from './memory-repository.js';

const empty = (...paths: string[]): Record<string, string> =>
  Object.fromEntries(paths.map((path) => [path, '']));

const monorepo = {
  'package.json': {
    name: 'root',
    private: true,
    imports: { '#db': { node: './src/db.js' }, '#built/*': './dist/*.js' },
    dependencies: { alias: 'file:./packages/plain' },
  },
  'tsconfig.json': '\uFEFF{ // comment\r\n "extends": ["@missing/config", "./config/base"], }',
  'config/base.json': { compilerOptions: { baseUrl: '..', paths: { '@app/*': ['src/*'] } } },
  'packages/core/package.json': {
    name: '@acme/core',
    exports: {
      '.': { types: './dist/index.d.ts', require: './dist/cjs/index.cjs' },
      './tools/*': './dist/tools/*.js',
    },
    bin: { core: 'dist/cli.js' },
    dependencies: { zod: '1' },
    peerDependencies: { express: '1' },
    devDependencies: { vitest: '1' },
  },
  'packages/plain/package.json': { name: 'plain', main: 'lib/main', types: 'types.d.ts' },
  'packages/odd/package.json': { name: 'odd', main: 'target/start.js' },
  'packages/odd/tsconfig.json': { compilerOptions: { outDir: 'target', rootDir: 'code' } },
  'packages/bundle/package.json': { name: 'bundle', main: 'dist/bundle.umd.js' },
  'packages/config/package.json': { name: '@acme/config' },
  'packages/config/base.json': { compilerOptions: { paths: { shared: ['../plain/lib/main.js'] } } },
  'web/package.json': { name: 'web', private: true },
  'web/tsconfig.json': { references: [{ path: './tsconfig.app.json' }] },
  'web/tsconfig.app.json': { extends: '@acme/config/base.json' },
  'old/jsconfig.json': { compilerOptions: { baseUrl: 'js' } },
  'test/fixtures/koa/package.json': { name: 'koa' },
  'node_modules/express/package.json': { name: 'express' },
  ...empty(
    'src/db.ts',
    'src/view.tsx',
    'src/esm.mts',
    'src/dir/index.js',
    'src/both.js',
    'src/both.d.ts',
    'src/Card.vue',
    'src/a.css',
    'src/é #.js',
  ),
  ...empty(
    'packages/core/src/index.ts',
    'packages/core/src/cli.ts',
    'packages/core/src/tools/zip.ts',
    'packages/core/dist/cli.js',
  ),
  ...empty(
    'packages/plain/lib/main.js',
    'packages/plain/types.d.ts',
    'packages/odd/code/start.ts',
    'packages/bundle/src/index.ts',
  ),
  ...empty(
    'web/index.js',
    'web/src/lib/api.ts',
    'old/js/store.js',
    'old/js/http.js',
    'test/fixtures/koa/index.js',
    'node_modules/express/index.js',
  ),
};

describe('resolve', () => {
  const resolver = createResolver(snapshotOf(monorepo));

  it.each([
    ['src/a.ts', './db.js', 'src/db.ts'],
    ['src/a.ts', './view', 'src/view.tsx'],
    ['src/a.ts', './esm.mjs', 'src/esm.mts'],
    ['src/a.ts', './dir', 'src/dir/index.js'],
    ['src/dir/a.js', '.', 'src/dir/index.js'],
    ['src/a.ts', './both', 'src/both.js'],
    ['src/a.ts', './Card.vue', 'src/Card.vue'],
    ['src/a.ts', './Card', 'src/Card.vue'],
    ['src/a.ts', './é #', 'src/é #.js'],
    ['src/a.ts', './db?worker', 'src/db.ts'],
    ['src/a.ts', '@app/db', 'src/db.ts'],
    ['src/a.ts', 'src/db', 'src/db.ts'],
    ['src/a.ts', '#db', 'src/db.ts'],
    ['src/a.ts', '#built/view', 'src/view.tsx'],
    ['src/a.ts', '@acme/core', 'packages/core/src/index.ts'],
    ['src/a.ts', '@acme/core/tools/zip', 'packages/core/src/tools/zip.ts'],
    ['packages/core/src/cli.ts', '@acme/core', 'packages/core/src/index.ts'],
    ['src/a.ts', 'plain', 'packages/plain/lib/main.js'],
    ['src/a.ts', '../packages/plain', 'packages/plain/lib/main.js'],
    ['src/a.ts', 'alias', 'packages/plain/lib/main.js'],
    ['src/a.ts', 'odd', 'packages/odd/code/start.ts'],
    ['src/a.ts', 'bundle', 'packages/bundle/src/index.ts'],
    ['web/src/a.ts', 'shared', 'packages/plain/lib/main.js'],
    ['web/src/a.ts', '$lib/api', 'web/src/lib/api.ts'],
    ['old/js/a.js', 'store', 'old/js/store.js'],
    ['old/js/a.js', 'http', undefined],
    ['src/a.ts', 'express', undefined],
    ['src/a.ts', 'koa', undefined],
    ['src/a.ts', './a.css', undefined],
    ['src/a.ts', './missing', undefined],
    ['src/a.ts', '../../src/db', undefined],
    ['src/a.ts', '', undefined],
  ])('%s imports %j', (from, specifier, expected) => {
    expect(resolver.resolve(from, specifier)).toBe(expected);
  });

  it('S3: reads and names only what the snapshot lists, each file once', () => {
    const reads: string[] = [];
    const files = {
      ...monorepo,
      'src/tsconfig.json': {
        extends: '../../../outside.json',
        compilerOptions: { paths: { '*': ['/*', '../../*'] } },
      },
    };
    const bounded = createResolver(snapshotOf(files, reads));
    const part = fc.constantFrom(
      '..',
      '.',
      '',
      'src',
      'db',
      '@acme',
      'core',
      'plain',
      'package.json',
      '__proto__',
    );
    fc.assert(
      fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
        const found = bounded.resolve('src/a.ts', parts.join('/'));
        return found === undefined || Object.hasOwn(files, found);
      }),
      { seed: 1, numRuns: 300 },
    );
    expect(reads).toContain('src/tsconfig.json');
    expect(reads).toEqual([...new Set(reads)].filter((path) => Object.hasOwn(files, path)));
  });

  it.each([
    ['tsconfig.json', '{ "compilerOptions": ', true],
    ['tsconfig.json', { extends: './tsconfig.json' }, true],
    ['tsconfig.json', '['.repeat(20_000), true],
    [
      'tsconfig.json',
      {
        extends: 3,
        references: [null],
        compilerOptions: { baseUrl: 1, paths: { '*': [1], a: null } },
      },
      false,
    ],
    ['package.json', '<<<<<<< HEAD', true],
    ['package.json', 'null', true],
    ['package.json', { name: 1, main: [], exports: 4, bin: [null], dependencies: 'a' }, false],
  ])('carries on past a broken %s (%#)', (path, content, isReported) => {
    const broken = createResolver(snapshotOf({ [path]: content, ...empty('b.js') }));
    expect([...broken.resolveAll('a.js', ['./b', 'a', 'library'])]).toEqual([['./b', 'b.js']]);
    expect(broken.packages().flatMap((found) => found.entries)).toEqual([]);
    if (isReported)
      expect(broken.problems()).toEqual([expect.stringContaining(`${path} is broken`)]);
  });
});

describe('packages', () => {
  it('maps entry points back to source', () => {
    const packages = createResolver(snapshotOf(monorepo)).packages();
    expect(packages.find((found) => found.name === '@acme/core')).toEqual({
      dir: 'packages/core',
      name: '@acme/core',
      private: false,
      entries: ['packages/core/src/index.ts', 'packages/core/src/tools/zip.ts'],
      bins: ['packages/core/src/cli.ts'],
      dependencies: ['express', 'zod'],
    });
    expect(Object.fromEntries(packages.map((found) => [found.dir, found.entries]))).toMatchObject({
      '.': [],
      'packages/bundle': ['packages/bundle/src/index.ts'],
      'packages/odd': ['packages/odd/code/start.ts'],
      'packages/plain': ['packages/plain/lib/main.js'],
      web: ['web/index.js'],
    });
  });
});
