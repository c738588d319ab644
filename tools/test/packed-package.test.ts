import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { compileExample, packedProblems } from '../packed-package.mjs';

function folder(files: Record<string, string>): string {
  const directory = mkdtempSync(join(tmpdir(), 'bug-hunter-packed-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return directory;
}

it('G1: a tarball must hold its docs, its entry points and what they import', () => {
  const exports = { types: './index.d.ts', default: './index.js' };
  const directory = folder({
    'package.json': JSON.stringify({ name: 'a', exports, dependencies: { zod: '4' } }),
    'index.js': 'import "node:fs"; import "zod/v4"; import "./chunk.js"; await import("lmdb");',
  });
  expect(packedProblems(directory, ['package.json', 'index.js'])).toEqual([
    'README.md is not packed',
    './index.d.ts is not packed',
    'index.js imports ./chunk.js, which is neither packed nor declared',
    'index.js imports lmdb, which is neither packed nor declared',
  ]);
});

it('G1: an example with a type error is reported', () => {
  const project = folder({ 'example.ts': 'export const n: number = "1";' });
  expect(compileExample(project, { lib: ['es5'], types: [] })).toContain('TS2322');
});
