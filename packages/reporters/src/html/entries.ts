import type { Finding, Report, RuleInfo, TraceStep } from '@bug-hunter/contracts/internal';
import { suppressionEntry } from '../change-lists.js';
import { namedPlaces } from '../other-places.js';
import { placeOf } from '../shortfalls.js';
import {
  acceptanceText,
  confidenceText,
  ruleIdOf,
  standingFindings,
  trustText,
  verificationText,
} from '../standing.js';
import { words } from '../summary.js';
import { labelledSteps } from '../trace-outline.js';
import type { Entry, Field, Step } from './page-data.js';
import { routeLinker, type RouteLinker } from './route-map.js';

type Rules = ReadonlyMap<string | undefined, RuleInfo>;

function field(label: string, given: (string | undefined)[], isCode: boolean = false): Field[] {
  const lines = given.flatMap((line) => line || []);
  return lines.length === 0 ? [] : [{ label, lines, isCode }];
}

const oneLine = (text: string): string => text.replace(/\r?\n/g, ' ');

function stepsOf(trace: readonly TraceStep[]): Step[] {
  return labelledSteps(trace).map(({ step, label }) => ({ ...step, label }));
}

function findingEntry(finding: Finding, rules: Rules, link: RouteLinker): Entry {
  const { status, baselineState, trace = [], location, hunters, statusReason } = finding;
  const rule = rules.get(finding.ruleId);
  const traced = trace.length > 0;
  return {
    id: finding.bugId,
    tags:
      status === 'dismissed'
        ? [status]
        : ['open', status, ...(baselineState ? [baselineState] : [])],
    severity: finding.severity,
    rule: ruleIdOf(finding),
    title: rule?.title ?? words(finding.ruleId ?? finding.category),
    claim: oneLine(finding.claim),
    file: finding.file,
    lines: finding.lines,
    facts: [
      finding.ruleId,
      finding.cwe,
      confidenceText(finding),
      trustText(finding),
      finding.symbol && `in ${finding.symbol}`,
    ].flatMap((fact) => fact || []),
    steps: traced ? stepsOf(trace) : [{ role: 'sink', label: 'at', note: '', location }],
    routes: link(finding),
    fields: [
      ...field('Evidence', traced ? [] : [finding.evidence], true),
      ...field('Also at', namedPlaces(finding, Infinity), true),
      ...field('Trigger', [finding.runtimeTrigger], true),
      ...field('Fix', [finding.suggestedFix ?? rule?.help]),
      ...field('Status', [statusReason]),
      ...field(finding.basis === 'compared' ? 'Siblings' : 'Checked', finding.checked ?? []),
      ...field('Baseline', [acceptanceText(finding)]),
      ...field('Verification', [verificationText(finding)]),
      ...field('Found by', [hunters.join(', ')]),
      ...field('See also', traced ? [] : finding.crossReferences),
      ...field('About', [rule?.description]),
    ],
  };
}

function hypothesisEntry(hypothesis: Report['hypotheses'][number], rules: Rules): Entry {
  const { id, claim, file, lines, ruleId, trace = [] } = hypothesis;
  return {
    ...{ id, file, lines },
    claim: oneLine(claim),
    tags: [hypothesis.baselineState === 'unchanged' ? 'old-hypothesis' : 'hypothesis'],
    severity: undefined,
    rule: ruleId ?? 'no rule',
    title: rules.get(ruleId)?.title ?? 'Undecided lead',
    facts: [`priority ${Math.round(hypothesis.priority)}`],
    steps: stepsOf(trace),
    routes: [],
    fields: [
      ...field('Question', [hypothesis.question]),
      ...field('The model says', [hypothesis.review?.verdict, hypothesis.review?.reason]),
    ],
  };
}

/** Standing findings come first, the most urgent first. */
export function entriesOf(report: Report): Entry[] {
  const rules: Rules = new Map(report.rules.map((rule) => [rule.id, rule]));
  const link = routeLinker(report);
  const dismissed = report.findings.filter(({ status }) => status === 'dismissed');
  const suppressed = (report.suppressed ?? []).map(({ finding, suppression }): Entry => {
    const entry = findingEntry(finding, rules, link);
    const why = field('Suppressed', [
      suppression.reason,
      `By a comment at ${placeOf(suppressionEntry(suppression))}`,
    ]);
    return { ...entry, tags: ['suppressed'], fields: [...why, ...entry.fields] };
  });
  return [
    ...standingFindings(report).map((finding) => findingEntry(finding, rules, link)),
    ...suppressed,
    ...dismissed.map((finding) => findingEntry(finding, rules, link)),
    ...report.hypotheses.map((hypothesis) => hypothesisEntry(hypothesis, rules)),
  ];
}
