import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { applyRemoval } from '../harness/cuts.js';
import type { Removal } from '../harness/manifest.js';
import { reportRemovals } from '../harness/removals-report.js';
import type { Finding } from '../harness/scan.js';

function cut(text: string, cuts: Removal['cuts']): string {
  const folder = mkdtempSync(join(tmpdir(), 'removal-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.js'), text);
  applyRemoval(folder, { file: 'a.js', cuts });
  return readFileSync(join(folder, 'a.js'), 'utf8');
}

test('cuts by the places of the unedited file, and moves no line', () => {
  const cuts: Removal['cuts'] = [
    { from: [1, 1], to: [1, 3], text: 'X' },
    { from: [1, 4], to: [3, 2] },
  ];
  expect(cut('abcd\r\nef\r\ngh\r\n', cuts)).toBe('Xc\r\n\r\nh\r\n');
  expect(() => cut('ab\n', [{ from: [1, 1], to: [1, 9] }])).toThrow('no place 1:9');
});

function shares(fields: Partial<Finding>): string | undefined {
  const finding = {
    ...{ fingerprint: 'f', ruleId: 'weakened-access', claim: '', cwes: ['CWE-862'] },
    ...{ file: 'other.js', line: 1, ...fields },
  };
  const lines = reportRemovals([
    {
      ...{ id: 'one', repo: 'acme/shop', commit: '', language: 'javascript', kind: 'guard' },
      removal: { file: 'routes.js', cuts: [{ from: [10, 1], to: [10, 5] }] },
      route: { method: 'PUT', path: '/notes/{id}', file: 'notes.js', line: 20, endLine: 30 },
      schemaVersion: 1,
      scan: { tool: { name: 't' }, complete: true, unanalysedFiles: [], findings: [finding] },
    },
  ]);
  return lines
    .find((line) => line.startsWith('  all'))
    ?.match(/\d\/1/g)
    ?.join(' ');
}

test.each<[Partial<Finding>, string]>([
  [{}, '0/1 0/1'],
  [{ file: 'routes.js', line: 11 }, '1/1 0/1'],
  [{ file: 'routes.js', line: 14 }, '0/1 0/1'],
  [{ file: 'routes.js', line: 10, cwes: ['CWE-89'] }, '0/1 0/1'],
  [{ entryPoints: [{ method: 'PUT', path: '/api/notes/{noteId}' }] }, '1/1 0/1'],
  [{ entryPoints: [{ method: 'GET', path: '/notes/{id}' }] }, '0/1 0/1'],
  [{ ruleId: 'unchecked-owner', steps: [{ file: 'notes.js', line: 25 }] }, '1/1 1/1'],
])('the new finding %j counts as %s', (fields, expected) => {
  expect(shares(fields)).toBe(expected);
});
