import type { Claim, Mask } from '@bug-hunter/contracts/internal';
import type { TaughtAnalysis } from './taught-analysis.js';

/** What the analyzer makes of the files in scope. */
export interface LearnFigures {
  entryPoints: number;
  /** Those that take any input. */
  withInput: number;
  followed: number;
  /** The causes for which input is lost. */
  gaps: number;
  /** One for each place, before suppressions and the baseline. */
  findings: number;
}

export interface LearnEffect {
  before: LearnFigures;
  after: LearnFigures;
  gained: Pick<Claim, 'ruleId' | 'severity' | 'file' | 'lines' | 'claim'>[];
  /** They stay, as `needs-review`. */
  demoted: LearnEffect['gained'];
}

function figuresOf({ entryPoints, blindGaps, claims }: TaughtAnalysis): LearnFigures {
  return {
    entryPoints: entryPoints.length,
    withInput: entryPoints.filter(({ input }) => input !== 'none').length,
    followed: entryPoints.filter(({ input }) => input === 'followed').length,
    gaps: blindGaps.length,
    findings: claims.length,
  };
}

function demotedIn({ claims, learned }: TaughtAnalysis): Claim[] {
  const subjects = new Set(learned?.demotions.map(({ about }) => JSON.stringify(about)));
  return claims.filter(({ ruleId, location }) =>
    subjects.has(JSON.stringify({ ruleId, location })),
  );
}

export function effectOf(before: TaughtAnalysis, after: TaughtAnalysis, mask: Mask): LearnEffect {
  const added = (earlier: readonly Claim[], later: readonly Claim[]): LearnEffect['gained'] => {
    const known = new Set(earlier.map(({ bugId }) => bugId));
    return later
      .filter(({ bugId }) => !known.has(bugId))
      .map(({ ruleId, severity, file, lines, claim }) => ({
        ...{ ruleId, severity, file, lines },
        claim: mask(claim),
      }));
  };
  return {
    before: figuresOf(before),
    after: figuresOf(after),
    gained: added(before.claims, after.claims),
    demoted: added(demotedIn(before), demotedIn(after)),
  };
}
