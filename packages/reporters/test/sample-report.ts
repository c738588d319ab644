import { tabulateEntryPoints } from '@bug-hunter/contracts/internal';
import type { FileCoverage, Finding, Report, RuleInfo } from '@bug-hunter/contracts/internal';
import type { TraceStep } from '@bug-hunter/contracts/internal';
import { entryPointFilledWith } from './sample-routes.js';

/** A step that covers the first `span` in `code`. */
export function step(
  role: TraceStep['role'],
  file: string,
  line: number,
  code: string,
  span: string,
  note: string,
): TraceStep {
  const startColumn = code.indexOf(span) + 1;
  const endColumn = startColumn + span.length;
  const location = { file, startLine: line, startColumn, endLine: line, endColumn };
  return { role, location, code, note };
}

const ROUTE = 'src/routes/export.ts';
export const SOURCE = step(
  'source',
  ROUTE,
  14,
  '  const name = req.query.name;',
  'req.query.name',
  'set by whoever calls GET /export',
);
export const MIDDLE = step(
  'step',
  ROUTE,
  16,
  '  await archive({ name });',
  'name',
  'enters archive() as job.name',
);
export const SINK = step(
  'sink',
  'src/archive.ts',
  31,
  '\texec(`tar czf ${job.name}.tgz data`);',
  'job.name',
  'the shell reads this as syntax',
);

export const RULE: RuleInfo = {
  id: 'command-injection',
  title: 'Command injection',
  description: 'Input reaches a shell command.',
  help: 'Use an argument array.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-78',
};

export function finding(changes: Partial<Finding> = {}): Finding {
  return {
    bugId: '7c1e40ab',
    severity: 'High',
    category: 'security',
    file: 'src/archive.ts',
    lines: '31',
    claim: 'A query parameter reaches a shell command unquoted.',
    evidence: SINK.code,
    runtimeTrigger: 'GET /export?name=a;id;',
    crossReferences: [`${ROUTE}:14`],
    confidenceScore: 93,
    stride: 'Tampering',
    cwe: 'CWE-78',
    ruleId: 'command-injection',
    location: SINK.location,
    symbol: 'archive',
    trace: [SOURCE, MIDDLE, SINK],
    checked: ['no guard on this path', 'the skeptic could not refute it'],
    suggestedFix: 'call execFile with an argument array, and allow-list the name',
    fingerprint: 'v1:7c1e40ab',
    hunters: ['analyzer'],
    status: 'confirmed',
    ...changes,
  };
}

/** A report whose summary agrees with its files. */
export function report(changes: Partial<Report> = {}): Report {
  const files = changes.files ?? [{ path: 'src/archive.ts', outcome: 'scanned', lines: 40 }];
  const of = (...outcomes: string[]): FileCoverage[] =>
    files.filter((file) => outcomes.includes(file.outcome));
  const lines = (some: FileCoverage[]): number =>
    some.reduce((sum, file) => sum + (file.lines ?? 0), 0);
  return {
    schemaVersion: 1,
    artifact: 'bug-hunter-report',
    tool: { name: 'bug-hunter', version: '0.1.0' },
    run: {
      id: 'r',
      generatedAt: '2026-01-01T00:00:00Z',
      durationMs: 5,
      resumed: false,
      notices: [],
    },
    targets: ['.'],
    complete: true,
    incompleteReasons: [],
    summary: {
      files: {
        total: files.length,
        scanned: of('scanned').length,
        limited: of('limited').length,
        skipped: of('skipped').length,
        notAnalysed: of('not-analysed').length,
        failed: of('failed').length,
      },
      lines: {
        total: lines(files) - lines(of('skipped')),
        analysed: lines(of('scanned', 'limited')),
      },
    },
    findings: [finding()],
    hypotheses: [],
    rules: [RULE],
    files,
    gaps: [],
    ...changes,
  };
}

/** A report with `text` in every field that a repository or a model can fill. */
export function reportFilledWith(text: string): Report {
  const trace = [step('source', text, 1, text, text, text), step('sink', text, 2, text, '', text)];
  const prose = { file: text, lines: text, claim: text, ruleId: text, crossReferences: [text] };
  const filled = finding({
    ...prose,
    bugId: text,
    cwe: text,
    symbol: text,
    evidence: text,
    runtimeTrigger: text,
    checked: [text],
    suggestedFix: text,
    statusReason: text,
    location: { ...SINK.location, file: text },
    trace,
    entryPoints: [{ kind: 'http', method: text, path: text, access: 'public' }],
    baselineState: 'new',
  });
  const suppression = { file: text, line: 1, rules: [text], reason: text };
  const earlier = {
    fingerprint: text,
    ruleId: text,
    severity: 'Low',
    file: text,
    line: 1,
    claim: text,
  } as const;
  const outcomes = ['failed', 'not-analysed', 'limited', 'skipped'] as const;
  return report({
    run: { ...report().run, notices: [text] },
    complete: false,
    incompleteReasons: [text],
    findings: [filled, { ...filled, trace: undefined }],
    hypotheses: [{ ...prose, id: text, question: text, priority: 1 }],
    files: outcomes.map((outcome) => ({ path: text, outcome, reason: text, detail: text })),
    gaps: [{ file: text, symbol: text, reason: 'parse-error', detail: text }],
    targets: [text],
    ...tabulateEntryPoints([entryPointFilledWith(text)]),
    excerpts: [{ file: text, startLine: 1, lines: [text, text, text] }],
    verification: {
      ok: false,
      checks: [{ id: text, kind: text, required: true, status: text, findingIds: [text] }],
    },
    suppressed: [{ finding: filled, suppression }],
    comparison: {
      against: { kind: 'base', ref: text, commit: 'c0ffee' },
      counts: { new: 2, unchanged: 0, resolved: 1 },
      resolved: [earlier],
      notRescanned: [earlier],
      newlySkipped: [{ path: text, outcome: 'skipped', reason: text, detail: text }],
      newSuppressions: [suppression],
      entryPoints: [
        {
          kind: 'http',
          method: text,
          path: text,
          access: 'public',
          file: text,
          line: 1,
          earlier: { access: 'role' },
          details: [text],
        },
      ],
    },
  });
}

/** A diff scan with one of everything. */
export function diffReport(): Report {
  const named = (name: string, changes: Partial<Finding> = {}): Finding =>
    finding({ bugId: name, fingerprint: `v1:${name}`, claim: `The ${name} bug.`, ...changes });
  const suppression = { file: 'src/archive.ts', line: 30, rules: [RULE.id], reason: 'admins only' };
  return report({
    findings: [
      named('fresh', { baselineState: 'new' }),
      named('old', { baselineState: 'unchanged' }),
      named('refuted', { status: 'dismissed', statusReason: 'the name is a constant' }),
    ],
    suppressed: [{ finding: named('silenced'), suppression }],
    comparison: {
      against: { kind: 'base', ref: 'main', commit: '1a2b3c4d5e6f' },
      counts: { new: 1, unchanged: 1, resolved: 1 },
      resolved: [
        {
          fingerprint: 'v1:gone',
          severity: 'Low',
          file: 'src/gone.ts',
          line: 4,
          claim: 'The mended bug.',
        },
      ],
      notRescanned: [],
      newlySkipped: [{ path: 'src/api.gen.ts', outcome: 'skipped', reason: 'generated' }],
      newSuppressions: [suppression],
    },
  });
}
