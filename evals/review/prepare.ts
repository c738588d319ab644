import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { STUDY, type StudyCase } from './cases.js';
import { filesIn, givesAnswers } from './source.js';
import type { Arm, CaseFolder } from './wrappers/case-folder.js';

const WRAPPERS = 'wrappers.mjs';

/** One file with no imports, so that a study outlives the checkout that prepared it. */
export async function writeWrappers(work: string): Promise<void> {
  await build({
    entryPoints: [join(STUDY, 'wrappers', 'main.ts')],
    outfile: join(work, WRAPPERS),
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
}

/** The repository has no commit. Its index marks the root, and lists what .gitignore would hide. */
export function writeTree(folder: CaseFolder, { set }: StudyCase, exported: string): void {
  const draft = `${folder.tree}.draft`;
  rmSync(draft, { recursive: true, force: true });
  for (const file of filesIn(exported)) {
    if (set === 'python' && givesAnswers(file)) continue;
    mkdirSync(dirname(join(draft, file)), { recursive: true });
    copyFileSync(join(exported, file), join(draft, file));
  }
  // Inside a Git hook, the variables of Git would point it at the user's own repository.
  const options = { cwd: draft, env: { PATH: process.env['PATH'] } };
  execFileSync('git', ['init', '--quiet', '--template='], options);
  execFileSync('git', ['add', '--intent-to-add', '--force', '.'], options);
  renameSync(draft, folder.tree);
}

/** The two commands and the instructions. The logs stay as they are. */
export function writeTools(folder: CaseFolder, { scope }: StudyCase): void {
  writeFileSync(folder.scopeFile, `${scope}\n`);
  for (const wrapper of ['read', 'review']) {
    const script = `#!/bin/sh\nhere=$(cd "$(dirname "$0")" && pwd)\nexec node "$here/../${WRAPPERS}" "$here" ${wrapper} "$@"\n`;
    writeFileSync(join(folder.path, wrapper), script, { mode: 0o755 });
  }
  for (const name of ['baseline.md', 'hunter.md', 'skeptic.md']) {
    const text = readFileSync(join(STUDY, name), 'utf8')
      .replaceAll('{case}', folder.path)
      .replaceAll('{scope}', scope === '.' ? 'the whole repository' : `the folder \`${scope}\``);
    writeFileSync(join(folder.path, name), text);
  }
}

export function reset(folder: CaseFolder, arm: Arm): void {
  const artifacts = arm === 'review' ? [join(folder.tree, '.bug-hunter')] : [];
  for (const path of [folder.of(arm), ...artifacts]) rmSync(path, { recursive: true, force: true });
}
