import { gzipSync } from 'node:zlib';
import type { Finding, Report, TraceStep } from '@bug-hunter/contracts/internal';
import type * as Sarif from 'sarif';
import { blindSpots } from './change-lists.js';
import { entryPointsLine } from './entry-point-words.js';
import { harmlessJson } from './harmless-text.js';
import { otherPlacesLine, otherPlacesOf } from './other-places.js';
import { INCOMPLETE_RULE, incompleteResult } from './sarif-incomplete.js';
import { LEVELS, fileLocation, messageOf, rangeLocation } from './sarif-parts.js';
import { SECURITY_SEVERITY, sarifRules } from './sarif-rules.js';
import { SHORTFALL_TITLES, shortfallsOf, type FileEntry } from './shortfalls.js';
import {
  acceptanceText,
  claimLine,
  ruleIdOf,
  standingFindings,
  trustText,
  verificationText,
} from './standing.js';
import { blindGapsOf } from './gaps.js';
import { LOST_INPUT, extentOf, rowLines } from './lost-input.js';
import { counted, summaryLine } from './summary.js';

const SCHEMA: string =
  'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

// GitHub refuses a file above the first three limits, and drops the steps past the fourth.
const MAX_GZIP_BYTES: number = 10_000_000;
const MAX_RESULTS: number = 25_000;
const MAX_RULES: number = 25_000;
const MAX_FLOW_STEPS: number = 1000;
const MAX_RELATED: number = 100;
const MAX_NOTIFICATIONS: number = 1000;
/** Keeps the text far below the longest string that V8 can hold. */
const MAX_TOTAL_STEPS: number = 200_000;

function codeFlowOf(trace: readonly TraceStep[]): Sarif.CodeFlow {
  const half = MAX_FLOW_STEPS / 2;
  const folded = trace.length - MAX_FLOW_STEPS;
  const steps = folded > 0 ? [...trace.slice(0, half), ...trace.slice(-half)] : trace;
  const locations = steps.map((step): Sarif.ThreadFlowLocation => ({
    location: { ...rangeLocation(step.location), message: messageOf(step.note) },
    importance: step.role === 'step' ? 'important' : 'essential',
  }));
  const message =
    folded > 0 ? messageOf(`Left out: ${counted(folded, 'middle step')}.`) : undefined;
  return { message, threadFlows: [{ locations }] };
}

function relatedLocationsOf(finding: Finding): Sarif.Location[] | undefined {
  const places = otherPlacesOf(finding).slice(0, MAX_RELATED);
  if (places.length === 0) return undefined;
  return places.map(({ file, line, location }, at) => ({
    id: at + 1,
    message: { text: finding.ruleId ? 'Another place of the same cause' : 'Cited as evidence' },
    ...(location ? rangeLocation(location) : fileLocation(file, { startLine: Math.max(1, line) })),
  }));
}

function suppressionsOf({ acceptance, baselineState }: Finding): Sarif.Suppression[] {
  if (acceptance === undefined || baselineState === 'new') return [];
  const { reason: justification, expires } = acceptance;
  const properties = expires === undefined ? undefined : { expires };
  return [{ kind: 'external', status: 'accepted', justification, properties }];
}

function resultOf(finding: Finding, withFlow: boolean): Sarif.Result {
  const { trace = [], suggestedFix, symbol, bugId, severity, status, confidenceScore } = finding;
  const trust = trustText(finding);
  const acceptance = acceptanceText(finding);
  const verification = verificationText(finding);
  return {
    ruleId: ruleIdOf(finding),
    level: LEVELS[severity],
    // SARIF's `fixes` needs exact edits, so a fix in prose belongs to the message.
    message: messageOf(
      claimLine(finding),
      ...otherPlacesLine(finding),
      ...entryPointsLine(finding),
      ...(trust ? [`Lowered: ${trust}.`] : []),
      ...(acceptance ? [acceptance] : []),
      `Trigger: ${finding.runtimeTrigger}`,
      ...(finding.basis === 'compared'
        ? (finding.checked ?? []).map((one) => `Sibling: ${one}`)
        : []),
      ...(verification ? [`Verification: ${verification}`] : []),
      ...(suggestedFix ? [`Fix: ${suggestedFix}`] : []),
    ),
    locations: [
      {
        ...rangeLocation(finding.location),
        logicalLocations: symbol ? [{ fullyQualifiedName: symbol }] : undefined,
      },
    ],
    relatedLocations: relatedLocationsOf(finding),
    // The only key that GitHub reads.
    partialFingerprints: { primaryLocationLineHash: finding.fingerprint },
    baselineState: finding.baselineState,
    suppressions: suppressionsOf(finding),
    codeFlows: withFlow && trace.length > 0 ? [codeFlowOf(trace)] : undefined,
    properties: {
      ...{ bugId, severity, status, confidenceScore },
      // `confirmed` only says that it needs no review. What a run of checks showed is here.
      verification: finding.verification?.status,
      entryPoints: finding.entryPoints,
      reach: finding.reach,
      basis: finding.basis,
      // GitHub ranks the alert by this, and else by its rule's.
      'security-severity':
        finding.category === 'security' ? SECURITY_SEVERITY[severity] : undefined,
    },
  };
}

function notice(level: Sarif.Notification.level, text: string): Sarif.Notification {
  return { level, message: messageOf(text) };
}

function noticeAt(
  level: Sarif.Notification.level,
  title: string,
  { file, line, reason }: FileEntry,
): Sarif.Notification {
  return {
    ...notice(level, `${title}: ${reason}`),
    locations: [fileLocation(file, line ? { startLine: line } : undefined)],
  };
}

function coverageNotifications(report: Report): Sarif.Notification[] {
  const kinds = Object.keys(SHORTFALL_TITLES);
  const all = [
    ...report.incompleteReasons.map((reason) => notice('error', `Incomplete scan: ${reason}`)),
    ...blindSpots(report).flatMap(({ title, entries }) =>
      entries.map((entry) => noticeAt('warning', title, entry)),
    ),
    ...shortfallsOf(report)
      .sort((a, b) => kinds.indexOf(b.kind) - kinds.indexOf(a.kind))
      .map((one) =>
        noticeAt(one.kind === 'failed' ? 'error' : 'warning', SHORTFALL_TITLES[one.kind], one),
      ),
    ...blindGapsOf(report).map((gap) => {
      const reason = [gap.detail, `${extentOf(gap)}.`, ...rowLines(gap)].join(' ');
      return noticeAt('note', LOST_INPUT, { ...gap, reason });
    }),
  ];
  if (all.length <= MAX_NOTIFICATIONS) return all;
  const rest = counted(all.length - MAX_NOTIFICATIONS, 'more notification');
  return [
    ...all.slice(0, MAX_NOTIFICATIONS),
    notice('warning', `See the JSON report for ${rest}.`),
  ];
}

function logOf(report: Report, findings: Finding[], kept: number, withFlows: boolean): Sarif.Log {
  const shown = findings.slice(0, kept);
  const leftOut = [
    ...(withFlows ? [] : ['all code flows']),
    ...(kept < findings.length ? [counted(findings.length - kept, 'less severe result')] : []),
  ].map((what) =>
    notice('warning', `Left out to fit GitHub's limits: ${what}. The JSON report has everything.`),
  );
  const { name, version } = report.tool;
  const own = report.complete ? [] : [INCOMPLETE_RULE];
  const rules = [...sarifRules(report.rules, shown, MAX_RULES - own.length), ...own];
  const results = [
    ...shown.map((finding) => resultOf(finding, withFlows)),
    ...(report.complete ? [] : [incompleteResult(report)]),
  ];
  // SARIF wants the list on every result of a run, or on none.
  const hasAny = results.some(({ suppressions }) => suppressions?.length);
  for (const one of results) one.suppressions = hasAny ? (one.suppressions ?? []) : undefined;
  const run: Sarif.Run = {
    tool: { driver: { name, version, rules } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        // GitHub may take nothing from an unsuccessful run: right only when it would just close alerts.
        executionSuccessful: report.complete || shown.length > 0,
        toolExecutionNotifications: [
          notice('note', summaryLine(report)),
          ...leftOut,
          ...coverageNotifications(report),
        ],
      },
    ],
    results,
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

function fits(text: string): boolean {
  return Buffer.byteLength(text) < MAX_GZIP_BYTES / 2 || gzipSync(text).length <= MAX_GZIP_BYTES;
}

/** A log that is too large loses its code flows first, then its least severe results. */
export function renderSarif(report: Report): string {
  const findings = standingFindings(report);
  let kept = Math.min(findings.length, MAX_RESULTS - (report.complete ? 0 : 1));
  const steps = findings
    .slice(0, kept)
    .reduce((sum, { trace = [] }) => sum + Math.min(trace.length, MAX_FLOW_STEPS), 0);
  let withFlows = steps <= MAX_TOTAL_STEPS;
  for (;;) {
    const text = harmlessJson(logOf(report, findings, kept, withFlows));
    if (kept === 0 || fits(text)) return text;
    if (withFlows && steps > 0) withFlows = false;
    else kept = Math.floor(kept / 2);
  }
}
