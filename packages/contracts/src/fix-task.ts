import type { Finding } from './finding.js';
import type { Mask } from './secrets/mask.js';

/** One finding to repair, in a temporary copy of its repository. */
export interface FixTask {
  /** The absolute path of the copy. */
  root: string;
  /** Its positions hold for the copy as it is now. */
  finding: Finding;
  /** The finding's file, without a BOM. No other file may change. */
  text: string;
  /** What the writer hides of it. By default, the secrets that the file shows by itself. */
  mask?: Mask;
}

/** Without `text`, the fix is what the writer did to the copy. */
export type FixReply = { text?: string; summary?: string } | { declined: string };

/** Whoever writes the fixes that no rule can make: a command or a model. */
export interface FixWriter {
  readonly kind: 'command' | 'model';
  write(task: FixTask, signal?: AbortSignal): Promise<FixReply>;
}
