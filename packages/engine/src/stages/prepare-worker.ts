import { resolve } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { hypothesesSchema, type RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import { commandWorker, type CommandWorker } from '@bug-hunter/workers';
import type { ScanOptions } from '../options.js';
import type { WorkerOptions } from '../worker-options.js';

export interface Worker {
  backEnd: CommandWorker;
  settings: WorkerOptions;
  /** The user's hypotheses. */
  leads: RetrievalHypothesis[];
}

/** Runs before any source is read, so that a mistake is reported at once. */
export function prepareWorker({
  worker: settings,
  cwd,
  env = {},
}: ScanOptions): Worker | undefined {
  if (settings === undefined) return undefined;
  return {
    backEnd: commandWorker({ ...settings, cwd, env }),
    settings,
    leads: readLeads(cwd, settings.hypothesesFile),
  };
}

export function readLeads(cwd: string, name: string | undefined): RetrievalHypothesis[] {
  return name === undefined ? [] : readJsonFile(resolve(cwd, name), hypothesesSchema, { name });
}
