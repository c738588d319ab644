export type {
  ChunkAnswer,
  CommitResult,
  PlannedChunk,
  PruneOptions,
  ResumeOptions,
  Run,
  RunLocation,
  RunSummary,
  Source,
  StartOptions,
} from './api.js';
export { resumeRun, startRun } from './open-run.js';
export { latestUnfinishedRun, listRuns, pruneRuns } from './run-folder.js';
