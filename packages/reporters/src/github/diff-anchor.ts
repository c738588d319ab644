import type { Finding } from '@bug-hunter/contracts';

/** Consecutive lines of a file's new side, which are the only ones that take a comment. */
export interface Hunk {
  start: number;
  lines: string[];
}

/** The place of an inline comment, in the API's own field names. */
export interface Anchor {
  path: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
}

export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  // Only a line feed ends a line of a patch: after any other break, source could pose as a header.
  for (const row of patch.split('\n')) {
    const start = /^@@ -\d+(?:,\d+)? \+(\d+)(?:,\d+)? @@/.exec(row)?.[1];
    if (start !== undefined) hunks.push({ start: Number(start), lines: [] });
    else if (/^[ +]/.test(row)) hunks.at(-1)?.lines.push(row.slice(1));
  }
  return hunks;
}

/** True when the scan saw other code on that line, as one of a merge commit or a dirty tree may. */
function showsOtherCode({ trace = [], location }: Finding, hunk: Hunk): boolean {
  const quoted = trace.findLast(
    (step) =>
      step.location.file === location.file && step.location.startLine === location.startLine,
  );
  const actual = hunk.lines[location.startLine - hunk.start];
  if (quoted === undefined || actual === undefined) return false;
  // Asterisks may stand for a secret.
  return !quoted.code.split(/\*+/).every((part) => actual.includes(part.trim()));
}

/** The finding's range, clipped to the first hunk that it touches. GitHub refuses anything wider. */
export function anchorOf(finding: Finding, hunks: readonly Hunk[]): Anchor | undefined {
  const { file: path, startLine, endLine } = finding.location;
  for (const hunk of hunks) {
    const first = Math.max(startLine, hunk.start);
    const line = Math.min(endLine, hunk.start + hunk.lines.length - 1);
    if (first > line) continue;
    if (showsOtherCode(finding, hunk)) return undefined;
    const range = first < line ? ({ start_line: first, start_side: 'RIGHT' } as const) : {};
    return { path, line, side: 'RIGHT', ...range };
  }
  return undefined;
}
