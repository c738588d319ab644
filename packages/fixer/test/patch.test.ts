import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { applyFixes, type FileChange, type FixReport } from '../src/index.js';
import { renderPatch } from '../src/patch.js';

function folder(changes: readonly FileChange[]): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-fixer-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  mkdirSync(join(root, 'lib'));
  for (const { path, before } of changes) writeFileSync(join(root, path), before);
  return root;
}

it('git turns any text into any other with the patch, whatever its comments say', () => {
  const piece = fc.constantFrom(
    'a',
    'é',
    '\n',
    '\r\n',
    '\r',
    '\ufeff',
    '--- a/x',
    '\\',
    '@@ ',
    ' ',
  );
  const text = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join(''));
  const changes = fc
    .sample(fc.tuple(text, text), { seed: 6, numRuns: 200 })
    .filter(([before, after]) => before !== after)
    .map(([before, after], at) => ({ path: `${at}${[' b', 'é', ''][at % 3]}.js`, before, after }));
  const detail = 'x\ndiff --git a/evil b/evil\n--- /dev/null\n+++ b/evil\n@@ -0,0 +1 @@\n+evil';
  const report: FixReport = {
    ...{ schemaVersion: 1, artifact: 'fix-report', checked: [], files: [], notices: [] },
    outcomes: [
      { bugId: 'a', severity: 'Low', file: 'a', lines: '1', claim: '', status: 'fixed', detail },
    ],
  };
  const root = folder(changes);
  const env = { PATH: process.env['PATH'], GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', ['apply', '--whitespace=nowarn'], {
    cwd: root,
    env,
    input: renderPatch(report, changes),
  });
  for (const { path, after } of changes) expect(readFileSync(join(root, path), 'utf8')).toBe(after);
  expect(readdirSync(root)).not.toContain('evil');
});

it.each<[string, (root: string) => void]>([
  ['has changed', (root) => writeFileSync(join(root, 'lib/b.js'), 'edited')],
  ['is gone', (root) => rmSync(join(root, 'lib/b.js'))],
  [
    'behind a link',
    (root) => {
      renameSync(join(root, 'lib'), join(root, 'moved'));
      symlinkSync(join(root, 'moved'), join(root, 'lib'), 'junction');
    },
  ],
  [
    'no plain file',
    (root) => {
      renameSync(join(root, 'lib/b.js'), join(root, 'c.js'));
      symlinkSync('../c.js', join(root, 'lib/b.js'));
    },
  ],
])('applies nothing when one file %s', (reason, disturb) => {
  const changes = ['a.js', 'lib/b.js'].map((path) => ({ path, before: 'old', after: 'new' }));
  const root = folder(changes);
  disturb(root);
  const before = readdirSync(root, { recursive: true });
  expect(() => applyFixes(root, changes)).toThrow(reason);
  expect(readFileSync(join(root, 'a.js'), 'utf8')).toBe('old');
  expect(readdirSync(root, { recursive: true })).toEqual(before);
});
