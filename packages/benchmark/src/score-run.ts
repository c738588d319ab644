import { fit, rankError, type MatchRule } from './fit.js';
import { candidatePairs, choosePairs } from './pairing.js';
import { calibrationOf, detectionOf, severityMetricsOf } from './quality.js';
import type {
  Calibration,
  CalibrationSample,
  Counts,
  Detection,
  SeverityMetrics,
} from './quality.js';
import type { Finding, Run } from './runs.js';
import { percentile, ratio, total, type Measure } from './statistics.js';
import type { Label } from './suite.js';
import { normalPath, type Severity } from './vocabulary.js';

export interface LabelResult {
  labelId: string;
  category: string;
  severity: Severity | null;
  found: boolean;
  /** Null without a paired fix, or when the scan of the fixed commit cannot tell. */
  cleared: boolean | null;
  /** The rules of every finding that fits the label. */
  ruleIds: string[];
  severityRankError: Measure;
}

export interface RunScore extends Counts, Detection, SeverityMetrics {
  runId: string;
  caseId: string;
  profile: string;
  repeat: number;
  complete: boolean;
  kloc: Measure;
  findingCount: number;
  unjudged: number;
  calibration: Calibration;
  calibrationSamples: CalibrationSample[];
  coverage: Measure;
  inputTokens: Measure;
  outputTokens: Measure;
  totalTokens: Measure;
  durationMs: Measure;
  costUsd: Measure;
  tokensPerTruePositive: Measure;
  costPerTruePositiveUsd: Measure;
  timeToFirstTruePositiveMs: Measure;
  labels: LabelResult[];
  matchedLabelIds: string[];
  missingLabelIds: string[];
  /** The safe look-alikes that a false finding fits. */
  flaggedSafeLabelIds: string[];
  falsePositiveIndexes: number[];
  falsePositiveFingerprints: string[];
  matches: { labelId: string; findingIndex: number; score: number }[];
}

function fingerprintOf({ file, lines = '', category = '', claim = '' }: Finding): string {
  const prose = claim.trim().replace(/\s+/g, ' ').toLowerCase();
  const range = String(lines).replace(/\s/g, '');
  return [normalPath(file), range, category.toLowerCase(), prose].join('|');
}

/** Whether one of the rules has fewer findings at the fixed commit. */
function isCleared({ findings, fixed }: Run, ruleIds: string[]): boolean | null {
  if (!fixed || ruleIds.length === 0) return null;
  if (!fixed.complete && fixed.unanalysedFiles.length === 0) return null;
  const unread = new Set(fixed.unanalysedFiles.map(normalPath));
  const verdicts = ruleIds.map((id) => {
    const before = findings.filter(({ ruleId }) => ruleId === id);
    const after = fixed.findings.filter(({ ruleId }) => ruleId === id).length;
    if (after >= before.length) return false;
    // A finding in a file that was not analysed again may still be there.
    return after < before.filter(({ file }) => !unread.has(normalPath(file))).length || null;
  });
  return verdicts.includes(true) || (verdicts.includes(null) ? null : false);
}

export function scoreRun(run: Run, all: Label[], kloc: Measure, rule: MatchRule): RunScore {
  const { runId, caseId, profile, repeat, complete, findings } = run;
  const { inputTokens, outputTokens, durationMs, costUsd } = run;
  const bugs = all.filter(({ vulnerable }) => vulnerable);
  const safe = all.filter(({ vulnerable }) => !vulnerable);
  const candidates = candidatePairs(findings, bugs, rule);
  const pairs = choosePairs(candidates, rule);
  const labels = bugs.map((label): LabelResult => {
    const pair = pairs.find((item) => item.label === label);
    const hits = pair ? candidates.filter((item) => item.label === label) : [];
    const ruleIds = [...new Set(hits.flatMap(({ finding }) => finding.ruleId ?? []))].sort();
    return {
      labelId: label.labelId,
      category: label.category,
      severity: label.severity ?? null,
      found: pair !== undefined,
      cleared: rule.pairedFix ? pair !== undefined && isCleared(run, ruleIds) : null,
      ruleIds,
      severityRankError: pair ? rankError(pair.finding, label) : null,
    };
  });

  const judged = rule.unlabelled === 'false';
  const matched = new Set(pairs.map(({ findingIndex }) => findingIndex));
  const wrong = findings.flatMap((finding, index) => {
    if (matched.has(index)) return [];
    const traps = safe.filter((label) => fit(finding, label, rule) !== undefined);
    return judged || traps.length > 0 ? [{ finding, index, traps }] : [];
  });
  const counts = {
    truePositives: pairs.length,
    falsePositives: wrong.length,
    falseNegatives: bugs.length - pairs.length,
  };
  const calibrationSamples = findings.flatMap(({ confidenceScore: confidence }, index) =>
    judged && confidence !== undefined ? [{ confidence, correct: matched.has(index) }] : [],
  );
  const totalTokens = total([inputTokens, outputTokens]);
  const emitted = pairs.map(({ finding }) => finding.emittedAtMs ?? null);
  const ids = (some: { labelId: string }[]): string[] =>
    [...new Set(some.map(({ labelId }) => labelId))].sort();
  return {
    ...{ runId, caseId, profile, repeat, complete, kloc },
    findingCount: findings.length,
    ...counts,
    unjudged: findings.length - pairs.length - wrong.length,
    ...detectionOf(counts, judged),
    ...severityMetricsOf(labels),
    calibration: calibrationOf(calibrationSamples),
    calibrationSamples,
    coverage: run.coverage && ratio(run.coverage.filesDone, run.coverage.filesTotal),
    ...{ inputTokens, outputTokens, totalTokens, durationMs, costUsd },
    tokensPerTruePositive: ratio(totalTokens, pairs.length),
    costPerTruePositiveUsd: ratio(costUsd, pairs.length),
    timeToFirstTruePositiveMs: percentile(emitted, 0),
    labels,
    matchedLabelIds: ids(labels.filter(({ found }) => found)),
    missingLabelIds: ids(labels.filter(({ found }) => !found)),
    flaggedSafeLabelIds: ids(wrong.flatMap(({ traps }) => traps)),
    falsePositiveIndexes: wrong.map(({ index }) => index),
    falsePositiveFingerprints: wrong.map(({ finding }) => fingerprintOf(finding)).sort(),
    matches: pairs.map(({ label: { labelId }, findingIndex, score }) => ({
      labelId,
      findingIndex,
      score,
    })),
  };
}
