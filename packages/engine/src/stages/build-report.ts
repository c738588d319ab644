import { reportSchema, compareText, tabulateEntryPoints } from '@bug-hunter/contracts/internal';
import type { FileCoverage, Report } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import type { SourceFile } from '../cache/cached-files.js';
import { activeRules } from '../config.js';
import { describe, incompleteReasons, summarise } from '../coverage.js';
import { ANALYZER, MODEL, WORKER } from '../hunters.js';
import { reviewedHypotheses, withModelReads } from './model-reads.js';
import type { Repository } from './open-repository.js';
import type { Plan } from './plan-chunks.js';
import type { Sources } from './read-sources.js';
import { budgetReasons, usageOf } from './report-usage.js';

/** For a file whose syntax errors hide code. What was found in the rest is reported all the same. */
export function unparsable(
  file: SourceFile | undefined,
): Pick<FileCoverage, 'outcome' | 'reason' | 'detail'> | undefined {
  const parsed = file?.result.parsed;
  const detail = parsed?.status === 'parsed' ? parsed.lostToErrors : undefined;
  return detail ? { outcome: 'not-analysed', reason: 'unparsable', detail } : undefined;
}

/** Checks the whole scope again, then reads the report out of the ledger. */
export function buildReport(
  run: Run,
  { host, snapshot, config, notices }: Repository,
  sources: Sources,
  { depth, diff, readsAll = false }: Plan,
  { startedAt, strict, toolVersion }: { startedAt: number; strict: boolean; toolVersion: string },
): Report {
  const driftOutside = run.verify().filter(({ path }) => !sources.inScope.has(path));
  const reviewers = depth ? [MODEL] : readsAll ? [WORKER] : undefined;
  const rows = run.coverage(reviewers).map((row): FileCoverage => {
    const file = sources.inScope.get(row.path);
    const isOnlyAnalysed = row.outcome === 'limited' && row.hunters?.join() === ANALYZER;
    const { language, lines, tokens } = file ?? {};
    return { ...row, ...(isOnlyAnalysed && unparsable(file)), language, lines, tokens };
  });
  const covered = depth ? withModelReads(rows, run, sources, depth) : rows;
  const files = [...covered, ...sources.leftOut].sort((a, b) => compareText(a.path, b.path));
  const rules = activeRules(config);
  const reasons = incompleteReasons(files, {
    strict,
    mayBeEmpty: diff?.holdsNoSource ?? false,
    readsAll,
    touched: diff?.touched,
  });
  reasons.unshift(...budgetReasons(files));
  reasons.push(...describe(driftOutside, 'that the analysis rested on changed'));
  if (rules.length === 0 && !readsAll)
    reasons.push('Nothing was looked for: every rule is switched off.');
  const findings = run.findings();
  const usage = usageOf(run, findings);
  const endedAt = host.now();
  return {
    schemaVersion: 1,
    artifact: 'bug-hunter-report',
    tool: { name: 'bug-hunter', version: toolVersion },
    run: {
      id: run.id,
      generatedAt: new Date(endedAt).toISOString(),
      durationMs: Math.max(0, endedAt - startedAt),
      resumed: run.resumed,
      notices,
      ...(usage && { usage }),
    },
    targets: [...snapshot.targets],
    complete: reasons.length === 0,
    incompleteReasons: reasons,
    summary: summarise(files),
    findings,
    hypotheses: reviewedHypotheses(run),
    ...tabulateEntryPoints(run.entryPoints()),
    // The manual's examples and limits stay out of reports.
    rules: reportSchema.shape.rules.parse(rules),
    files,
    gaps: run.gaps(),
  };
}
