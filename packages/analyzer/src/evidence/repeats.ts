import { groupBy, type Claim } from '@bug-hunter/contracts/internal';

/** The next statement, or the next short method. */
const NEAR_LINES = 4;

const codeOf = ({ trace = [] }: Claim): string | undefined => trace.at(-1)?.code.trim();

function repeats(claim: Claim, earlier: Claim): boolean {
  const isNext =
    claim.basis === 'shown' &&
    claim.category !== 'security' &&
    claim.symbol === earlier.symbol &&
    Number(claim.lines) - Number(earlier.lines) <= NEAR_LINES;
  return isNext || (claim.claim === earlier.claim && codeOf(claim) === codeOf(earlier));
}

/** Gives one `cause` to a slip that a file repeats: on neighbouring lines, or word for word. */
export function withRepeats(claims: readonly Claim[]): Claim[] {
  const slips = claims.filter(
    ({ basis, cause }) => cause === undefined && (basis === 'shown' || basis === 'structural'),
  );
  const causes = new Map<Claim, string>();
  for (const inFile of groupBy(slips, ({ ruleId, file }) => `${ruleId} ${file}`).values()) {
    inFile.sort((a, b) => Number(a.lines) - Number(b.lines));
    inFile.forEach((claim, at) => {
      const earlier = inFile[at - 1];
      if (!earlier || !repeats(claim, earlier)) return;
      const cause = causes.get(earlier) ?? earlier.bugId;
      causes.set(earlier, cause).set(claim, cause);
    });
  }
  return claims.map((claim) =>
    causes.has(claim) ? { ...claim, cause: causes.get(claim) } : claim,
  );
}
