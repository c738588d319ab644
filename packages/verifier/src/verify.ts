import { requireWholeNumbers, type Mask } from '@bug-hunter/contracts/internal';
import type { Environment } from '@bug-hunter/subprocess';
import { linkedFindingIds, mapEvidence } from './finding-evidence.js';
import type { FindingLink } from './finding-evidence.js';
import { parseVerificationPlan } from './plan.js';
import type { Check, VerificationPlanInput } from './plan.js';
import { realRoot } from './folders.js';
import type { CheckResult, VerificationReport } from './report.js';
import { runCheck } from './run-check.js';
import { assertSandbox } from './sandbox.js';
import { maskOutput } from './secrets.js';

export interface VerifyOptions {
  /** Every check starts in this folder or below it. */
  root: string;
  /** Checks inherit only a short list of harmless variables from it. */
  env: Environment;
  /** A plan with no check then fails, `requiredKinds` bind, and so does an all-optional plan. */
  required?: boolean | undefined;
  /** A profile's required kinds. Each needs a check, and all of its checks become required. */
  requiredKinds?: readonly string[] | undefined;
  /** Findings whose `checkIds` name checks of the plan. */
  findings?: readonly FindingLink[] | undefined;
  /** For all checks together. The default is ten minutes. */
  totalBudgetMs?: number | undefined;
  /** How much of each output stream is kept. The default is 64 KiB. */
  maxOutputBytes?: number | undefined;
  /** Hides secrets in what checks print. By default, those that the output shows by itself. */
  mask?: Mask | undefined;
  /** Run under bubblewrap with no network, or throw `sandbox-unavailable`. */
  sandbox?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** Milliseconds since the epoch. */
  now?: (() => number) | undefined;
  onCheck?: ((result: CheckResult) => void) | undefined;
}

/**
 * Runs the plan's checks one by one; with no plan, nothing runs. A failed check is a value in the
 * report. A bad plan or option throws before anything runs.
 */
export async function verify(
  plan: VerificationPlanInput | undefined,
  options: VerifyOptions,
): Promise<VerificationReport> {
  const { env, mask, signal, findings = [], sandbox = false, now = Date.now } = options;
  const { totalBudgetMs = 600_000, maxOutputBytes = 65_536 } = options;
  requireWholeNumbers({ totalBudgetMs, maxOutputBytes }, 1, 'Give a whole number above zero.');
  const root = realRoot(options.root);
  const kinds = options.required ? [...new Set(options.requiredKinds)] : [];
  const planned = plan === undefined ? [] : parseVerificationPlan(plan, root).checks;
  const binds = (check: Check): boolean => check.required || kinds.includes(check.kind);
  // Otherwise a required verification could pass with every check failing.
  const allBind = options.required === true && !planned.some(binds);
  const checks = planned.map((check) => ({
    ...check,
    required: allBind || binds(check),
    findingIds: linkedFindingIds(check, findings),
  }));
  if (sandbox) await assertSandbox({ root, env });

  const started = now();
  const results: CheckResult[] = [];
  for (const check of checks) {
    const budgetMs = totalBudgetMs - (now() - started);
    const context = { root, env, mask, sandbox, signal, now, maxOutputBytes, budgetMs };
    const result = await runCheck(check, context);
    signal?.throwIfAborted();
    results.push(result);
    options.onCheck?.(result);
  }

  const errors = options.required ? unmetDemands(checks, kinds) : [];
  const failed = results.filter((result) => result.required && !result.passed);
  const count = (...statuses: CheckResult['status'][]): number =>
    results.filter(({ status }) => statuses.includes(status)).length;
  return {
    schemaVersion: 1,
    artifact: 'verification-report',
    ok: errors.length === 0 && failed.length === 0,
    failures: [...errors, ...failed.map(({ id, status }) => `Required check ${id}: ${status}.`)],
    generatedAt: new Date(now()).toISOString(),
    repositoryRoot: root,
    sandbox,
    validation: {
      ok: errors.length === 0,
      errors,
      normalizedChecks: checks.map(({ env: added, ...check }) => ({
        ...check,
        command: check.command.map((argument) => maskOutput(argument, env, mask)),
        envKeys: Object.keys(added).sort(),
      })),
    },
    totalBudgetMs,
    checks: results,
    summary: {
      total: results.length,
      passed: count('PASS'),
      failed: count('FAIL', 'ERROR'),
      unavailable: count('UNAVAILABLE'),
      timeout: count('TIMEOUT'),
      skippedBudget: count('SKIPPED_BUDGET'),
      requiredFailures: failed.length,
      durationMs: Math.max(0, now() - started),
    },
    findingEvidence: mapEvidence(results, findings),
  };
}

function unmetDemands(checks: readonly Check[], kinds: readonly string[]): string[] {
  if (checks.length === 0) return ['Verification is required, but there is no check to run.'];
  const missing = kinds.filter((kind) => !checks.some((check) => check.kind === kind));
  return missing.map((kind) => `A check of kind ${kind} is required, but the plan has none.`);
}
