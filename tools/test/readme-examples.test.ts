import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, it, onTestFinished } from 'vitest';
import { readmeBlock } from '../packed-package.mjs';
import { findEntries, listPackages, root } from '../workspace.mjs';

const libraries = listPackages().filter(({ directory }) => 'index' in findEntries(directory));

it.each(libraries)('the README example of $folder runs', ({ directory, manifest }) => {
  const example = readmeBlock(directory, 'ts');
  expect(example, 'the first ts block').toContain(`from '${manifest.name}'`);

  const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-readme-'));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));

  // Only this package and those that it declares are in reach, as built, through their `exports`.
  const declared = { ...manifest.dependencies, ...manifest.devDependencies };
  for (const name of [manifest.name, ...Object.keys(declared)]) {
    const link = join(scratch, 'node_modules', name);
    const installed = [directory, root].map((folder) => join(folder, 'node_modules', name));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(installed.find((path) => existsSync(path)) ?? directory, link, 'junction');
  }

  const script = join(scratch, 'example.mjs');
  const compilerOptions = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2023 };
  writeFileSync(script, ts.transpileModule(example, { compilerOptions }).outputText);

  const cwd = join(scratch, 'empty');
  mkdirSync(cwd);
  const { status, stderr } = spawnSync(process.execPath, [script], {
    cwd,
    env: { ...process.env, TMPDIR: scratch, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch },
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(status, stderr).toBe(0);
});
