import type { Claim, Finding, LineMap, Location, Mask } from '@bug-hunter/contracts/internal';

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
  /** From the analyzer: the functions that are shown whole, nameless handlers too. */
  functions?(path: string): readonly Lines[];
  /** From its call graph: the lines that call a function. Nothing for a name that it does not know. */
  callers?(name: string): readonly Slice[] | undefined;
}

export type PlacedClaim = Claim & { location: Location };

/** A question for the Hunter, and the code that it is about. */
export interface Lead {
  /** That of the analyzer's hypothesis, which then gets the Hunter's verdict. */
  id?: string;
  text: string;
  /** The first is its own place. Without any, it is for the whole chunk. */
  places: Slice[];
  /** What it would be as a bug. */
  kind?: Pick<Claim, 'category' | 'severity' | 'cwe' | 'stride'>;
}

/** The entry points of one handler, as lines of a table. */
export interface Route {
  text: string;
  /** The first is the handler, and the others are what it runs. */
  places: Slice[];
}

/** What one task of the Hunter reads. */
export interface Part {
  slices: Slice[];
  leads: readonly Lead[];
  routes?: readonly Route[];
  /** How other routes check the stores that these use. */
  siblings?: readonly string[];
}

/** What every task on entry points starts with. */
export interface Brief {
  notes: readonly string[];
  slices: readonly Slice[];
}

/** The parts of an adaptive plan that a review acts on. */
export interface ReviewPolicy {
  budgetPolicy: { confidenceThreshold: number; maxSourceTokens?: number | null };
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
  depth: 'routes' | 'full' | 'findings';
  brief?: Brief;
  /** Calibration examples go with every task. */
  examples?: boolean;
  /** The answers may rest on files that no prompt or tool showed. */
  unseenReads?: boolean;
  /** The analyzer's findings that are judged with a chunk. */
  findings(chunkId: string): readonly Finding[];
  leads(chunkId: string): readonly Lead[];
  /**
   * At the depth `routes`: what is read for a chunk, in its files or in others. Leads that no part
   * takes are read by themselves. Nothing for a chunk that is read by file.
   */
  parts?(chunkId: string): readonly Part[] | undefined;
  /** The slices in which an oversized chunk is read; none for any other chunk. */
  slices(chunkId: string): readonly Slice[];
  /** The ledger's own tests, so that the roles and the ledger never disagree. */
  findQuote(quote: string, text: LineMap, within: Lines): Lines | undefined;
  isSameBug(a: PlacedClaim, b: PlacedClaim): boolean;
}
