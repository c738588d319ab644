import { LineMap, type Finding } from '@bug-hunter/contracts';
import {
  bySeverity,
  compareText,
  groupBy,
  memoized,
  type FindingSource,
} from '@bug-hunter/contracts/internal';
import { pairUp, type Key } from './pairing.js';
import { bare, remember, type RememberedFinding } from './remembered.js';

type Comparable = Finding | RememberedFinding;

export interface CompareOptions<Earlier> {
  /** From each file's earlier path to its later one. */
  renames?: ReadonlyMap<string, string>;
  /** What the later scan did with an earlier finding's place; `scanned` by default. */
  fateOf?(finding: Earlier): 'scanned' | 'deleted' | 'not-scanned';
  /** A file's text on one side. The lines around two identical findings tell which is the new one. */
  textOf?(side: 'earlier' | 'later', path: string): string | undefined;
}

export interface FindingChanges<Earlier, Later> {
  /** Later findings that were not there, or that a source reaches which did not before. */
  added: Later[];
  unchanged: Later[];
  resolved: Earlier[];
  notRescanned: Earlier[];
  /** The earlier self of each later finding that has one. */
  earlierOf: Map<Later, Earlier>;
  /** For those of `added` that have an earlier self: the sources that make them new. */
  newSources: Map<Later, FindingSource[]>;
}

interface Entry extends RememberedFinding {
  position: number;
  /** Its sources as one text; empty when they are not known. */
  flow: string;
  around: string;
  /** Whether it may pair with a finding in another file, when that shares its code or its route. */
  mayLeave: 'no' | 'by-route' | 'by-code';
}

const LINES_AROUND = 3;
const MAY_LEAVE = { 'not-scanned': 'no', scanned: 'by-route', deleted: 'by-code' } as const;

const key = (...parts: unknown[]): string => JSON.stringify(parts);
const place = ({ file, symbol, anchor, fingerprint }: Entry): string =>
  anchor === undefined ? fingerprint : key(file, symbol, anchor);
const hasRoute = ({ mayLeave, sources }: Entry): boolean =>
  mayLeave !== 'no' && sources?.some(({ via }) => via !== undefined) === true;

/** A fingerprint's ordinal shifts when a twin comes or goes, so its parts are compared instead. */
const ROUNDS: readonly Key<Entry>[] = [
  (entry) => key(place(entry), entry.flow, entry.context, entry.around),
  (entry) => key(place(entry), entry.flow, entry.context),
  (entry) => (entry.flow ? key(place(entry), entry.flow) : undefined),
  (entry) => key(place(entry), entry.context),
  // The code moved, with the routes that lead to it.
  (entry) => (entry.anchor && hasRoute(entry) ? key(entry.anchor, entry.flow) : undefined),
  place,
  // Its function was renamed.
  ({ anchor, file, flow, context }) => anchor && key(anchor, file, flow || context),
  ({ anchor, file, context }) => anchor && context && key(anchor, file, context),
  // Its file was renamed, and `renames` does not say so.
  ({ anchor, symbol, flow, context, mayLeave }) =>
    anchor && mayLeave === 'by-code' ? key(anchor, symbol, flow || context) : undefined,
];

/** Tells what a later list of findings adds to an earlier one, and what it lacks. It is pure. */
export function compareFindings<Earlier extends Comparable, Later extends Comparable>(
  earlier: readonly Earlier[],
  later: readonly Later[],
  options: CompareOptions<Earlier> = {},
): FindingChanges<Earlier, Later> {
  const fates = earlier.map((finding) => options.fateOf?.(finding) ?? 'scanned');
  const before = entriesOf(earlier, (path) => options.textOf?.('earlier', path));
  const after = entriesOf(later, (path) => options.textOf?.('later', path));
  for (const entry of before) {
    entry.file = options.renames?.get(entry.file) ?? entry.file;
    entry.mayLeave = MAY_LEAVE[fates[entry.position] ?? 'scanned'];
  }
  const pairs = pairUp(before, after, ROUNDS);
  pairAlongFlows(before, after, pairs);
  for (const [entry, partner] of pairs) if (!reasonHolds(partner, entry)) pairs.delete(entry);

  const earlierOf = new Map<Later, Earlier>();
  const newSources = new Map<Later, FindingSource[]>();
  for (const [entry, partner] of pairs) {
    const finding = later[entry.position];
    const self = earlier[partner.position];
    if (finding === undefined || self === undefined) continue;
    earlierOf.set(finding, self);
    const sources = addedSources(partner.sources, entry.sources);
    if (sources.length > 0) newSources.set(finding, sources);
  }
  const isOld = (finding: Later): boolean => earlierOf.has(finding) && !newSources.has(finding);
  const kept = new Set([...pairs.values()].map(({ position }) => position));
  return {
    added: later.filter((finding) => !isOld(finding)),
    unchanged: later.filter(isOld),
    resolved: earlier.filter((_, at) => !kept.has(at) && fates[at] !== 'not-scanned'),
    notRescanned: earlier.filter((_, at) => !kept.has(at) && fates[at] === 'not-scanned'),
    earlierOf,
    newSources,
  };
}

function entriesOf(
  findings: readonly Comparable[],
  textOf: (path: string) => string | undefined,
): Entry[] {
  const linesOf = memoized((path: string) => new LineMap(textOf(path) ?? ''));
  const around = ({ file, line }: RememberedFinding): string => {
    const lines = Array.from({ length: 2 * LINES_AROUND + 1 }, (_, at) => line - LINES_AROUND + at);
    return lines.map((at) => bare(linesOf(file).line(at).slice(0, 400))).join('');
  };
  return findings
    .map(remember)
    .map((finding, position): Entry => {
      const flow = (finding.sources ?? []).map(wholeSource).sort(compareText).join('');
      return { ...finding, position, flow, around: around(finding), mayLeave: 'by-code' };
    })
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

/**
 * A flow is reported at a shared helper's callers once there are two, and at its last step inside the
 * scanned paths, so the same bug can change its place. Other code in the same function stays new.
 */
function pairAlongFlows(before: Entry[], after: Entry[], pairs: Map<Entry, Entry>): void {
  const taken = new Set(pairs.values());
  const routesOf = ({ ruleId, sources = [] }: Entry): string[] =>
    sources.map(({ input, via }) => (via === undefined ? '' : key(ruleId, input, via)));
  const free = groupBy(
    before.flatMap((entry) => routesOf(entry).map((route) => ({ route, entry }))),
    ({ route }) => route,
  );
  for (const entry of after) {
    const routes = routesOf(entry);
    if (pairs.has(entry) || routes.includes('')) continue;
    const partner = free.get(routes[0] ?? 'none')?.find(({ entry: other }) => {
      const hasMoved = entry.file !== other.file || entry.symbol !== other.symbol;
      const mayMove = other.mayLeave !== 'no' || other.through?.includes(entry.file);
      const known = new Set(routesOf(other));
      return !taken.has(other) && hasMoved && mayMove && routes.every((one) => known.has(one));
    })?.entry;
    if (partner === undefined) continue;
    pairs.set(entry, partner);
    taken.add(partner);
  }
}

/** A reason is given for one finding. It passes neither to a look-alike, nor to a worse self. */
function reasonHolds(earlier: Entry, later: Entry): boolean {
  if (earlier.reason === undefined) return true;
  const sharesSource = earlier.sources?.some((one) => later.flow.includes(wholeSource(one)));
  const isSame = earlier.flow && later.flow ? sharesSource : earlier.context === later.context;
  return isSame === true && bySeverity(later, earlier) >= 0;
}

function wholeSource({ input, via, reaches }: FindingSource): string {
  return key(input, via, reaches);
}

/** A renamed route is the same source. One that reads another input, or one more, is not. */
function addedSources(
  before: readonly FindingSource[] | undefined,
  after: readonly FindingSource[] | undefined,
): FindingSource[] {
  if (before === undefined || after === undefined) return [];
  const pairs = pairUp(before, after, [wholeSource, ({ input }) => input]);
  return after.filter((source) => !pairs.has(source));
}
