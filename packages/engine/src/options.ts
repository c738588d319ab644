import type { Environment } from '@bug-hunter/subprocess';
import type { Observer } from './progress.js';
import type { ReviewerOptions } from './reviewer-options.js';
import type { RunnerOptions } from './runner-options.js';
import type { FailOn } from './verdict.js';
import type { CacheOptions, WorkerOptions } from './worker-options.js';

/** What every command needs to read a repository. An option wins over the config file. */
export interface ScopeOptions {
  /** What relative paths start from. */
  cwd: string;
  /** Folders or files of one repository; `cwd` by default. They narrow only what is reported. */
  paths?: readonly string[];
  /** No file outside this folder is read. Inside a larger repository, it becomes the root. */
  confineTo?: string;
  /** A config file that replaces the repository's own. */
  config?: string;
  /** Replaces the config file's `include`. */
  include?: readonly string[];
  /** Adds to the config file's `exclude`. */
  exclude?: readonly string[];
  /** 1 works inline. By default the input's size decides. */
  threads?: number;
  /** A folder for every artifact, or `false` for none. By default the report goes to `.bug-hunter/`. */
  outDir?: string | false;
  /** With `false`, no parsed file, analysis or worker's answer is reused or kept. */
  cache?: CacheOptions | false;
  /** Locates Git and the user's state and cache folders. */
  env?: Environment;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: Observer;
  /** Milliseconds since the epoch. */
  now?: () => number;
}

/** What a scan's findings are compared with. By default that is the baseline file, if there is one. */
export interface ChangeOptions {
  /** A Git ref: the working tree is compared with the last commit that HEAD shares with it. */
  base?: string;
  /** The Git index is scanned, and compared with HEAD. */
  staged?: boolean;
  /** Lets a change suppress a High or Critical finding. By default the base's config decides. */
  allowNewSuppressions?: boolean;
  /** With `false`, the baseline file is not read. */
  baseline?: boolean;
  /** Lists each finding's `sources`, as a scan that compares always does. */
  everySource?: boolean;
}

export interface ScanOptions extends ScopeOptions, RunnerOptions, ChangeOptions {
  /** The least severity that gives the verdict `findings`; `low` by default. */
  failOn?: FailOn;
  /** A source file that was analysed only in part, or not at all, makes the scan incomplete. */
  strict?: boolean;
  /** A run's id, or `true` for the root's latest unfinished run. */
  resume?: string | boolean;
  chunkSize?: number;
  maxSourceTokens?: number;
  worker?: WorkerOptions;
  /** A model review. A scan has this or `worker`, not both. */
  reviewer?: ReviewerOptions;
  /** Where ledgers are kept; the user's state folder by default. */
  stateDir?: string;
  /** The version that the report names; this package's by default. */
  toolVersion?: string;
}
