import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Snapshot } from '@bug-hunter/contracts';
import { onTestFinished } from 'vitest';
import { decode, openSnapshot } from '../src/index.js';
import type { OpenedSnapshot, SnapshotOptions } from '../src/index.js';

export type Files = Record<string, string | Uint8Array>;

export const env = { PATH: process.env['PATH'], GIT_CONFIG_NOSYSTEM: '1' };

export function write(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function folder(files: Files = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sources-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

export function commit(root: string): string {
  git(root, 'init', '-q', '-b', 'main');
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Change');
  return root;
}

export function open(cwd: string, options: Partial<SnapshotOptions> = {}): Promise<OpenedSnapshot> {
  return openSnapshot({ cwd, env, ...options });
}

/** The file's text, or why it has none. */
export function textOf(snapshot: Snapshot, path: string): string {
  const read = snapshot.read(path);
  return read.ok ? decode(read.bytes).text : `<${read.reason}>`;
}

export function pathsOf(files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => path);
}
