import type { Task, TaskReply } from './task.js';

export const MODEL_ROLES = ['hunter', 'skeptic', 'referee'] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** A read-only look at the repository. */
export interface PromptTool {
  name: string;
  description: string;
  /** A JSON Schema of an object. */
  inputSchema: Record<string, unknown>;
  /** Takes unchecked input and gives bounded text. Bad input gives a sentence that says so. */
  run(input: unknown): string;
}

/** All that a model or an agent needs to answer one task. */
export interface TaskPrompt<Role extends string = ModelRole> {
  role: Role;
  promptVersion: string;
  /** The same for every task of the role, so a provider can cache it. */
  system: string;
  /** Holds repository text only as marked data. */
  user: string;
  /** The length of the start of `user` that every task of the run has, and that a provider can cache. */
  briefLength?: number;
  /** How many claims a judge is to give verdicts on. They are numbered from 1. */
  claims?: number;
  /** A JSON Schema of an object. Every field is required, and no other is allowed. */
  answerSchema: Record<string, unknown>;
  tools: PromptTool[];
  /** Further calls of a tool read nothing, and only ask for the answer. */
  maxToolCalls: number;
}

/** Whatever answers prompts: a model API, or a script in a test. */
export interface ModelBackEnd {
  /** Names the model that answers this role. It is part of the cache key, and holds no secret. */
  identity(role: ModelRole): string;
  /** The answer is parsed JSON, unchecked. It must end soon after `signal` aborts. A throw stops the review. */
  answer(
    task: Task,
    prompt: TaskPrompt<ModelRole | 'fixer'>,
    signal: AbortSignal,
  ): Promise<TaskReply>;
}
