import type { ModelBackEnd, Task, TaskPrompt } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import type { DriveOptions, Review, Setting } from '@bug-hunter/review';
import type { Slice } from '@bug-hunter/review/internal';
import type { Graph } from './hunt/library.js';
import type { WorkerOptions } from './worker-options.js';

export const DEPTHS = ['routes', 'full', 'findings'] as const;
export type Depth = (typeof DEPTHS)[number];

/** A model review that is open, for whoever puts its tasks to a model. */
export interface ReviewSession {
  run: Run;
  review: Review;
  /**
   * The prompt of a leased task. What it shows, and what its tools read, is stored with the task.
   * A reader who has answered the earlier tasks `isContinued`, and is not told their facts.
   */
  prompt(task: Task, isContinued?: boolean): Promise<TaskPrompt>;
  /** An earlier scan's answer to a leased task, for `review.reuse`. */
  recall(task: Task): Promise<unknown>;
  /** Puts every task to a back end, as a scan does by default. `changes` replace its settings. */
  drive(backEnd: ModelBackEnd, changes?: Partial<DriveOptions>): Promise<void>;
}

/** What a session's prompts are made from. */
export interface ReviewMaterial {
  root: string;
  setting: Setting;
  /** Where the repository's secrets are. From these, a later process makes the same mask. */
  secrets?: readonly { file: string; start: number; end: number; isUsed: boolean }[];
  graph?: Graph;
  context(chunk: { id: string; files: readonly string[] }): Promise<readonly Slice[]>;
}

/** A model that reviews each chunk after the analyzer, as Hunter, Skeptic and Referee. */
export interface ReviewerOptions extends Pick<
  WorkerOptions,
  'concurrency' | 'maxRetries' | 'backoffMs' | 'failFast' | 'hypothesesFile' | 'retrieval'
> {
  backEnd: ModelBackEnd;
  /**
   * `routes` (the default) reads the entry points and what they run. `full` (that of the profile
   * `assurance`) reads the whole scope, and `findings` only the analyzer's findings and hypotheses.
   */
  depth?: Depth;
  /** Adds calibration examples to every task, and not only to doubtful ones. */
  examples?: boolean;
  /** It can read files without our tools, as a coding agent can, so its answers rest on all of them. */
  unseenReads?: boolean;
  /** Packs smaller chunks, unless their size is given. A resume keeps the chunks that it has. */
  affordableChunkTokens?: number;
  /** A lease that is not answered in this time counts as a failed attempt. */
  leaseMs?: number;
  /** Takes the place of the scan's own loop. On a resume, it decides whether to call `review.requeue`. */
  conduct?(session: ReviewSession, material: ReviewMaterial): Promise<void>;
}
