import { sha256, type Hypothesis, type Severity } from '@bug-hunter/contracts/internal';
import type { Draft, ReviewChunk } from '../ledger.js';
import type { Role } from '../role.js';
import type { Judgement } from './answers.js';
import type { PlacedClaim, Slice } from './setting.js';

/** A judgement whose counter-evidence was found in the code. */
export interface Opinion extends Omit<Judgement, 'id' | 'counterEvidence'> {
  counterEvidence: Slice[];
}

/** One claim under review. The analyzer's have a `ruleId`. */
export interface Case {
  id: string;
  claim: PlacedClaim;
  /** The same claim at its other places. One verdict holds for all. */
  repeats?: readonly PlacedClaim[];
  challenges: Opinion[];
  decision?: Opinion & { severity: Severity; confidence: number };
}

/** What one round of the Hunter added. */
export interface Round {
  part: string;
  /** Its new claims, and the code that it points to. */
  fresh: number;
  /** How many of those reach the confidence threshold. */
  confident: number;
  /** What the next round reads. */
  next: readonly Slice[];
}

export interface Docket extends Draft {
  chunk: ReviewChunk;
  /** Claims that need no review here: repeats of the analyzer's, and those about other chunks. */
  claims: readonly PlacedClaim[];
  cases: readonly Case[];
  rounds: readonly Round[];
  /** The files of which its Hunters have seen some code. */
  seen: readonly string[];
  verdicts: readonly (NonNullable<Hypothesis['review']> & { id: string })[];
}

/** The text of a task, and the files that it shows. */
export interface TaskText {
  sections: string[];
  shown: Slice[];
  /** What a Hunter is to review, unless that is its whole chunk. */
  reviewed?: Slice[];
  claims?: number;
  /** The case is ambiguous or of low confidence, so examples are worth their tokens. */
  doubtful: boolean;
}

export interface ModelStep extends Role<Docket> {
  readonly name: 'hunter' | 'skeptic' | 'referee';
  /** `context` is what retrieval chose beside the chunk. */
  text(docket: Docket, subject: string | undefined, context: readonly Slice[]): TaskText;
}

/** Free of prose, so that masking a stored answer cannot change it. */
export function caseId({ ruleId, cwe, category, location }: Omit<PlacedClaim, 'bugId'>): string {
  const { file, startLine, startColumn, endLine, endColumn } = location;
  const place = [file, startLine, startColumn, endLine, endColumn];
  return sha256(JSON.stringify([ruleId, cwe, category, place])).slice(0, 8);
}

export function placed({ location }: PlacedClaim): Slice {
  return { file: location.file, start: location.startLine, end: location.endLine };
}

export function withCase(docket: Docket, changed: Case): Docket {
  return { ...docket, cases: docket.cases.map((one) => (one.id === changed.id ? changed : one)) };
}
