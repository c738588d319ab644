import type { ModelRole, PromptTool, TaskFailure } from '@bug-hunter/contracts/internal';
import type { ScanOptions } from '../options.js';
import type { Depth } from '../reviewer-options.js';
import type { ScanResult } from '../scan.js';

/** What every call needs to find a review. Each may come from another process. */
export type AgentPlace = Pick<
  ScanOptions,
  'cwd' | 'confineTo' | 'env' | 'stateDir' | 'signal' | 'onProgress' | 'now' | 'toolVersion'
>;

/** These are kept with the review, so only its start names them. */
export interface AgentStartOptions
  extends
    AgentPlace,
    Pick<ScanOptions, 'paths' | 'config' | 'include' | 'exclude' | 'threads' | 'outDir' | 'base'>,
    Pick<ScanOptions, 'failOn' | 'strict' | 'maxSourceTokens' | 'adaptiveProfile'> {
  depth?: Depth;
}

export interface AgentNextOptions extends AgentPlace {
  /** A run's id. By default, the newest agent review of the repository that holds `cwd`. */
  run?: string;
  /** Hands out a further task while others are unanswered, instead of the first of those again. */
  another?: boolean;
  /** Opens the tasks that have used up their attempts again. */
  retry?: boolean;
  /** Hands out only the Hunter's tasks, or only those of the Skeptic and the Referee. */
  role?: 'hunter' | 'judge';
}

export type AgentTool = Omit<PromptTool, 'run'>;

export interface AgentTask {
  /** Names this attempt of this task. It holds only letters, digits and dashes. */
  ticket: string;
  role: ModelRole;
  promptVersion: string;
  instructions: string;
  /** Holds repository text only as marked data. */
  text: string;
  /** The length of the start of `text` that every task of the review has. */
  briefLength: number;
  /** What the same reader has had with an earlier task: that start, and this role's instructions, tools and schema. */
  known: { brief: boolean; role: boolean };
  answerSchema: Record<string, unknown>;
  tools: AgentTool[];
  /** For all tools together. */
  maxToolCalls: number;
  /** What was wrong with the attempt before this one. */
  lastFailure?: TaskFailure;
}

export type AgentStep = { run: string } & (
  | { status: 'task'; task: AgentTask; chunks: { done: number; total: number } }
  /** Every task that is left has been handed out, or is another role's. */
  | { status: 'wait'; tickets: string[] }
  | ({ status: 'done' } & ScanResult)
);

export interface AgentReceipt {
  run: string;
  /** `retry`: mend the answer. `failed`: the task has no attempt left. `stale`: it was taken back. */
  status: 'accepted' | 'retry' | 'failed' | 'stale';
  /** The ticket had been answered before. This is that outcome, and nothing changed. */
  repeated: boolean;
  failure?: TaskFailure;
  /** For the mended answer. When it is absent, the task will be handed out again. */
  ticket?: string;
}
