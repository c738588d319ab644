import { resolve } from 'node:path';
import { BugHunterError, readJsonFile } from '@bug-hunter/contracts';
import { hypothesesSchema } from '@bug-hunter/retrieval-planner';
import { commandWorker } from '@bug-hunter/workers';
import { MODEL, WORKER } from '../hunters.js';
import type { ScanOptions } from '../options.js';
import { DEPTHS } from '../reviewer-options.js';
import type { Hunt } from './hunt.js';
import { runModelReview } from './run-model-review.js';
import { runWorkers } from './run-workers.js';

/** The worker or the model that reviews each chunk after the analyzer. */
export interface Hunter {
  name: string;
  /** Reviews the chunks that lack its evidence. */
  review(hunt: Omit<Hunt, 'leads'>): Promise<void>;
}

/** Runs before any source is read, so that a mistake is reported at once. */
export function prepareHunter(options: ScanOptions): Hunter | undefined {
  const { worker, reviewer, cwd, env = {} } = options;
  if (worker && reviewer) {
    throw new BugHunterError('invalid-option', 'A scan cannot have both a model and a worker.', {
      hint: 'Run one scan for each.',
    });
  }
  if (worker) {
    const own = { backEnd: commandWorker({ ...worker, cwd, env }), settings: worker, plans: {} };
    const leads = readLeads(cwd, worker.hypothesesFile);
    return {
      name: WORKER,
      review: (hunt) => runWorkers({ ...hunt, leads }, own, options),
    };
  }
  if (reviewer === undefined) return undefined;
  if (!DEPTHS.includes(reviewer.depth ?? 'full')) {
    throw new BugHunterError('invalid-option', `depth is ${JSON.stringify(reviewer.depth)}.`, {
      hint: `Give ${DEPTHS.join(' or ')}.`,
    });
  }
  const leads = readLeads(cwd, reviewer.hypothesesFile);
  return { name: MODEL, review: (hunt) => runModelReview({ ...hunt, leads }, reviewer, options) };
}

function readLeads(cwd: string, name: string | undefined): Hunt['leads'] {
  return name === undefined ? [] : readJsonFile(resolve(cwd, name), hypothesesSchema, { name });
}
