import { CWES_BY_CLASS } from '../harness/classes.js';
import { scoreLabelled, type AppScore } from '../harness/labelled-score.js';
import type { LabelledCase } from '../harness/manifest.js';
import { finds } from '../harness/patched-report.js';
import type { Finding } from '../harness/scan.js';
import { withId, type Labels } from './cases.js';
import { isReported, type RecordedFinding, type RunRecord } from './records.js';

/** Counts, so that those of several cases add up. */
export interface Tally {
  labelled: number;
  found: number;
  /** Of those found, the ones that a finding of the analyzer hits. */
  byAnalyzer: number;
  /** Precision is `right` of `judged`. */
  right: number;
  judged: number;
  unjudged: number;
  characters: number;
  tokens: number;
  tasks: number;
  sourceTokens: number;
}

function asScanned({ id, file, line, claim, category, cwe, related }: RecordedFinding): Finding {
  const cwes = cwe ? [cwe] : [];
  return { fingerprint: id, ruleId: id, file, line, claim, category, cwes, otherPlaces: related };
}

function benchmark(app: LabelledCase, findings: Finding[]): AppScore {
  const scan = { tool: { name: 'study' }, complete: true, unanalysedFiles: [], findings };
  const [scored] = scoreLabelled([{ ...app, scan }]).apps;
  if (!scored) throw new Error(`${app.id} was not scored`);
  return scored;
}

function scoreFindings(
  { set, id }: RunRecord,
  recorded: readonly RecordedFinding[],
  labels: Labels,
): AppScore {
  const findings = recorded.map(asScanned);
  if (set === 'python') return benchmark(withId(labels.python, id), findings);
  // The benchmark knows no related places, so each finding that hits is put on the fix's one label.
  const fix = withId(labels['apps-dev'], id);
  const cwes = (CWES_BY_CLASS[fix.class] ?? []).map((cwe) => `CWE-${cwe}`);
  const label = { file: 'fix', start: 1, end: 1, cwes, class: fix.class, vulnerable: true };
  const hits = findings.filter((finding) => finds(finding, fix));
  return benchmark(
    { ...fix, labels: [label] },
    hits.map((hit) => ({ ...hit, file: label.file, line: label.start, category: 'security' })),
  );
}

export function tallyOf(record: RunRecord, labels: Labels): Tally {
  const { findings, set, sourceTokens } = record;
  const scoreOf = (keep: (finding: RecordedFinding) => boolean): AppScore =>
    scoreFindings(record, findings.filter(keep), labels);
  const { hits, misses, wrong, run } = scoreOf(({ status }) => status === 'confirmed');
  const analyzers = scoreOf(({ foundBy }) => foundBy.includes('analyzer')).run.matchedLabelIds;
  const reported = findings.filter(isReported);
  const verdicts = reported.flatMap(({ verdict }) => verdict ?? []);
  const precision =
    set === 'python'
      ? { right: hits.length, judged: hits.length + wrong.length, unjudged: 0 }
      : {
          right: verdicts.filter(({ real }) => real).length,
          judged: verdicts.length,
          unjudged: reported.length - verdicts.length,
        };
  const shown = (key: 'characters' | 'tokens' | 'tasks'): number =>
    Object.values(record.shown).reduce((sum, role) => sum + role[key], 0);
  return {
    labelled: hits.length + misses.length,
    found: hits.length,
    byAnalyzer: run.matchedLabelIds.filter((label) => analyzers.includes(label)).length,
    ...precision,
    ...{ characters: shown('characters'), tokens: shown('tokens'), tasks: shown('tasks') },
    sourceTokens,
  };
}
