import { resolve } from 'node:path';
import type { Mask, Report } from '@bug-hunter/contracts/internal';
import { applyVerification, verify, type VerificationReport } from '@bug-hunter/verifier';
import { targetChecks } from '@bug-hunter/verifier/internal';
import { isDemoted } from '../learn/suspects.js';
import { standing } from '../standing.js';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';
import type { Inputs } from './read-inputs.js';

export const VERIFICATION_REPORT = 'verification-report.json';

export interface CheckSettings {
  required: boolean;
  /** Where a copy of the verification report goes. */
  copy: string | undefined;
  sandbox: boolean;
  maxOutputBytes: number;
}

/** Runs the user's checks, but only once every file has current evidence. */
export async function runVerification(
  {
    host: { cwd, env, signal, now, onProgress },
    snapshot: { root },
    artifacts,
    notices,
  }: Repository,
  { verificationPlan: plan }: Inputs,
  { verificationPolicy }: Policy,
  soFar: () => Report,
  mask: Mask,
  { required, copy, sandbox, maxOutputBytes }: CheckSettings,
): Promise<VerificationReport | undefined> {
  if (plan === undefined && !required) {
    if (copy !== undefined) notices.push(`${copy} was not written: there is no verification plan.`);
    return undefined;
  }
  const { findings, complete } = soFar();
  if (!complete) {
    notices.push('No check was run, because the scan is incomplete.');
    return undefined;
  }
  onProgress({ type: 'stage', stage: 'verify' });
  const open = standing(findings);
  const targeted = plan !== undefined && verificationPolicy.targetHighImpactFindings;
  const report = await verify(plan, {
    root,
    env,
    mask,
    required,
    requiredKinds: verificationPolicy.requiredKinds,
    findings: targeted ? targetChecks(plan, open) : open,
    totalBudgetMs: verificationPolicy.maximumTotalDurationMs,
    maxOutputBytes,
    sandbox,
    signal,
    now,
  });
  artifacts.write(VERIFICATION_REPORT, report);
  if (copy !== undefined) artifacts.writeTo(resolve(cwd, copy), report);
  return report;
}

/** Maps the checks back to findings. A required failure makes the report incomplete. */
export function withVerification(report: Report, checked: VerificationReport | undefined): Report {
  // A disproof lowers a finding by one step, and a learned entry must not supply the other.
  const findings = applyVerification(report.findings, checked).map((one, at) => {
    const { status, statusReason } = report.findings[at] ?? one;
    return isDemoted({ statusReason }) ? { ...one, status, statusReason } : one;
  });
  if (checked === undefined) return { ...report, findings };
  const checks = checked.checks.map(({ id, kind, required, status, findingIds }) => ({
    id,
    kind,
    required,
    status,
    findingIds,
  }));
  return {
    ...report,
    complete: report.complete && checked.ok,
    incompleteReasons: [...report.incompleteReasons, ...checked.failures],
    findings,
    verification: { ok: checked.ok, checks },
  };
}
