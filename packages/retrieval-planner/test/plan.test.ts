import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { planRetrieval, sourceReader, type RetrievalOptions } from '../src/index.js';

const fn = (name: string, lineStart: number, lineEnd: number) => ({
  name,
  kind: 'function',
  lineStart,
  lineEnd,
});
const size = { estimatedTokens: 1000, lineCount: 100 };
const index: RetrievalOptions['index'] = {
  schemaVersion: 1,
  files: {
    'route.js': {
      ...size,
      dependencies: ['db.js'],
      calls: ['query'],
      symbols: [fn('get', 11, 20)],
    },
    'db.js': {
      ...size,
      dependencies: ['pool.js'],
      riskHint: 'critical',
      trustBoundaries: ['data-store'],
      symbols: [fn('open', 1, 50), fn('query', 51, 55)],
    },
    'pool.js': size,
    'app.js': { ...size, dependencies: ['route.js'] },
    'notes.js': size,
    'text.js': { ...size, symbols: [fn('toString', 1, 4)] },
  },
};
const plan = (hypothesis: object, options: Partial<RetrievalOptions> = {}) =>
  planRetrieval({ index, hypotheses: [{ id: 'H1', ...hypothesis }], ...options });

describe('what is chosen', () => {
  it('R1: direct evidence comes first, even before a dependency that scores higher', () => {
    const { selected } = plan({
      file: 'route.js',
      relatedFiles: ['notes.js'],
      symbols: ['toString'],
    });
    expect(selected.map(({ file, score }) => [file, score])).toEqual([
      ['route.js', 100],
      ['text.js', 90],
      ['notes.js', 80],
      ['db.js', 90],
      ['app.js', 47],
    ]);
  });

  it('R3: each item has its reasons, symbols and slices', () => {
    const { selected } = plan({ file: 'route.js', lines: '12-13' }, { dependencyHops: 2 });
    expect(selected[0]).toMatchObject({
      reasons: ['named by H1'],
      slices: [{ lineStart: 11, lineEnd: 20 }],
      symbols: [{ ...fn('get', 11, 20), score: 23 }],
    });
    expect(selected.slice(1).map(({ reasons }) => reasons)).toEqual([
      ['dependency of route.js, hop 1', 'critical risk', 'trust boundary: data-store'],
      ['dependent of route.js, hop 1'],
      ['dependency of db.js, hop 2'],
    ]);
  });

  it('reads absolute and Windows paths', () => {
    const files = {
      'C:\\repo\\src\\a.js': { ...size, dependencies: ['C:\\repo\\src\\b.js'] },
      'C:\\repo\\src\\b.js': size,
    };
    const made = plan(
      { file: '.\\src\\a.js', crossReferences: ['c:\\repo\\src\\b.js:50:3 (the sink)'] },
      { index: { schemaVersion: 2, repoRoot: 'C:\\repo', files } },
    );
    expect(made.selected).toMatchObject([
      { file: 'src/a.js', slices: [] },
      { file: 'src/b.js', slices: [{ lineStart: 40, lineEnd: 60 }] },
    ]);
  });
});

describe('budgets', () => {
  it('R2: slices cost only their own tokens, and a miss does not end the walk', () => {
    const made = plan({ file: 'route.js', lines: '12' }, { maxTokens: 200 });
    expect(made.selected.map((item) => [item.file, item.estimatedTokens])).toEqual([
      ['route.js', 100],
      ['db.js', 50],
    ]);
    expect(made.omitted).toMatchObject([{ file: 'app.js', reason: 'token-budget' }]);
    const later = plan({ file: 'route.js', relatedFiles: ['notes.js'] }, { maxTokens: 1100 });
    expect(later.selected.map(({ file }) => file)).toEqual(['route.js', 'db.js']);
  });

  it('R2: with the source, a slice is counted and not estimated', () => {
    const access = {
      readSource: () => 'abc\n'.repeat(100),
      countTokens: (text: string) => text.length,
    };
    expect(plan({ file: 'route.js', lines: '12' }, access).selected[0]?.estimatedTokens).toBe(40);
  });

  it('R2: mandatory files over either limit enter, and are reported', () => {
    for (const limit of [{ maxFiles: 1 }, { maxTokens: 1999 }]) {
      const made = plan({ files: ['route.js', 'pool.js'] }, limit);
      expect(made).toMatchObject({ selectedFileCount: 2, budgetExceededByMandatoryFiles: true });
      expect(made.warnings).toHaveLength(1);
    }
  });

  it('R2: a mandatory file that is missing or outside the root is reported, never read', () => {
    const home = mkdtempSync(join(tmpdir(), 'retrieval-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const root = join(home, 'repo');
    mkdirSync(root);
    writeFileSync(join(home, 'outside.js'), 'x');
    writeFileSync(join(root, 'new.js'), 'x'.repeat(40));
    symlinkSync(join(home, 'outside.js'), join(root, 'link.js'));
    const files = ['../outside.js', 'gone.js', 'link.js', join(root, 'new.js')];
    const made = plan({ files }, { root, readSource: sourceReader(root) });
    expect(made.selected).toMatchObject([{ file: 'new.js', estimatedTokens: 10 }]);
    expect(made.omitted.map((o) => o.reason)).toEqual(['outside-root', 'not-found', 'not-found']);
    expect(made.warnings).toHaveLength(3);
  });

  it('names a bad field', () => {
    expect(() => plan({}, { maxFiles: 0 })).toThrow(/maxFiles/);
    expect(() => plan({ files: 'a.js' })).toThrow(/hypotheses\[0\]\.files/);
  });
});
