import type { Caps, EntryPoint, FileCoverage, Finding, Gap } from '@bug-hunter/contracts/internal';
import type { Hypothesis, Mask, ReadFailure, Ruling } from '@bug-hunter/contracts/internal';
import type { Snapshot, StoredCall, StoredTask, TraceStep } from '@bug-hunter/contracts/internal';
import type { Rejection } from '@bug-hunter/contracts/internal';

/** Where the bytes come from. A `Snapshot` is one. */
export type Source = Pick<Snapshot, 'root' | 'read' | 'hash'>;

export interface Pin {
  path: string;
  /** SHA-256 of the bytes, in hex. */
  hash: string;
}

export interface PlannedChunk {
  id: string;
  files: readonly string[];
  tokens?: number;
  oversized?: boolean;
}

export interface CommitEvent {
  /** `inside-commit` comes after each write of the open transaction; a throw there rolls it back. */
  phase: 'before-commit' | 'inside-commit' | 'after-commit';
  chunkId: string;
  hunter: string;
}

interface RunOptions {
  /** The folder that holds the runs of all repositories. Keep it outside them. */
  stateDir: string;
  source: Source;
  /**
   * The hashes of the files that the caller has read, in scope or not. Any other file is pinned
   * when the run first reads it.
   */
  pins?: readonly Pin[];
  /** What `restsOn: 'snapshot'` means. By default, a digest of `pins` and the scope's hashes. */
  snapshotDigest?: string;
  /** JSON values that shape the result. A resume needs the same ones. Only digests are stored. */
  settings?: Readonly<Record<string, unknown>>;
  /**
   * The caller's code, and the hunters that are part of it. When another build resumes the run,
   * their evidence is made again, the scope becomes `chunks`, and other hunters' work is kept.
   */
  build?: {
    id: string;
    hunters: readonly string[];
    /** By its name in earlier builds, a setting whose values they wrote otherwise. It is not compared. */
    restated?: Readonly<Record<string, string>>;
  };
  /** Must give the text that the hunters saw. By default UTF-8, or what a BOM names. */
  decode?: (bytes: Uint8Array, path: string) => string;
  /** Hides secrets in all that is stored. By default, those that a text shows by itself. */
  mask?: Mask;
  observer?: (event: CommitEvent) => void;
  /** Milliseconds since the epoch. */
  now?: () => number;
}

export interface StartOptions extends RunOptions {
  /** The scope, in risk order. */
  chunks: readonly PlannedChunk[];
  id?: string;
}

export interface ResumeOptions extends RunOptions {
  /** By default, the root's latest unfinished run. */
  id?: string;
  /** Goes on under the run's own settings, whatever they were. `settings` is not read. */
  keepSettings?: boolean;
  /** When given, they must hold the files that the run started with. The stored order is kept. */
  chunks?: readonly PlannedChunk[];
}

/** A file of the chunk that the hunter did not read. */
export interface OmittedFile {
  path: string;
  /** A `failed` file is pending again after a resume. */
  outcome: 'not-analysed' | 'failed';
  reason: string;
  detail?: string;
}

export interface ChunkAnswer {
  chunkId: string;
  hunter: string;
  /** The whole snapshot, or the paths that the hunter read beside the chunk. */
  restsOn: 'snapshot' | readonly string[];
  /**
   * The files of which the hunter was given some code for this chunk. A claim about one of another
   * chunk is then a finding, where it would be a lead for that chunk.
   */
  assigned?: readonly string[];
  /** `Claim`s. They are validated here, so raw worker output is fine. */
  claims: readonly unknown[];
  /** The status of the findings; `needs-review` by default. */
  status?: 'confirmed' | 'needs-review';
  /** They outrank `status`. A rule's finding is never lowered further than to `needs-review`. */
  rulings?: readonly Ruling[];
  hypotheses?: readonly Hypothesis[];
  gaps?: readonly Gap[];
  /** Those whose handler is in a file of the chunk. */
  entryPoints?: readonly EntryPoint[];
  omitted?: readonly OmittedFile[];
  /** The claims are not fully judged: the hunter's next commit replaces them instead of adding. */
  provisional?: true;
  /** Any JSON value, committed with the findings. */
  factCard?: unknown;
  /**
   * `reject-chunk` (the default) commits nothing, so that the hunter can try again. `fail-file`
   * keeps the valid claims and fails only the files of the invalid ones.
   */
  onInvalid?: 'reject-chunk' | 'fail-file';
}

/** A file whose bytes are not the pinned ones. */
export interface FileProblem {
  path: string;
  reason: 'changed' | ReadFailure;
  detail: string;
}

export interface CommitResult {
  /** `rejected`: a claim was invalid. `failed`: the source drifted. Neither stores a finding. */
  status: 'committed' | 'already-committed' | 'rejected' | 'failed';
  rejections: Rejection[];
  problems: FileProblem[];
}

export interface CheckResult extends Omit<CommitResult, 'status'> {
  /** The valid claims about the chunk's own files, merged. */
  findings: Finding[];
}

/** An open run. This process owns it until `close`. */
export interface Run {
  readonly id: string;
  readonly resumed: boolean;
  /** What `restsOn: 'snapshot'` means in this process. */
  readonly snapshotDigest: string;
  /** In risk order. */
  readonly chunks: readonly PlannedChunk[];
  /** Adds chunks of new files after the others. */
  expand(chunks: readonly PlannedChunk[]): void;
  /** The id of the chunk that holds the file, or else the last step of the trace that is in scope. */
  chunkFor(item: { file: string; trace?: readonly TraceStep[] }): string | undefined;
  /** The chunks with a file for which the hunter has no current evidence, in risk order. */
  pendingChunks(hunter: string): PlannedChunk[];
  /** The hash check before dispatch. Any problem fails the chunk: don't dispatch it. */
  beginChunk(chunkId: string, hunter: string): FileProblem[];
  /** The checks of `commitChunk`, with nothing stored. */
  checkChunk(answer: ChunkAnswer): CheckResult;
  /** Checks hashes and evidence, then stores all of the answer in one transaction. */
  commitChunk(answer: ChunkAnswer): CommitResult;
  /** Records that the hunter gave no answer. */
  failChunk(chunkId: string, hunter: string, failure: { reason: string; detail?: string }): void;
  /** Every stored task, in no order. */
  tasks(): StoredTask[];
  task(id: string): StoredTask | undefined;
  /** Replaces the task of this id, and records what was wrong with its answer, in one transaction. */
  storeTask(task: StoredTask, rejections?: readonly Rejection[]): void;
  /** Every call to a provider, in the order of reservation. */
  calls(): StoredCall[];
  /** Replaces the call of this number. */
  storeCall(call: StoredCall): void;
  caps(): Caps;
  storeCaps(caps: Caps): void;
  /** Hashes every pinned file again. Call it before a report; `coverage` shows what it found. */
  verify(): FileProblem[];
  /** Merged; most severe first, then by file and position. One in a handler names its entry points. */
  findings(): Finding[];
  /** All of them, or those for one chunk; highest priority first. */
  hypotheses(chunkId?: string): Hypothesis[];
  gaps(): Gap[];
  /** By kind, path and method. */
  entryPoints(): EntryPoint[];
  rejections(): Rejection[];
  factCard(chunkId: string, hunter: string): unknown;
  /**
   * Every file in scope, by path, with `outcome`, `reason`, `detail`, `hash` and `hunters`. One
   * hunter's evidence covers a file, unless `required` names the hunters that must all answer.
   */
  coverage(required?: readonly string[]): FileCoverage[];
  /** Verifies, then throws unless every file has current evidence. It guards fix planning. */
  requireComplete(required?: readonly string[]): void;
  /** Marks the run finished and returns true, unless a file failed: then it stays resumable. */
  finish(required?: readonly string[]): boolean;
  /** Gives up the lease. It is safe to call twice. */
  close(): Promise<void>;
}

export interface RunLocation {
  stateDir: string;
  /** The repository's real path. */
  root: string;
}

export interface RunSummary {
  id: string;
  startedAt: string;
  /** `running` has a live owner. */
  status: 'running' | 'unfinished' | 'finished';
}

export interface PruneOptions {
  stateDir: string;
  /** Runs to keep per root; 10 by default. */
  keep?: number;
  /** 30 by default. */
  maxAgeDays?: number;
  now?: () => number;
}
