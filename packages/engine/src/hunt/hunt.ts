import type { Analysis } from '@bug-hunter/analyzer';
import type { CodeIndex } from '@bug-hunter/code-index';
import type { Run } from '@bug-hunter/core-state';
import type { RetrievalHypothesis, RetrievalPlan } from '@bug-hunter/retrieval-planner';
import type { DriveOptions } from '@bug-hunter/review';
import type { Library } from '@bug-hunter/review/internal';
import type { Policy } from '../stages/choose-policy.js';
import type { Repository } from '../stages/open-repository.js';
import type { Plan } from '../stages/plan-chunks.js';
import type { Sources } from '../stages/read-sources.js';
import type { ScanSecrets } from '../stages/scan-secrets.js';
import type { WorkerOptions } from '../worker-options.js';
import type { AnswerCache } from './answer-cache.js';
import type { Graph } from './library.js';
import type { Retriever } from './retrieve-context.js';

/** What a scan knows once the analyzer has run. */
export interface Known {
  repository: Repository;
  sources: Sources;
  secrets: ScanSecrets;
  index: CodeIndex;
  analysis: Analysis;
  graph: Graph;
  /** The text that a model may be shown. */
  library: Library;
}

/** What a worker's or a model's review works on. */
export interface Hunt extends Known, Pick<Plan, 'depth' | 'routes' | 'diff'> {
  run: Run;
  policy: Policy;
  /** The user's hypotheses. */
  leads: readonly RetrievalHypothesis[];
}

/** What the driver lends a back end for one review. */
export interface Means {
  retriever: Retriever;
  cache: AnswerCache | undefined;
  driving: Omit<DriveOptions, 'answer' | 'recall'>;
  /** By chunk, for `workers.json`. */
  plans: Record<string, RetrievalPlan>;
}

/** The back end that reviews each chunk after the analyzer: a model's roles, or a command. */
export interface Reviewer {
  /** The hunter that its findings name. */
  name: string;
  settings: Pick<WorkerOptions, 'concurrency' | 'failFast' | 'hypothesesFile'>;
  /** It can read files without our tools. */
  unseenReads: boolean;
  /** Who answers a role's tasks. */
  identity(role: string): string;
  conduct(hunt: Hunt, means: Means): Promise<void>;
}
