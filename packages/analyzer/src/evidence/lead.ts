import type { Claim, Severity, TraceStep, Basis } from '@bug-hunter/contracts/internal';
import type { Entrance } from '../resolve/entrances.js';
import type { Saved } from '../taint/policy.js';
import type { FlowStory } from './flow-story.js';

/** What a rule has found at one place. */
export interface Lead {
  claim: string;
  trigger: string;
  tier: Basis;
  /** In the order that a reader should follow. */
  trace: TraceStep[];
  /** The step to report at; by default the last one in scope. */
  anchor?: TraceStep;
  /** A node in the function to name. */
  node: number;
  /** What is still undecided. With any, the lead is a hypothesis. */
  questions?: readonly string[];
  /** The first call that the input is passed to. */
  firstCall?: number | undefined;
  /** Where its input enters, the least guarded first. By default, all that run `node`. */
  entrances?: readonly Entrance[];
  /** Who can start it. */
  reach?: Claim['reach'];
  /** Names what it shares with other leads of its rule. */
  cause?: string;
  /** A node of the check that fails to stop it. One repair there serves all that get past it. */
  failedAt?: number | undefined;
  /** Further sinks of the same bug. */
  alsoReaches?: readonly Lead[];
  /** The flow that the lead was made of. */
  told?: Told;
  /** How its input got into the store that it is read from. */
  saved?: Saved | undefined;
  checked?: readonly string[];
  severity?: Severity;
}

/** A lead's own flow, and how to get those from the other sources of its sink. */
interface Told {
  story: FlowStory;
  siblings(): FlowStory[] | undefined;
}

export function placeOf(step: TraceStep | undefined): string {
  const { file, startLine, startColumn } = step?.location ?? {};
  return `${file}:${startLine}:${startColumn}`;
}
