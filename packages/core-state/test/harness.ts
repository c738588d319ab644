import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { resumeRun, startRun } from '../src/index.js';
import type { ResumeOptions, Run, StartOptions } from '../src/index.js';
import { CODE, sourceOf } from './sample.js';

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'core-state-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface Project {
  files: Record<string, string>;
  stateDir: string;
  start: (options?: Partial<StartOptions>) => Promise<Run>;
  resume: (options?: Partial<ResumeOptions>) => Promise<Run>;
}

/** `b.js` and `a.js` are chunk 1, `c.js` is chunk 2, and `lib.js` is out of scope. */
export function project(changes: Record<string, string> = {}): Project {
  const files = { 'a.js': CODE, 'b.js': CODE, 'c.js': CODE, 'lib.js': CODE, ...changes };
  const base = { stateDir: temporaryFolder(), source: sourceOf(files) };
  const chunks = [
    { id: 'chunk-1', files: ['b.js', 'a.js'] },
    { id: 'chunk-2', files: ['c.js'] },
  ];
  const closing = (run: Run): Run => {
    onTestFinished(() => run.close());
    return run;
  };
  return {
    files,
    stateDir: base.stateDir,
    start: async (options) => closing(await startRun({ ...base, chunks, ...options })),
    resume: async (options) => closing(await resumeRun({ ...base, ...options })),
  };
}

/** Each file's reason, or its outcome when it has none, in the order a, b, c. */
export function states(run: Run, required?: string[]): string[] {
  return run.coverage(required).map((file) => file.reason ?? file.outcome);
}
