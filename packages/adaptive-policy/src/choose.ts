import type { Profile } from './profiles.js';
import type { Inputs } from './schema.js';

/** From 0 to 100. A metric that was not measured adds nothing. */
export function riskScore({ triage, benchmark, securityReview }: Inputs): number {
  const files = triage.scannableFiles ?? triage.totalFiles;
  const below = (target: number, value?: number | null): number =>
    Math.max(0, target - (value ?? 1));
  const score =
    Math.min(30, 6 * triage.critical) +
    Math.min(25, 2.5 * triage.high) +
    20 * triage.elevatedRatio +
    Math.min(10, 2 * triage.domains) +
    (files > 500 ? 10 : files > 150 ? 6 : files > 40 ? 3 : 0) +
    (securityReview ? 15 : 0) +
    35 * below(0.9, benchmark.recall) +
    30 * below(0.9, benchmark.severityWeightedRecall) +
    20 * below(0.85, benchmark.repeatStability);
  return Math.min(100, Math.round(score * 100) / 100);
}

export function chooseProfile(
  { triage, benchmark, securityReview }: Inputs,
  score: number,
): { profile: Profile; reasons: string[] } {
  const { precision, recall, calibrationError, repeatStability } = benchmark;
  const forAssurance = holding([
    [securityReview, 'this is a security review'],
    [score >= 60, `the risk score ${score} is 60 or more`],
    [(recall ?? 1) < 0.8, `recall ${brief(recall)} is below 0.8`],
  ]);
  if (forAssurance.length > 0) return chosen('assurance', forAssurance);

  const rated = triage.critical + triage.high + triage.medium + triage.low + triage.contextOnly;
  const againstFast = holding([
    [score > 20, `the risk score ${score} is above 20 and below 60`],
    [(precision ?? 1) < 0.93, `precision ${brief(precision)} is below 0.93`],
    [(calibrationError ?? 0) > 0.2, `calibration error ${brief(calibrationError)} is above 0.2`],
    [(repeatStability ?? 1) < 0.85, `repeat stability ${brief(repeatStability)} is below 0.85`],
    [rated === 0 && triage.totalFiles > 0, 'the triage does not rate the risk of any file'],
  ]);
  if (againstFast.length > 0) return chosen('balanced', againstFast);
  return chosen('fast', [`the risk score ${score} is 20 or less`]);
}

export function brief(metric: number | null | undefined): number {
  return Number(metric?.toFixed(3));
}

function holding(tests: readonly (readonly [boolean, string])[]): string[] {
  return tests.filter(([holds]) => holds).map(([, reason]) => reason);
}

function chosen(profile: Profile, causes: string[]): { profile: Profile; reasons: string[] } {
  return { profile, reasons: causes.map((cause) => `Chose ${profile}: ${cause}.`) };
}
