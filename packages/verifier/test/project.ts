import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { verify } from '../src/index.js';
import type { VerificationPlanInput, VerifyOptions } from '../src/index.js';

export type Checks = VerificationPlanInput['checks'];

export function project(files: Record<string, string> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-verify-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export const node = (code: string, ...args: string[]) => [process.execPath, '-e', code, ...args];
export const exit = (code: number) => node(`process.exit(${code})`);

export function runChecks(checks: Checks, options: Partial<VerifyOptions> = {}) {
  const root = options.root ?? project();
  return verify({ schemaVersion: 1, checks }, { env: process.env, ...options, root });
}
