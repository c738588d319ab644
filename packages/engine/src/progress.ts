import type { CommitEvent } from '@bug-hunter/core-state/internal';

export type Stage =
  'list' | 'read' | 'index' | 'analyze' | 'commit' | 'hunt' | 'verify' | 'report' | 'fix';

export type ProgressEvent =
  /** `done` and `total` count files in `read` and chunks in `commit` and `hunt`. */
  | { type: 'stage'; stage: Stage; done?: number; total?: number }
  /** From here on the run is in the ledger, and can be resumed under this id. */
  | { type: 'run'; id: string; resumed: boolean }
  | ({ type: 'ledger' } & CommitEvent);

export type Observer = (event: ProgressEvent) => void;
