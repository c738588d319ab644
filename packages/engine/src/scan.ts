import type { Analysis } from '@bug-hunter/analyzer';
import type { Mask, Report } from '@bug-hunter/contracts';
import { mistakeNotices } from './check-models.js';
import { checkpoint } from './checkpoint.js';
import { prepareDriver } from './hunt/driver.js';
import type { ScanOptions } from './options.js';
import { attachExcerpts } from './stages/attach-excerpts.js';
import { authorizeFixes } from './stages/authorize-fixes.js';
import { withBlindGaps } from './stages/blind-gaps.js';
import { buildReport } from './stages/build-report.js';
import { choosePolicy } from './stages/choose-policy.js';
import { commitAnalysis, dispatchChunks } from './stages/commit-analysis.js';
import { withComparison, type Compared } from './stages/compare-findings.js';
import { expandScope } from './stages/delta-scope.js';
import { foldReport } from './stages/fold-report.js';
import { idlePatternNotices } from './stages/idle-patterns.js';
import { indexSources } from './stages/index-sources.js';
import { checkDiffOptions } from './stages/open-base.js';
import { openRepository } from './stages/open-repository.js';
import { locateRun, openRun } from './stages/open-run.js';
import { planChunks } from './stages/plan-chunks.js';
import { openAtDepth, planByRoute, type Known } from './stages/plan-review.js';
import { loadBaseline, prepareComparison } from './stages/prepare-comparison.js';
import { readInputs } from './stages/read-inputs.js';
import { readSources } from './stages/read-sources.js';
import { runAnalyzer } from './stages/run-analyzer.js';
import { runVerification, withVerification } from './stages/run-verification.js';
import { saveCoverageSoFar, saveResults, withdrawEarlierResults } from './stages/save-results.js';
import { ScanSecrets } from './stages/scan-secrets.js';
import { judge, type Verdict } from './verdict.js';

export interface ScanResult {
  report: Report;
  verdict: Verdict;
  /** The absolute folder that the report's paths start from. */
  root: string;
}

/** Scans a repository. If it is aborted or dies, `resume` takes up what it had committed. */
export async function scan(options: ScanOptions): Promise<ScanResult> {
  const { report, verdict, root } = await scanWithMask(options);
  return { report, verdict, root };
}

/** Also gives the mask of the repository's secrets, for a caller that goes on to show its text. */
export async function scanWithMask(
  options: ScanOptions,
): Promise<ScanResult & { mask: Mask } & Pick<Compared, 'changes'>> {
  const startedAt = (options.now ?? Date.now)();
  checkDiffOptions(options);
  const repository = await openRepository(options);
  const { config, artifacts, snapshot } = repository;
  const inputs = await readInputs(repository, options);
  const baseline = loadBaseline(repository, options);
  const review = prepareDriver(options);
  const place = locateRun(repository, options);
  withdrawEarlierResults(repository);

  const sources = await readSources(repository, options);
  const indexed = await indexSources(repository, sources, options);
  artifacts.write('index.json', indexed.indexJson);
  artifacts.write('triage.json', indexed.triage);
  const policy = choosePolicy(repository, inputs, indexed.triage, options);
  const reference = await prepareComparison(repository, baseline, sources, indexed, options);
  const byFile = planChunks(repository, sources, indexed, inputs, policy, options.cwd, reference);

  const secrets = new ScanSecrets(repository, sources);
  const { mask } = secrets;
  let analysis = reference?.analysis;
  const analyse = async (): Promise<Analysis> => {
    analysis ??= await secrets.written.searchDuring(
      () => runAnalyzer(repository, sources, indexed.resolver, options),
      options.threads,
    );
    secrets.learn(analysis);
    return analysis;
  };
  const known = async (): Promise<Known> => {
    const index = indexed.indexes().wholeIndex;
    return { repository, sources, secrets, index, analysis: await analyse() };
  };
  const { plan, run } = await openAtDepth(options, policy, async (depth) => {
    const plain = { ...byFile, depth };
    const plan =
      depth === 'routes'
        ? await planByRoute(plain, await known(), reference, inputs.triage !== undefined)
        : plain;
    return { plan, run: await openRun(place, repository, sources, indexed, plan, mask, options) };
  });
  const soFar = (): Report => buildReport(run, repository, sources, plan, startedAt, options);
  try {
    options.onProgress?.({ type: 'run', id: run.id, resumed: run.resumed });
    await checkpoint(options.signal);
    do {
      const chunks = dispatchChunks(run);
      // Even a run with nothing left to commit needs it, for the secrets that only it knows.
      analysis = await analyse();
      await commitAnalysis(run, chunks, analysis, sources, options);
      repository.cache.save();
      await review?.({ ...plan, ...(await known()), run });
    } while (plan.delta && expandScope(run, plan, indexed.indexes().index));
    repository.notices.push(
      ...mistakeNotices(analysis, config),
      ...idlePatternNotices(config, analysis),
    );

    await checkpoint(options.signal);
    const verification = await runVerification(repository, inputs, policy, soFar, mask, options);
    options.onProgress?.({ type: 'stage', stage: 'report' });
    const verified = withVerification(soFar(), verification);
    const compared = withComparison(verified, repository, sources, reference, options);
    const whole = withBlindGaps(secrets.inReport(compared.report), analysis, mask);
    const bySink = attachExcerpts(whole, secrets);
    const report = foldReport(bySink);
    const fixes = await authorizeFixes(bySink, repository, policy, options);
    saveResults(repository, bySink, fixes, plan.delta ? 'delta' : 'full');
    artifacts.write('report.json', report);
    // After a failed check the run stays open, so that a resume repeats only the checks.
    if (verification?.ok !== false) run.finish();
    const verdict = judge(report, options.failOn ?? config.thresholds.failOn ?? 'low');
    return { report, verdict, root: snapshot.root, mask, changes: compared.changes };
  } catch (error) {
    repository.cache.save();
    saveCoverageSoFar(repository, soFar);
    throw error;
  } finally {
    await run.close();
  }
}
