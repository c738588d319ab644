import type { Finding } from '@bug-hunter/contracts';

export interface Classification {
  strategy: 'safe-autofix' | 'manual-review' | 'larger-refactor' | 'architectural-remediation';
  executionStage: 'canary' | 'rollout' | 'manual-review' | 'report-only';
  autofixEligible: boolean;
  reason: string;
}

export interface Circumstances {
  idReused: boolean;
  placeShared: boolean;
  confidenceThreshold: number;
  admitsTraced: boolean;
}

const MOST_LOCAL_LINES: number = 40;
const ARCHITECTURE: RegExp =
  /\b(architectur(e|al)|migrations?|schemas?|contracts?|signatures?|protocols?)\b/i;
const REFACTOR: RegExp = /\b(refactor\w*|transactions?|concurrency|races?|lock[ -]ordering)\b/i;

/** The first rule that fits decides. The amount of evidence never counts against a finding. */
export function classify(finding: Finding, circumstances: Circumstances): Classification {
  const doubt = doubtAbout(finding, circumstances);
  if (doubt) return held('manual-review', 'manual-review', doubt);

  // An analyzer rule is fixed at its sink, and its prose only quotes names from the source.
  const prose = finding.hunters.includes('analyzer')
    ? ''
    : `${finding.claim} ${finding.suggestedFix ?? ''}`.replace(/`[^`]*`/g, ' ');
  const design = ARCHITECTURE.exec(prose)?.[0];
  if (design) {
    const reason = `It speaks of "${design}", which other code may rely on.`;
    return held('architectural-remediation', 'report-only', reason);
  }
  const breadth = breadthOf(finding, prose);
  if (breadth) return held('larger-refactor', 'manual-review', breadth);
  const reason = 'It is confirmed, confident and local.';
  return { strategy: 'safe-autofix', executionStage: 'rollout', autofixEligible: true, reason };
}

function doubtAbout(finding: Finding, circumstances: Circumstances): string | undefined {
  const { idReused, placeShared, confidenceThreshold, admitsTraced } = circumstances;
  if (idReused) return 'Another finding has the same id.';
  if (placeShared) return 'Another finding is at the same lines.';
  if (finding.verification?.status === 'disproved') return finding.verification.reason;
  if (finding.confidenceScore >= confidenceThreshold) return undefined;
  if (admitsTraced && isFullyTraced(finding)) return undefined;
  return `Its confidence, ${finding.confidenceScore}, is below ${confidenceThreshold}.`;
}

/** What such a finding leaves open is its harm, and a patch is right either way. */
function isFullyTraced({ basis, category, verification }: Finding): boolean {
  const isCertain = basis === (category === 'security' ? 'traced' : 'shown');
  return isCertain && (verification?.confidenceDelta ?? 0) >= 0;
}

function breadthOf({ category, location, ruleId }: Finding, prose: string): string | undefined {
  const word = REFACTOR.exec(prose)?.[0];
  if (word) return `It speaks of "${word}", which is seldom a local edit.`;
  const wide = category === 'concurrency' || category === 'cross-file';
  if (wide && ruleId !== 'missing-await') {
    return `A ${category} bug is seldom a local edit.`;
  }
  const lines = location.endLine - location.startLine + 1;
  return lines > MOST_LOCAL_LINES ? `It spans ${lines} lines.` : undefined;
}

function held(
  strategy: Classification['strategy'],
  executionStage: Classification['executionStage'],
  reason: string,
): Classification {
  return { strategy, executionStage, autofixEligible: false, reason };
}
