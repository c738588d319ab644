export type { Comparison, KnownFinding, SuppressedFinding, Suppression } from './comparison.js';
export type { ChangedEntryPoint } from './comparison.js';
export type { FileCoverage, FileOutcome, Gap } from './coverage.js';
export { BugHunterError } from './error.js';
export { SEVERITIES, claimSchema, findingSchema, hypothesisSchema } from './finding.js';
export type {
  Category,
  Claim,
  Finding,
  FindingSource,
  FindingVerification,
  Hypothesis,
  Location,
  RuleInfo,
  Ruling,
  Severity,
  Stride,
  TraceStep,
} from './finding.js';
export { reportSchema } from './report.js';
export type { Report } from './report.js';
export type { SourceExcerpt } from './source-excerpt.js';
export type { HashResult, ReadFailure, ReadResult, Snapshot, SnapshotEntry } from './snapshot.js';
export { indexArtifactSchema } from './code-index.js';
export type { IndexArtifact, RiskTier } from './code-index.js';
export { LineMap } from './text.js';
export type { Mask } from './secrets/mask.js';
export { triageArtifactSchema } from './triage.js';
export type { TriageArtifact } from './triage.js';
export { decode } from './decode.js';
export type { DecodedText } from './decode.js';
export { parseJson, readJsonFile, validateInput } from './json-input.js';
export type { InputSource } from './json-input.js';
export { factCardSchema } from './task.js';
export type { Attempt, FactCard, StoredTask, Task, TaskFailure, TaskReply } from './task.js';
export type { TaskBasis } from './task.js';
export type { ModelBackEnd, ModelRole, PromptTool, TaskPrompt } from './prompt.js';
export type { Caps, Estimate, Spending, StoredCall, TokenUsage, UsageReport } from './usage.js';
export type { Budget, CallRequest, Reservation } from './budget.js';
export type { FixReply, FixTask, FixWriter } from './fix-task.js';
export { entryPointSchema } from './entry-point.js';
export type { EntryPoint, EntryPointRef } from './entry-point.js';
export { entryPointsOf } from './entry-point-table.js';
export type { EntryPointFilter } from './entry-point-filter.js';
export { routeListSchema } from './route-list.js';
export type { RouteList } from './route-list.js';
export type { AccessPolicy } from './access-policy.js';
