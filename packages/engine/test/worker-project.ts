import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Claim, Hypothesis, Task } from '@bug-hunter/contracts/internal';
import type { RetrievalPlan } from '@bug-hunter/retrieval-planner';
import type { ScanOptions, ScanResult } from '../src/index.js';
import type { WorkerOptions } from '../src/internal.js';
import { Project } from './project.js';

export const GO = 'package main\n\nfunc last(xs []int) int {\n\treturn xs[len(xs)]\n}\n';
export const KEY = 'a-key-of-no-known-shape';

export interface Call {
  pid: number;
  task: Task;
  files: string[];
  hypotheses: Hypothesis[];
  retrievalPlan: RetrievalPlan;
  cachedFacts: unknown;
}

export function claim(fields: Partial<Claim> = {}): Claim {
  return {
    bugId: 'BUG-1',
    severity: 'High',
    category: 'logic',
    file: 'a.go',
    lines: '4',
    claim: 'The index is past the end.',
    evidence: '`return xs[len(xs)]`',
    runtimeTrigger: 'any call',
    crossReferences: [`${fields.file ?? 'a.go'}:3`],
    confidenceScore: 90,
    ...fields,
  };
}

/** A project with one file a chunk, reviewed by the real process `fixtures/fake-worker.cjs`. */
export class WorkerProject extends Project {
  constructor(files: Record<string, string> = { 'a.go': GO }) {
    super(files);
    this.script({});
  }

  script(steps: Record<string, object[]>): this {
    writeFileSync(join(this.home, 'script.json'), JSON.stringify(steps));
    return this;
  }

  /** The workers that started since the last look. */
  calls(): Call[] {
    const log = join(this.home, 'calls');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    rmSync(log, { force: true });
    return lines.map((line) => JSON.parse(line) as Call);
  }

  hunt(worker: Partial<WorkerOptions> = {}, rest: Partial<ScanOptions> = {}): Promise<ScanResult> {
    return this.scan({ ...this.hunting(worker), ...rest });
  }

  hunting(worker: Partial<WorkerOptions> = {}): Partial<ScanOptions> {
    const script = fileURLToPath(new URL('./fixtures/fake-worker.cjs', import.meta.url));
    const command =
      `"${process.execPath}" "${script}" "${this.home}" {findingsJson} {factsJson} {statePath} ` +
      '{chunkFilesJson} {hypothesesJson} {retrievalPlanJson} {cachedFactsJson}';
    return {
      env: { ...this.options.env, XDG_CACHE_HOME: join(this.home, 'cache'), MODEL_KEY: KEY },
      chunkSize: 1,
      threads: 1,
      worker: { command, backoffMs: 0, concurrency: 1, ...worker },
    };
  }
}
