import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { compileExample, packedProblems } from '../packed-package.mjs';
import { publishingProblems } from '../published-package.mjs';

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
    'LICENSE is not packed',
    './index.d.ts is not packed',
    'index.js imports ./chunk.js, which is neither packed nor declared',
    'index.js imports lmdb, which is neither packed nor declared',
  ]);
});

it('publint and are-the-types-wrong each report what is wrong with a tarball', async () => {
  const exports = { types: './index.d.cts', default: './index.js' };
  const manifest = { name: 'a', version: '1.0.0', type: 'module', exports, bin: './lost.js' };
  const directory = folder({
    'package.json': JSON.stringify(manifest),
    'index.js': 'export const a = 1;',
    'index.d.cts': 'export declare const a: 1;',
  });
  const cwd = folder({});
  execFileSync('tar', ['czf', 'a.tgz', '-C', tmpdir(), basename(directory)], { cwd });
  expect(await publishingProblems(join(cwd, 'a.tgz'))).toEqual([
    expect.stringMatching(/^publint: .*lost\.js/),
    expect.stringMatching(/^are-the-types-wrong: .*FalseCJS/),
  ]);
});

it('G1: an example with a type error is reported', () => {
  const project = folder({ 'example.ts': 'export const n: number = "1";' });
  expect(compileExample(project, { lib: ['es5'], types: [] })).toContain('TS2322');
});
