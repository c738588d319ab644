import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AdaptivePlan } from '@bug-hunter/adaptive-policy';
import { vi } from 'vitest';
import type { ScanOptions } from '../src/index.js';
import * as opening from '../src/stages/open-run.js';
import type { Project } from './project.js';

/** Writes an input file beside the project, and gives its path. */
export function input(project: Project, name: string, value: unknown): string {
  const file = join(project.home, name);
  writeFileSync(file, typeof value === 'string' ? value : JSON.stringify(value));
  return file;
}

export function hasArtifact(project: Project, name: string): boolean {
  return existsSync(join(project.root, '.bug-hunter', name));
}

export function artifact<T = Record<string, unknown>>(project: Project, name: string): T {
  return JSON.parse(readFileSync(join(project.root, '.bug-hunter', name), 'utf8')) as T;
}

export function savedPlan(project: Project): AdaptivePlan {
  return artifact<AdaptivePlan>(project, 'adaptive-plan.json');
}

/** Scans, and gives the files of each chunk of the real ledger, in its order. */
export async function chunksOf(
  project: Project,
  options: Partial<ScanOptions> = {},
): Promise<string[][]> {
  const spy = vi.spyOn(opening, 'openRun');
  try {
    await project.scan(options);
    const run = await (spy.mock.results[0]?.value as ReturnType<typeof opening.openRun>);
    return run.chunks.map(({ files }) => [...files]);
  } finally {
    spy.mockRestore();
  }
}

/** Options that abort a scan once this chunk is committed. */
export function stopAfter(chunkId: string): Partial<ScanOptions> {
  const controller = new AbortController();
  return {
    signal: controller.signal,
    onProgress(event) {
      if (event.type !== 'ledger' || event.phase !== 'after-commit') return;
      if (event.chunkId === chunkId) controller.abort(new Error('stopped'));
    },
  };
}

export function manyFiles(count: number): Record<string, string> {
  const names = Array.from({ length: count }, (_, at) => `f${String(at).padStart(3, '0')}.js`);
  return Object.fromEntries(names.map((name, at) => [name, `export const n = ${at};\n`]));
}
