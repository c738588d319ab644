export { configSchema } from './config.js';
export { learnedSchema } from './learn/learned-file.js';
export { coverageArtifactSchema, scanReportSchema } from './interchange.js';
export { DEPTHS } from './reviewer-options.js';
export { nextAgentTask, startAgentReview } from './agent/agent-review.js';
export { agentTaskText, submitAgentAnswer, useAgentTool } from './agent/agent-review.js';
export type { AgentNextOptions, AgentPlace, AgentStartOptions } from './agent/api.js';
export type { AgentReceipt, AgentStep } from './agent/api.js';
export { describeTools as agentTools } from '@bug-hunter/review/internal';
