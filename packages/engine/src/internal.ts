export { describeTools as agentTools } from '@bug-hunter/review/internal';
export {
  agentTaskText,
  nextAgentTask,
  startAgentReview,
  submitAgentAnswer,
  useAgentTool,
} from './agent/agent-review.js';
export type {
  AgentNextOptions,
  AgentPlace,
  AgentReceipt,
  AgentStartOptions,
  AgentStep,
} from './agent/api.js';
export { configSchema } from './config.js';
export { coverageArtifactSchema, scanReportSchema } from './interchange.js';
export { learn, learnTask, type LearnReport } from './learn/learn.js';
export { learnedSchema } from './learn/learned-file.js';
export type { LearnTask } from './learn/task.js';
export { DEPTHS, type ReviewSession } from './reviewer-options.js';
export type { RunnerOptions } from './runner-options.js';
export type { WorkerOptions } from './worker-options.js';
