import type { Finding, FixWriter, Report, Snapshot } from '@bug-hunter/contracts/internal';
import type { FixPlanOptions } from '../fix-plan.js';
import type { FileChange, FixReport } from '../fix-report.js';
import type { ReadPython } from '../python/program/syntax.js';

/** What the fixer reads of a verification report. */
export interface Checks {
  ok: boolean;
  failures: readonly string[];
  checks: readonly {
    id: string;
    kind: string;
    status: string;
    findingIds: readonly string[];
    stdout: string;
    stderr: string;
  }[];
}

export type Rescan = Pick<
  Report,
  'findings' | 'hypotheses' | 'suppressed' | 'complete' | 'incompleteReasons' | 'gaps' | 'files'
>;

export interface Comparison {
  /** The findings of `after` that `before` does not have. */
  added: readonly Finding[];
  /** Each finding of `before` that `after` still has. */
  kept: readonly { before: Finding; after: Finding }[];
}

export interface FixRunOptions<C extends Checks = Checks> extends Pick<
  FixPlanOptions,
  'confidenceThreshold' | 'canarySize'
> {
  /** The user's files, which are only read. */
  snapshot: Pick<Snapshot, 'root' | 'entries'>;
  /** A scan of them. */
  report: Report;
  /** The ids of the only findings to fix and to tell of. No confidence threshold holds them back. */
  only?: readonly string[] | undefined;
  /** Scans the copy at `root`. What it writes belongs in `scratch`. */
  rescan(root: string, scratch: string): Promise<Rescan>;
  /** `textOf` gives the files that differ, which helps to tell identical findings apart. */
  compare(
    before: readonly Finding[],
    after: readonly Finding[],
    textOf?: (side: 'earlier' | 'later', path: string) => string | undefined,
  ): Comparison;
  /** The file that an import names. Without it, a fix that depends on callers in other files is declined. */
  resolveImport?: ((from: string, specifier: string) => string | undefined) | undefined;
  /** Parses with tree-sitter's Python grammar. Without it, no rule fixes Python. */
  readPython?: ReadPython | undefined;
  /** How many comments of a file silence findings. */
  suppressions(path: string, text: string): number;
  /** Without it, none of the repository's code runs. */
  verification?:
    | {
        run(root: string): Promise<C>;
        /** The findings as the first run leaves them. */
        weigh(findings: Finding[], checks: C): Finding[];
      }
    | undefined;
  /** Asked for each fix that no rule can make. */
  writer?: FixWriter | undefined;
  signal?: AbortSignal | undefined;
}

export interface FixRun {
  report: FixReport;
  changes: FileChange[];
  /** Empty when nothing was fixed. */
  patch: string;
}
