import { maskSecrets } from '@bug-hunter/contracts/internal';
import type { Claim, LineMap, Location, TraceStep } from '@bug-hunter/contracts';
import type { PinnedReader } from './pinned-reader.js';
import { findQuote, indexOfQuote, quotesIn, squash, type LineRange } from './quotes.js';

const RANGE = /^(\d+)(?:\s?[-–]\s?(\d+))?$/;
const REFERENCE = /^(.+?):(\d+(?:[-–]\d+)?)(?::\d+)?(?:\s.*)?$/s;

export class FalseEvidence extends Error {}

export interface CheckedClaim {
  claim: Claim & { location: Location };
  /** The text of the claim's file. */
  text: LineMap;
  /** Every file that the claim cites. */
  cited: string[];
}

/** The claim with each path spelled as the ledger spells it. */
export function withNormalPaths(claim: Claim, reader: PinnedReader): Claim {
  const moved = (at: Location): Location => ({ ...at, file: reader.normalise(at.file) });
  const { location, trace } = claim;
  return {
    ...claim,
    file: reader.normalise(claim.file),
    ...(location && { location: moved(location) }),
    ...(trace && { trace: trace.map((step) => ({ ...step, location: moved(step.location) })) }),
  };
}

function rangeIn(text: LineMap, lines: string, field: string, path: string): LineRange {
  const match = RANGE.exec(lines.trim());
  if (!match) throw new FalseEvidence(`${field}: "${lines}" is not like 42 or 42-48`);
  const [start, end] = [Number(match[1]), Number(match[2] ?? match[1])];
  if (start < 1 || end < start || end > text.count) {
    throw new FalseEvidence(`${field}: ${path} has ${text.count} lines, so it has no ${lines}`);
  }
  return { start, end };
}

function formatRange({ start, end }: LineRange): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

function checkLocation(text: LineMap, at: Location, field: string): void {
  rangeIn(text, `${at.startLine}-${at.endLine}`, field, at.file);
  if (
    at.startColumn > text.line(at.startLine).length + 1 ||
    at.endColumn > text.line(at.endLine).length + 1 ||
    (at.startLine === at.endLine && at.endColumn < at.startColumn)
  ) {
    throw new FalseEvidence(`${field}: ${at.file}:${at.startLine} has no such columns`);
  }
}

function checkStep(text: LineMap, { location, code, codeColumn }: TraceStep, field: string): void {
  checkLocation(text, location, field);
  const line = text.line(location.startLine);
  const isIn = (source: string): boolean => {
    const from = (codeColumn ?? 1) - 1;
    const shown = codeColumn === undefined ? source : source.slice(from, from + code.length);
    return indexOfQuote(squash(shown), squash(code)) >= 0;
  };
  if (!isIn(line) && !isIn(maskSecrets(line))) {
    throw new FalseEvidence(`${field}: its code is not at ${location.file}:${location.startLine}`);
  }
}

/** Whole lines, less the indentation. */
function locationOf(file: string, text: LineMap, { start, end }: LineRange): Location {
  const startColumn = Math.max(text.line(start).search(/\S/), 0) + 1;
  const endColumn = text.line(end).trimEnd().length + 1;
  return { file, startLine: start, startColumn, endLine: end, endColumn };
}

/** Compares everything that a claim cites with the pinned bytes, or throws `FalseEvidence`. */
export function checkEvidence(claim: Claim, reader: PinnedReader): CheckedClaim {
  const cited = new Map<string, LineMap>();
  const open = (path: string, field: string): LineMap => {
    const text = reader.lines(path);
    if (!text) throw new FalseEvidence(`${field}: the repository has no readable file ${path}`);
    cited.set(path, text);
    return text;
  };

  const text = open(claim.file, 'file');
  const range = rangeIn(text, claim.lines, 'lines', claim.file);
  if (claim.location) {
    const { file, startLine } = claim.location;
    if (file !== claim.file || startLine < range.start || startLine > range.end) {
      throw new FalseEvidence(`location: it is outside ${claim.file}:${claim.lines}`);
    }
    checkLocation(text, claim.location, 'location');
  }
  claim.trace?.forEach((step, index) => {
    checkStep(open(step.location.file, `trace.${index}`), step, `trace.${index}`);
  });

  const crossReferences = claim.crossReferences.map((reference, index) => {
    const field = `crossReferences.${index}`;
    const match = reader.pinOf(reference) === undefined ? REFERENCE.exec(reference) : null;
    const path = reader.normalise(match?.[1] ?? reference);
    const target = open(path, field);
    return match?.[2] ? `${path}:${formatRange(rangeIn(target, match[2], field, path))}` : path;
  });

  let anchor: LineRange | undefined;
  const quotes = quotesIn(claim.evidence);
  for (const quote of quotes) {
    const here = findQuote(quote, text, range);
    anchor ??= here;
    const holdsQuote = (file: LineMap): boolean =>
      findQuote(quote, file, { start: 1, end: file.count }) !== undefined;
    if (!here && ![...cited.values()].some(holdsQuote)) {
      // Masked before it is cut: half a secret is no longer recognised.
      const shown = maskSecrets(quote).slice(0, 120);
      throw new FalseEvidence(`evidence: no cited file holds the quoted code: ${shown}`);
    }
  }
  if (quotes.length > 0 && !anchor) {
    throw new FalseEvidence(`evidence: none of the quoted code is at ${claim.file}:${claim.lines}`);
  }

  const location = claim.location ?? locationOf(claim.file, text, anchor ?? range);
  return {
    claim: { ...claim, lines: formatRange(range), crossReferences, location },
    text,
    cited: [...cited.keys()],
  };
}
