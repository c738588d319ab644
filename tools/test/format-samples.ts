import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from '../workspace.mjs';

/** The id of the one finding in `shop`, the repository that the samples describe. */
export const BUG = 'be58df90';

export function sample(name: string): string {
  return join(root, 'tools/test/fixtures/formats', name);
}

export function sampleJson(name: string): Record<string, unknown> {
  return JSON.parse(readFileSync(sample(name), 'utf8'));
}

export function emptyFolder(): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'bug-hunter-formats-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function copyOf(name: string): string {
  const folder = emptyFolder();
  cpSync(sample(name), folder, { recursive: true });
  return folder;
}
