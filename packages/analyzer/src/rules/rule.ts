import type { RuleInfo, Stride } from '@bug-hunter/contracts';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Policy } from '../taint/policy.js';

export interface Rule extends RuleInfo {
  stride: Stride;
}

/** A rule that reports input which reaches a sink. */
export interface FlowRule extends Rule {
  policy: Policy;
  /** Completes "A query parameter …". */
  reaches: string;
  /** What the sink does with the text. */
  sinkNote: string;
  /** An input for each of the policy's vectors. */
  payloads: readonly string[];
  /** Drops sinks that the code around them makes harmless. */
  isExposed?(r: Resolution, sink: Sink): boolean;
}
