export { resumeRun, startRun } from './open-run.js';
export { latestUnfinishedRun, listRuns, pruneRuns } from './run-folder.js';
export type {
  CheckResult,
  ChunkAnswer,
  CommitEvent,
  CommitResult,
  FileProblem,
  OmittedFile,
  Pin,
  PlannedChunk,
  PruneOptions,
  Rejection,
  ResumeOptions,
  Run,
  RunLocation,
  RunSummary,
  Source,
  StartOptions,
} from './api.js';
