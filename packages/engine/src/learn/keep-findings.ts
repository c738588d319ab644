import type { Analysis } from '@bug-hunter/analyzer';
import { bySeverity, type Claim } from '@bug-hunter/contracts/internal';

/** Those of the first list, then those of the second that it lacks. */
function union<T>(first: readonly T[], second: readonly T[], keyOf: (one: T) => string): T[] {
  const known = new Set(first.map(keyOf));
  return [...first, ...second.filter((one) => !known.has(keyOf(one)))];
}

/** Both texts hide parts of one file behind asterisks. */
function hiddenInEither(a: string, b: string): string {
  return a === b ? a : a.replace(/[^*]/g, (unit, at: number) => (b[at] === '*' ? '*' : unit));
}

/** One claim from both tellings: as severe as the worse, and with the inputs of both. */
function joined(
  earlier: Claim,
  later: Claim,
  [before, after]: readonly [Analysis, Analysis],
): { claim: Claim; tellings: readonly Claim[] | undefined } {
  const told = bySeverity(later, earlier) < 0 ? later : earlier;
  const own = before.bySource.get(earlier.bugId);
  const others = after.bySource.get(earlier.bugId) ?? [];
  const known = new Set(earlier.sources?.map((source) => JSON.stringify(source)));
  const added = (earlier.sources ? (later.sources ?? []) : [])
    .map((source, at) => ({ source, telling: others[at] ?? later }))
    .filter(({ source }) => !known.has(JSON.stringify(source)));
  const sources = earlier.sources && [...earlier.sources, ...added.map(({ source }) => source)];
  const tellings = own && [...own, ...added.map(({ telling }) => telling)];
  return {
    claim: { ...told, sources },
    tellings: tellings?.map((one) => ({ ...one, sources })),
  };
}

/**
 * The map and the blind gaps of `after`, with everything that either analysis reports or hides.
 * `ended` has the claims that only `before` makes.
 */
export function keepFindings(
  before: Analysis,
  after: Analysis,
): { analysis: Analysis; ended: Claim[] } {
  const later = new Map(after.claims.map((claim) => [claim.bugId, claim]));
  const bySource = new Map([...after.bySource, ...before.bySource]);
  const kept = before.claims.map((earlier) => {
    const twin = later.get(earlier.bugId);
    if (twin === undefined) return earlier;
    const { claim, tellings } = joined(earlier, twin, [before, after]);
    if (tellings) bySource.set(claim.bugId, tellings);
    else bySource.delete(claim.bugId);
    return claim;
  });
  const claims = union(kept, after.claims, ({ bugId }) => bugId);
  const claimed = new Set(claims.map(({ bugId }) => bugId));
  const concealed = new Map(before.concealed);
  for (const [path, text] of after.concealed) {
    concealed.set(path, hiddenInEither(concealed.get(path) ?? text, text));
  }
  const hypotheses = union(before.hypotheses, after.hypotheses, ({ id }) => id);
  return {
    analysis: {
      ...after,
      ...{ claims, bySource, concealed },
      hypotheses: hypotheses.filter(({ id }) => !claimed.has(id)),
      gaps: union(before.gaps, after.gaps, (gap) => JSON.stringify(gap)),
    },
    ended: before.claims.filter(({ bugId }) => !later.has(bugId)),
  };
}
