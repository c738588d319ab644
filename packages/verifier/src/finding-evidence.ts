import { compareText, remember } from '@bug-hunter/contracts/internal';
import type { Category, Finding, FindingVerification } from '@bug-hunter/contracts/internal';
import type { Severity } from '@bug-hunter/contracts';
import type { Check, VerificationPlan } from './plan.js';
import type { CheckResult, FindingEvidence, VerificationReport } from './report.js';

export interface FindingLink {
  bugId: string;
  checkIds?: readonly string[] | undefined;
}

interface Verifiable extends FindingLink {
  severity: Severity;
  category: Category;
  confidenceScore: number;
  status?: Finding['status'] | undefined;
  verification?: FindingVerification | undefined;
}

export function linkedFindingIds(check: Check, findings: readonly FindingLink[]): string[] {
  const naming = findings.filter(({ checkIds }) => checkIds?.includes(check.id));
  return [...new Set([...check.findingIds, ...naming.map(({ bugId }) => bugId)])].sort(compareText);
}

/** Gives each High or Critical finding the targeted tests that name no finding, and run in a folder that holds it. */
export function targetChecks(
  { checks }: VerificationPlan,
  findings: readonly (FindingLink & { severity: Severity; file: string })[],
): FindingLink[] {
  const open = checks.filter(({ kind, findingIds }) => kind === 'targeted-test' && !findingIds[0]);
  return findings.map(({ bugId, checkIds = [], severity, file }) => {
    const covering = open.filter(({ cwd }) => cwd === '.' || file.startsWith(`${cwd}/`));
    const added = isSerious(severity) ? covering.map(({ id }) => id) : [];
    return { bugId, checkIds: [...checkIds, ...added] };
  });
}

function isSerious(severity: Severity): boolean {
  return severity === 'High' || severity === 'Critical';
}

export function mapEvidence(
  results: readonly CheckResult[],
  findings: readonly FindingLink[],
): FindingEvidence[] {
  const evidence = new Map<string, FindingEvidence>();
  const entry = (findingId: string): FindingEvidence => {
    const lists = { passedChecks: [], failedChecks: [], unavailableChecks: [] };
    return remember(evidence, findingId, () => ({ findingId, confidenceDelta: 0, ...lists }));
  };
  for (const { id, status, findingIds, confidenceDelta } of results) {
    for (const found of findingIds.map(entry)) {
      found.confidenceDelta += confidenceDelta;
      if (status === 'PASS') found.passedChecks.push(id);
      else if (status === 'UNAVAILABLE') found.unavailableChecks.push(id);
      else found.failedChecks.push(id);
    }
  }
  const planned = new Set(results.map(({ id }) => id));
  for (const { bugId, checkIds } of findings) {
    for (const id of new Set(checkIds)) {
      if (!planned.has(id)) entry(bugId).unavailableChecks.push(id);
    }
  }
  return [...evidence.values()].sort((a, b) => compareText(a.findingId, b.findingId));
}

/**
 * Gives a `verification` to each finding that has checks, and to each High or Critical one, and
 * moves its confidence. Pass `undefined` when there was no plan. A disproved finding is dismissed,
 * or needs review if it had been confirmed. Applying a report twice changes nothing.
 */
export function applyVerification<T extends Verifiable>(
  findings: readonly T[],
  report: VerificationReport | undefined,
): (T & { verification?: FindingVerification | undefined })[] {
  return findings.map((finding) => {
    const checks = (report?.checks ?? []).filter(
      ({ id, findingIds }) => findingIds.includes(finding.bugId) || finding.checkIds?.includes(id),
    );
    const serious = isSerious(finding.severity);
    if (checks.length === 0 && !serious && !finding.checkIds?.length && !finding.verification) {
      return finding;
    }
    const before = finding.confidenceScore - (finding.verification?.confidenceDelta ?? 0);
    const verdict = judge(finding.category, checks);
    const sum = checks
      // Success is no proof of absence, whatever the plan awards for it.
      .filter((check) => !(finding.category === 'security' && isReassuring(check)))
      .reduce((total, { confidenceDelta }) => total + confidenceDelta, 0);
    const moved = verdict.status === 'disproved' ? 0 : before + sum;
    const confidenceScore = Math.min(100, Math.max(0, moved));
    const verification = {
      ...verdict,
      checkIds: checks.map(({ id }) => id),
      confidenceDelta: confidenceScore - before,
    };
    const verified = { ...finding, confidenceScore, verification };
    const newlyDisproved =
      verdict.status === 'disproved' && finding.verification?.status !== 'disproved';
    if (!newlyDisproved || finding.status === undefined) return verified;
    const status = finding.status === 'confirmed' ? 'needs-review' : 'dismissed';
    return { ...verified, status, statusReason: verdict.reason };
  });
}

function isReassuring(check: CheckResult): boolean {
  return check.passed && check.confidenceDelta < 0;
}

function judge(
  category: Category,
  checks: readonly CheckResult[],
): Pick<FindingVerification, 'status' | 'reason'> {
  const reproduced = checks.find(({ kind, passed }) => kind === 'reproduction' && passed);
  if (reproduced) {
    return { status: 'supported', reason: `Reproduction ${reproduced.id} ended as predicted.` };
  }
  const compilers = checks.filter(({ kind }) => kind === 'typecheck');
  const accepted = compilers.every(({ passed, exitCode }) => passed && exitCode === 0);
  if (category === 'type-safety' && compilers[0] && accepted) {
    return { status: 'disproved', reason: `Type check ${compilers[0].id} accepts the code.` };
  }
  if (checks.some(({ status }) => status === 'PASS' || status === 'FAIL')) {
    return { status: 'inconclusive', reason: 'Its checks ran, and neither prove nor disprove it.' };
  }
  const reason = checks.length === 0 ? 'No check covers it.' : 'None of its checks finished.';
  return { status: 'unverified', reason };
}
