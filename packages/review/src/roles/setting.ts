import type { Claim, Finding, LineMap, Location, Mask } from '@bug-hunter/contracts';

export interface Lines {
  start: number;
  end: number;
}

export interface Slice extends Lines {
  file: string;
}

export interface SourceSymbol {
  name: string;
  qualifiedName: string;
  lineStart: number;
  lineEnd: number;
}

/** The pinned text of every file that a model may see, with its secrets masked. */
export interface Library {
  /** Sorted. */
  readonly paths: readonly string[];
  text(path: string): LineMap | undefined;
  /** Empty for a language that has no parser. */
  symbols(path: string): readonly SourceSymbol[];
}

export type PlacedClaim = Claim & { location: Location };

/** A question for the Hunter, and the code that it is about. */
export interface Lead {
  text: string;
  /** The first is its own place. Without any, it is for the whole chunk. */
  places: Slice[];
}

/** The parts of an adaptive plan that a review acts on. */
export interface ReviewPolicy {
  budgetPolicy: { confidenceThreshold: number };
  reviewerPolicy: {
    skepticPasses: number;
    refereeMode: string;
    independentlyVerifyAllWhenFindingsAtMost?: number;
  };
  earlyStop: { stableRounds: number; maximumNoProgressRounds: number };
}

/** What the roles work with. Each function must give the same result for as long as a run lasts. */
export interface Setting {
  library: Library;
  /** The mask with which the ledger stores answers, if it has one of its own. */
  mask?: Mask;
  policy: ReviewPolicy;
  depth: 'full' | 'findings';
  /** Calibration examples go with every task. */
  examples?: boolean;
  /** The answers may rest on files that no prompt or tool showed. */
  unseenReads?: boolean;
  /** The analyzer's findings in a chunk. */
  findings(chunkId: string): readonly Finding[];
  leads(chunkId: string): readonly Lead[];
  /** The slices in which an oversized chunk is read; none for any other chunk. */
  slices(chunkId: string): readonly Slice[];
  /** The ledger's own tests, so that the roles and the ledger never disagree. */
  findQuote(quote: string, text: LineMap, within: Lines): Lines | undefined;
  isSameBug(a: PlacedClaim, b: PlacedClaim): boolean;
}
