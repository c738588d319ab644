import type { EntryPoint, FileOutcome, Severity } from '@bug-hunter/contracts/internal';
import type { SourceExcerpt, TraceStep } from '@bug-hunter/contracts/internal';

/** What the page's script is given. Every string in it is unescaped, and may be hostile. */
export interface PageData {
  subtitle: string;
  summary: string;
  /** Absent when the scan is complete. */
  incomplete: string[] | undefined;
  figures: { value: string; label: string }[];
  compared: boolean;
  entries: Entry[];
  /** Absent when the report has none. */
  map: RouteMap | undefined;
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
  | 'hypothesis'
  | 'old-hypothesis';

/** A finding or a hypothesis. */
export interface Entry {
  id: string;
  tags: Tag[];
  severity: Severity | undefined;
  rule: string;
  title: string;
  /** One line. */
  claim: string;
  file: string;
  lines: string | undefined;
  facts: string[];
  steps: Step[];
  routes: RouteLink[];
  fields: Field[];
}

/** An entry point of a finding. */
export interface RouteLink {
  title: string;
  access: EntryPoint['access'];
  /** Of its rows in the map. None when its handler is out of scope. */
  ids: string[];
}

export interface RouteMap {
  routes: RouteRow[];
  whyEmpty: string;
  /** What the lists of the same name in a `RouteRow` point to. */
  parts: Record<'chain' | 'rights' | 'stores' | 'records' | 'sinks', Part[]>;
}

export interface RouteRow extends Pick<EntryPoint, 'kind' | 'path' | 'access' | 'input'> {
  id: string;
  verb: string;
  handler: Part;
  accessNote: string;
  check: Part | undefined;
  inputs: string[];
  inputNote: string;
  chain: number[];
  rights: number[];
  stores: number[];
  records: number[];
  sinks: number[];
  /** Its input reaches a dangerous call. */
  isExposed: boolean;
  /** Positions in `PageData.entries`. */
  findings: number[];
}

/** A name or a piece of code, and where it is. */
export interface Part {
  text: string;
  note?: string;
  isAlarm?: boolean;
  place: string;
}

export interface Step extends Omit<TraceStep, 'code'> {
  label: string;
  code?: string | undefined;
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
