import type {
  FileOutcome,
  Location,
  Severity,
  SourceExcerpt,
  TraceStep,
} from '@bug-hunter/contracts';

/** What the page's script is given. Every string in it is unescaped, and may be hostile. */
export interface PageData {
  subtitle: string;
  summary: string;
  /** Absent when the scan is complete. */
  incomplete: string[] | undefined;
  figures: { value: string; label: string }[];
  compared: boolean;
  entries: Entry[];
  excerpts: SourceExcerpt[];
  files: FileRow[];
  gaps: Table[];
  changes: Table[];
  run: Table[];
}

export type Tag =
  | 'new'
  | 'open'
  | 'confirmed'
  | 'needs-review'
  | 'unchanged'
  | 'suppressed'
  | 'dismissed'
  | 'hypothesis';

/** A finding or a hypothesis. */
export interface Entry {
  id: string;
  tags: Tag[];
  severity: Severity | undefined;
  rule: string;
  title: string;
  claim: string;
  file: string;
  lines: string | undefined;
  facts: string[];
  steps: Step[];
  fields: Field[];
}

export interface Step {
  role: TraceStep['role'];
  label: string;
  note: string;
  location: Location;
  code?: string | undefined;
  codeColumn?: number | undefined;
}

export interface Field {
  label: string;
  lines: string[];
  isCode: boolean;
}

export interface FileRow {
  path: string;
  outcome: FileOutcome;
  reason: string;
  lines: number | undefined;
  findings: number;
}

export interface Table {
  title: string;
  head: readonly string[];
  rows: string[][];
  notes?: string[];
}
