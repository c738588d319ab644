import type { Analysis } from '@bug-hunter/analyzer';
import type { Report } from '@bug-hunter/contracts';
import { checkpoint } from './checkpoint.js';
import type { ScanOptions } from './options.js';
import { authorizeFixes } from './stages/authorize-fixes.js';
import { buildReport } from './stages/build-report.js';
import { choosePolicy } from './stages/choose-policy.js';
import { commitAnalysis, dispatchChunks } from './stages/commit-analysis.js';
import { expandScope } from './stages/delta-scope.js';
import { indexSources } from './stages/index-sources.js';
import { openRepository } from './stages/open-repository.js';
import { locateRun, openRun } from './stages/open-run.js';
import { planChunks } from './stages/plan-chunks.js';
import { prepareWorker } from './stages/prepare-worker.js';
import { readInputs } from './stages/read-inputs.js';
import { readSources } from './stages/read-sources.js';
import { runAnalyzer } from './stages/run-analyzer.js';
import { prepareReview, runModelReview } from './stages/run-model-review.js';
import { runVerification, withVerification } from './stages/run-verification.js';
import { runWorkers } from './stages/run-workers.js';
import { saveCoverageSoFar, saveResults, withdrawEarlierResults } from './stages/save-results.js';
import { judge, type Verdict } from './verdict.js';

export interface ScanResult {
  report: Report;
  verdict: Verdict;
  /** The absolute folder that the report's paths start from. */
  root: string;
}

/** Scans a repository. If it is aborted or dies, `resume` takes up what it had committed. */
export async function scan(options: ScanOptions): Promise<ScanResult> {
  const startedAt = (options.now ?? Date.now)();
  const repository = await openRepository(options);
  const { config, artifacts, snapshot } = repository;
  const inputs = await readInputs(repository, options);
  const worker = prepareWorker(options);
  const leads = prepareReview(options);
  const place = locateRun(repository, options);
  withdrawEarlierResults(repository);

  const sources = await readSources(repository, options);
  const indexed = indexSources(repository, sources, options);
  artifacts.write('index.json', indexed.index);
  artifacts.write('triage.json', indexed.triage);
  const policy = choosePolicy(repository, inputs, indexed.triage, options);
  const plan = planChunks(repository, sources, indexed, inputs, policy, options.cwd);

  const run = await openRun(place, repository, sources, indexed, plan, options);
  const soFar = (): Report => buildReport(run, repository, sources, plan, startedAt, options);
  try {
    options.onProgress?.({ type: 'run', id: run.id, resumed: run.resumed });
    await checkpoint(options.signal);
    let analysis: Analysis | undefined;
    do {
      const chunks = dispatchChunks(run);
      if (chunks.length > 0) {
        analysis ??= await runAnalyzer(
          config,
          sources,
          indexed.resolver,
          repository.snapshot,
          options,
        );
        await commitAnalysis(run, chunks, analysis, sources, options);
      }
      const hunt = { run, repository, sources, index: indexed.wholeIndex, policy };
      await runWorkers(worker, hunt, options);
      await runModelReview(leads, hunt, options);
    } while (expandScope(run, plan, indexed.index));

    await checkpoint(options.signal);
    const verification = await runVerification(repository, inputs, policy, soFar, options);
    options.onProgress?.({ type: 'stage', stage: 'report' });
    const report = withVerification(soFar(), verification);
    const fixes = await authorizeFixes(report, repository, policy, options);
    saveResults(repository, report, fixes, plan.delta ? 'delta' : 'full');
    // After a failed check the run stays open, so that a resume repeats only the checks.
    if (verification?.ok !== false) run.finish();
    const verdict = judge(report, options.failOn ?? config.thresholds.failOn ?? 'low');
    return { report, verdict, root: snapshot.root };
  } catch (error) {
    saveCoverageSoFar(repository, soFar);
    throw error;
  } finally {
    await run.close();
  }
}
