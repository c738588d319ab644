import { compareText, groupBy, LineMap } from '@bug-hunter/contracts/internal';
import type { Finding, Location, Report, SourceExcerpt } from '@bug-hunter/contracts/internal';
import type { ScanSecrets } from './scan-secrets.js';

const AROUND: number = 3;
const MAX_RANGE_LINES: number = 12;
const MAX_LINE: number = 240;

/** A reviewer may name a credential whose shape no pattern knows, so its lines are left out. */
function hidesItsLines({ cwe, hunters }: Finding): boolean {
  return cwe === 'CWE-798' && !hunters.includes('analyzer');
}

function excerptsOf(
  file: string,
  text: string,
  shown: readonly Location[],
  hidden: readonly Location[],
): SourceExcerpt[] {
  const lines = new LineMap(text);
  const wanted = new Set<number>();
  for (const { startLine, endLine } of shown) {
    const last = Math.min(Math.min(endLine, startLine + MAX_RANGE_LINES) + AROUND, lines.count);
    for (let line = Math.max(1, startLine - AROUND); line <= last; line++) wanted.add(line);
  }
  const excerpts: SourceExcerpt[] = [];
  for (const line of [...wanted].sort((a, b) => a - b)) {
    const isHidden = hidden.some(({ startLine, endLine }) => line >= startLine && line <= endLine);
    const code = isHidden ? '…' : lines.line(line);
    if (!wanted.has(line - 1)) excerpts.push({ file, startLine: line, lines: [] });
    excerpts.at(-1)?.lines.push(code.length > MAX_LINE ? `${code.slice(0, MAX_LINE)}…` : code);
  }
  return excerpts;
}

/** Adds the lines around each finding and step, from the text that was hashed. */
export function attachExcerpts(report: Report, secrets: ScanSecrets): Report {
  const findings = [...report.findings, ...(report.suppressed ?? []).map(({ finding }) => finding)];
  if (findings.length === 0) return report;
  const places = findings.flatMap(({ location, trace = [] }) => [
    location,
    ...trace.map((step) => step.location),
  ]);
  const hidden = findings.filter(hidesItsLines).map(({ location }) => location);
  const excerpts = [...groupBy(places, ({ file }) => file)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([file, shown]) => {
      const text = secrets.shown(file) ?? '';
      return excerptsOf(
        file,
        text,
        shown,
        hidden.filter((place) => place.file === file),
      );
    });
  return { ...report, excerpts };
}
