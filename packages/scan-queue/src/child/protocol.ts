import type { StoredCall } from '@bug-hunter/contracts/internal';
import type { Environment } from '@bug-hunter/subprocess';
import type { ScanRequest } from '../request.js';
import type { Progress } from '../scan.js';
import type { Settings } from '../settings.js';
import type { Outcome } from '../transitions.js';

export const MEBIBYTE = 1024 * 1024;

/** It travels over the process's channel, so none of it shows in a list of processes. */
export interface ScanJob {
  request: ScanRequest;
  credentials?: string;
  settings: Pick<Settings, 'allowPaths' | 'limits'>;
  worker?: Settings['workers'][string];
  verification?: Settings['verifications'][string];
  /** What every program may see, and what only the chosen worker may. */
  env: Environment;
  workerEnv: Environment;
  /** The calls of earlier starts. */
  calls: StoredCall[];
  /** The only folder that the scan writes to. */
  scratch: string;
  toolVersion?: string;
}

/** What a scan tells its worker on the way. Each `call` is answered by one `stored`, in order. */
export type Note =
  | { type: 'progress'; progress: Progress }
  | { type: 'commit'; commit: string }
  | { type: 'call'; call: StoredCall };

export type FromChild =
  | Note
  | { type: 'outcome'; outcome: Outcome }
  /** The programs that the scan is running, for the worker to end if the scan is killed. */
  | { type: 'programs'; pids: number[] };

export type ToChild = { type: 'job'; job: ScanJob } | { type: 'stored' };
