import { LineMap } from '@bug-hunter/contracts';
import type { Claim, Location, Mask, TraceStep } from '@bug-hunter/contracts/internal';
import type { PinnedFile, PinnedReader } from './pinned-reader.js';
import { findQuote, quotesIn, type LineRange } from './quotes.js';

const RANGE = /^(\d+)(?:\s?[-–]\s?(\d+))?$/;
const REFERENCE = /^(.+?):(\d+(?:[-–]\d+)?)(?::\d+)?(?:\s.*)?$/s;

export class FalseEvidence extends Error {}

export interface CheckedClaim {
  claim: Claim & { location: Location };
  /** The text of the claim's file. */
  text: LineMap;
  /** Every file that the claim cites. */
  cited: string[];
  /** The code of each step, and each quote of the evidence, with its file's secrets masked. */
  masked: { steps: string[]; quotes: Map<string, string> };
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

/** A rule quotes by position, and conceals credentials that the run's mask may not know. */
const anyMask: Mask = (text) => text.replace(/\S/g, '*');

/** Gives the step's code with the file's secrets masked. */
function checkStep(file: PinnedFile, step: TraceStep, mask: Mask, field: string): string {
  const { location, code, codeColumn } = step;
  checkLocation(file.lines, location, field);
  const windowOf = (text: LineMap): LineMap => {
    const from = (codeColumn ?? 1) - 1;
    const to = codeColumn === undefined ? undefined : from + code.length;
    return new LineMap(text.line(location.startLine).slice(from, to));
  };
  const window = { lines: windowOf(file.lines), shown: windowOf(file.shown) };
  const found = findQuote(code, window, { start: 1, end: 1 }, mask);
  if (found) return found.masked;
  throw new FalseEvidence(`${field}: its code is not at ${location.file}:${location.startLine}`);
}

/** Whole lines, less the indentation. */
function locationOf(file: string, text: LineMap, { start, end }: LineRange): Location {
  const startColumn = Math.max(text.line(start).search(/\S/), 0) + 1;
  const endColumn = text.line(end).trimEnd().length + 1;
  return { file, startLine: start, startColumn, endLine: end, endColumn };
}

/** Compares everything that a claim cites with the pinned bytes, or throws `FalseEvidence`. */
export function checkEvidence(claim: Claim, reader: PinnedReader): CheckedClaim {
  const cited = new Map<string, PinnedFile>();
  const open = (path: string, field: string): PinnedFile => {
    const text = reader.file(path);
    if (!text) throw new FalseEvidence(`${field}: the repository has no readable file ${path}`);
    cited.set(path, text);
    return text;
  };

  const mask = claim.ruleId === undefined ? reader.mask : anyMask;
  const own = open(claim.file, 'file');
  const text = own.lines;
  const range = rangeIn(text, claim.lines, 'lines', claim.file);
  if (claim.location) {
    const { file, startLine } = claim.location;
    if (file !== claim.file || startLine < range.start || startLine > range.end) {
      throw new FalseEvidence(`location: it is outside ${claim.file}:${claim.lines}`);
    }
    checkLocation(text, claim.location, 'location');
  }
  const steps = (claim.trace ?? []).map((step, index) =>
    checkStep(open(step.location.file, `trace.${index}`), step, mask, `trace.${index}`),
  );

  const crossReferences = claim.crossReferences.map((reference, index) => {
    const field = `crossReferences.${index}`;
    const match = reader.pinOf(reference) === undefined ? REFERENCE.exec(reference) : null;
    const path = reader.normalise(match?.[1] ?? reference);
    const target = open(path, field).lines;
    return match?.[2] ? `${path}:${formatRange(rangeIn(target, match[2], field, path))}` : path;
  });

  let anchor: LineRange | undefined;
  const quotes = new Map<string, string>();
  for (const quote of quotesIn(claim.evidence)) {
    let found = findQuote(quote, own, range, mask);
    anchor ??= found;
    for (const file of cited.values()) {
      found ??= findQuote(quote, file, { start: 1, end: file.lines.count }, mask);
    }
    if (!found) {
      // Masked before it is cut: half a secret is no longer recognised.
      const shown = reader.mask(quote).slice(0, 120);
      throw new FalseEvidence(`evidence: no cited file holds the quoted code: ${shown}`);
    }
    quotes.set(quote, found.masked);
  }
  if (quotes.size > 0 && !anchor) {
    throw new FalseEvidence(`evidence: none of the quoted code is at ${claim.file}:${claim.lines}`);
  }

  const location = claim.location ?? locationOf(claim.file, text, anchor ?? range);
  return {
    claim: { ...claim, lines: formatRange(range), crossReferences, location },
    text,
    cited: [...cited.keys()],
    masked: { steps, quotes },
  };
}
