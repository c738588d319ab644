import type { Report } from '@bug-hunter/contracts';
import { checkpoint } from './checkpoint.js';
import type { ScanOptions } from './options.js';
import { buildReport } from './stages/build-report.js';
import { commitAnalysis, dispatchChunks } from './stages/commit-analysis.js';
import { indexSources } from './stages/index-sources.js';
import { openRepository } from './stages/open-repository.js';
import { locateRun, openRun } from './stages/open-run.js';
import { planChunks } from './stages/plan-chunks.js';
import { readSources } from './stages/read-sources.js';
import { runAnalyzer } from './stages/run-analyzer.js';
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
  const place = locateRun(repository, options);

  const sources = await readSources(repository, options);
  const indexed = indexSources(repository, sources, options);
  artifacts.write('index.json', indexed.index);
  artifacts.write('triage.json', indexed.triage);
  const plan = planChunks(config, sources, indexed.triage, options);

  const run = await openRun(place, repository, sources, indexed, plan, options);
  try {
    options.onProgress?.({ type: 'run', id: run.id, resumed: run.resumed });
    await checkpoint(options.signal);
    const chunks = dispatchChunks(run);
    if (chunks.length > 0) {
      const analysis = await runAnalyzer(config, sources, indexed.resolver, options);
      await commitAnalysis(run, chunks, analysis, sources, options);
    }

    await checkpoint(options.signal);
    const report = buildReport(run, repository, sources, startedAt, options);
    artifacts.write('report.json', report);
    run.finish();
    const verdict = judge(report, options.failOn ?? config.thresholds.failOn ?? 'low');
    return { report, verdict, root: snapshot.root };
  } finally {
    await run.close();
  }
}
