import type { RuleInfo, Stride } from '@bug-hunter/contracts';
import type { Hunt } from '../hunt.js';

/** What the manual and `bug-hunter rules` say about a rule. */
export interface RuleDescription extends RuleInfo {
  stride?: Stride;
  /** It runs only when the configuration switches it on. */
  offByDefault?: boolean;
  /** What it misses, or reports wrongly. */
  limits: string;
  /** Whole files, which a test scans as the entry of a published package. */
  example: { file?: string; buggy: string; fixed: string };
}

export interface Rule extends RuleDescription {
  hunt(hunt: Hunt): Promise<void> | void;
}
