// The main entry too, so that a file of ours needs one import.
export * from './index.js';
export { matchesPattern, mayMatchPattern, patternMistake, statedAccess } from './access-policy.js';
export type { AccessPolicy } from './access-policy.js';
export { bisect } from './bisect.js';
export type { Budget, CallRequest, Reservation } from './budget.js';
export { everyPlace, foldCauses } from './causes.js';
export { checkKindSchema } from './check-kind.js';
export { RISK_TIERS, type RiskTier } from './code-index.js';
export { hasExpired, isNewFinding, knownFindingSchema } from './comparison.js';
export type {
  ChangedEntryPoint,
  Comparison,
  KnownFinding,
  SuppressedFinding,
  Suppression,
} from './comparison.js';
export { bySize, gapSchema, isGapOfMap } from './coverage.js';
export type { FileCoverage, FileOutcome, Gap } from './coverage.js';
export { asBuffer } from './decode.js';
export { canonicalJson, sha256 } from './digest.js';
export { entryPointFilterSchema, passesFilter } from './entry-point-filter.js';
export type { EntryPointFilter } from './entry-point-filter.js';
export { BY_EXPOSURE, compareEntryPoints, MOST_ENTRY_POINTS } from './entry-point-order.js';
export { pathShape } from './entry-point-path.js';
export { tabulateEntryPoints } from './entry-point-table.js';
export { ENTRY_KINDS, entryPointSchema, type EntryPointRef } from './entry-point.js';
export { invalidOption, requireWholeNumbers } from './error.js';
export { byReach, bySeverity, byUrgency, needsTrust } from './finding-order.js';
export {
  basisSchema,
  categorySchema,
  claimSchema,
  findingSchema,
  hypothesisSchema,
  leadVerdictSchema,
  REACHES,
  rulingSchema,
  SEVERITIES,
  severitySchema,
  strideSchema,
  termsSchema,
  type Basis,
  type Category,
  type Claim,
  type FindingSource,
  type FindingVerification,
  type Location,
  type RuleInfo,
  type Ruling,
  type Stride,
  type TraceStep,
} from './finding.js';
export type { FixReply, FixTask, FixWriter } from './fix-task.js';
export { groupBy } from './group.js';
export { invalidInput, readRepositoryJson } from './json-input.js';
export { normalizePath } from './paths.js';
export { MODEL_ROLES } from './prompt.js';
export type { ModelBackEnd, ModelRole, PromptTool, TaskPrompt } from './prompt.js';
export { proxyFor, type Proxy } from './proxy.js';
export { memoized, remember } from './remember.js';
export { replaceFile } from './replace-file.js';
export { maskEntryPoints, maskFields } from './secrets/mask-fields.js';
export { maskedSpans, maskSecrets, type Mask } from './secrets/mask.js';
export { repositoryMask, secretsIn, usedSecretsIn } from './secrets/repository-mask.js';
export type { SecretPlace } from './secrets/repository-mask.js';
export { restoreSecrets } from './secrets/restore.js';
export { matchAt } from './secrets/source-text.js';
export type { HashResult, ReadFailure, ReadResult, SnapshotEntry } from './snapshot.js';
export type { SourceExcerpt } from './source-excerpt.js';
export { factCardSchema, rejectionSchema, storedTaskSchema, type Rejection } from './task.js';
export type {
  Attempt,
  FactCard,
  StoredTask,
  Task,
  TaskBasis,
  TaskFailure,
  TaskReply,
} from './task.js';
export { clipCode, compareText } from './text.js';
export { unlessThrown } from './unless-thrown.js';
export { capsSchema, formatUsd, storedCallSchema, usageReportSchema } from './usage.js';
export type { Caps, Estimate, Spending, StoredCall, TokenUsage, UsageReport } from './usage.js';
export { openCacheFolder, openStateFolder, userStateFolder } from './user-folders.js';
