import type { Report } from '@bug-hunter/contracts';
import { fixStrategy, fixerScope, planFixes, type FixPlan } from '@bug-hunter/fixer';
import { headCommit } from '@bug-hunter/sources/internal';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';

export const FIX_ARTIFACTS = ['fixer-scope.json', 'fix-plan.json', 'fix-strategy.json'] as const;

export interface FixSettings {
  canarySize: number | undefined;
  /** A fully traced finding may be fixed whatever its confidence. */
  admitsTraced: boolean;
}

/** Saves the fix plan and the Fixer's scope. An incomplete report authorizes nothing. */
export async function authorizeFixes(
  report: Report,
  { host: { env, signal, now }, snapshot: { root }, base, artifacts }: Repository,
  { budgetPolicy: { confidenceThreshold } }: Policy,
  { canarySize, admitsTraced }: FixSettings,
): Promise<FixPlan | undefined> {
  // A fix writes to the working tree, whose bytes a scan of the index has not seen.
  if (!report.complete || base?.against.kind === 'staged') return undefined;
  const plan = planFixes(report, { confidenceThreshold, admitsTraced, canarySize, now });
  const baseCommit = await headCommit(root, env, signal);
  const scope = await fixerScope(plan, { root, runId: report.run.id, baseCommit });
  artifacts.write('fix-plan.json', plan);
  artifacts.write('fix-strategy.json', fixStrategy(plan));
  artifacts.write('fixer-scope.json', scope);
  return plan;
}
