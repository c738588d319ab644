import type { Analysis } from '@bug-hunter/analyzer';
import { memoized, type Mask, type Report } from '@bug-hunter/contracts/internal';
import { assertSandbox } from '@bug-hunter/verifier';
import { mistakeNotices } from './check-models.js';
import { checkpoint } from './host.js';
import { prepareDriver } from './hunt/driver.js';
import type { Known } from './hunt/hunt.js';
import { withLibrary } from './hunt/library.js';
import { coverageArtifact } from './interchange.js';
import type { ScanOptions } from './options.js';
import { settingsOf } from './settings.js';
import { attachExcerpts } from './stages/attach-excerpts.js';
import { authorizeFixes } from './stages/authorize-fixes.js';
import { withBlindGaps } from './stages/blind-gaps.js';
import { buildReport } from './stages/build-report.js';
import { choosePolicy } from './stages/choose-policy.js';
import { commitAnalysis, dispatchChunks } from './stages/commit-analysis.js';
import { withComparison, type Compared } from './stages/compare-findings.js';
import { foldReport } from './stages/fold-report.js';
import { idlePatternNotices } from './stages/idle-patterns.js';
import { indexSources } from './stages/index-sources.js';
import { openRepository } from './stages/open-repository.js';
import { locateRun, openRun } from './stages/open-run.js';
import { planChunks } from './stages/plan-chunks.js';
import { openAtDepth, planByRoute } from './stages/plan-review.js';
import { loadBaseline, prepareComparison } from './stages/prepare-comparison.js';
import { readInputs } from './stages/read-inputs.js';
import { readSources } from './stages/read-sources.js';
import { runAnalyzer } from './stages/run-analyzer.js';
import { runVerification, withVerification } from './stages/run-verification.js';
import { saveCoverageSoFar, saveFindings, withdrawEarlierResults } from './stages/save-results.js';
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
  const settings = settingsOf(options);
  const { worker, reviewer, cache = {}, everySource, failOn, strict = false } = options;
  const { stateDir, toolVersion } = settings.run;
  const startedAt = (options.now ?? Date.now)();
  const repository = await openRepository(options);
  const { host, config, artifacts, snapshot } = repository;
  const inputs = readInputs(repository, settings.inputs);
  if (settings.checks.sandbox) await assertSandbox({ root: snapshot.root, env: host.env });
  const keeping = cache ? { ...cache, stateDir, toolVersion } : undefined;
  const review = prepareDriver({ worker, reviewer }, keeping, host);
  const baseline = options.baseline === false ? undefined : loadBaseline(repository, !!review);
  const place = locateRun(repository, settings.run);
  withdrawEarlierResults(repository);

  const sources = await readSources(repository);
  const { triage, indexes } = await indexSources(repository, sources);
  if (settings.savesAll) {
    artifacts.write('index.json', indexes().index);
    artifacts.write('triage.json', triage);
  }
  const policy = choosePolicy(repository, inputs, triage, settings.policy);
  const outline = reviewer !== undefined;
  const reference = await prepareComparison(repository, baseline, sources, outline);
  const byFile = planChunks(repository, sources, triage, inputs, policy, reference);

  const secrets = new ScanSecrets(repository, sources);
  const { mask } = secrets;
  if (reference) secrets.learn(reference.analysis);
  const analyse = memoized(
    async (): Promise<Analysis> =>
      reference?.analysis ??
      secrets.during(() => runAnalyzer(repository, sources, { everySource, outline })),
  );
  const known = memoized(async (): Promise<Known> => {
    const analysis = await analyse();
    return withLibrary({ repository, sources, secrets, index: indexes().wholeIndex, analysis });
  });
  const { plan, run } = await openAtDepth(reviewer, policy, async (depth) => {
    const plain = { ...byFile, depth, readsAll: review !== undefined && depth !== 'findings' };
    const plan =
      depth === 'routes'
        ? await planByRoute(plain, await known(), reference, inputs.triage !== undefined)
        : plain;
    return { plan, run: await openRun(place, repository, sources, plan, mask, settings.run) };
  });
  const soFar = (): Report =>
    buildReport(run, repository, sources, plan, { startedAt, strict, toolVersion });
  try {
    host.onProgress({ type: 'run', id: run.id, resumed: run.resumed });
    await checkpoint(host.signal);
    const chunks = dispatchChunks(run);
    // Even a run with nothing left to commit needs it, for the secrets that only it knows.
    const analysis = await analyse();
    await commitAnalysis(run, chunks, analysis, sources, plan, host);
    repository.cache.save();
    await review?.({ ...plan, ...(await known()), run });
    repository.notices.push(
      ...mistakeNotices(analysis, config),
      ...idlePatternNotices(config, analysis),
    );

    await checkpoint(host.signal);
    const checked = await runVerification(repository, inputs, policy, soFar, mask, settings.checks);
    host.onProgress({ type: 'stage', stage: 'report' });
    const verified = withVerification(soFar(), checked);
    const compared = withComparison(verified, repository, sources, reference, strict);
    const whole = withBlindGaps(secrets.inReport(compared.report), analysis, mask);
    const bySink = attachExcerpts(whole, secrets);
    const report = foldReport(bySink);
    const fixes = settings.savesAll
      ? await authorizeFixes(bySink, repository, policy, settings.fixes)
      : undefined;
    if (settings.savesAll) saveFindings(repository, bySink);
    artifacts.write('coverage.json', coverageArtifact(bySink, fixes));
    artifacts.write('report.json', report);
    // After a failed check the run stays open, so that a resume repeats only the checks.
    if (checked?.ok !== false) run.finish();
    const verdict = judge(report, failOn ?? config.thresholds.failOn ?? 'low');
    return { report, verdict, root: snapshot.root, mask, changes: compared.changes };
  } catch (error) {
    repository.cache.save();
    saveCoverageSoFar(repository, soFar);
    throw error;
  } finally {
    await run.close();
  }
}
