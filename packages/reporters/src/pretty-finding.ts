import type { Finding, Hypothesis, Severity } from '@bug-hunter/contracts';
import { namedEntryPoints } from './entry-point-words.js';
import { harmlessText } from './harmless-text.js';
import { namedPlaces } from './other-places.js';
import { traceLines } from './pretty-trace.js';
import { acceptanceText, confidenceText, trustText, verificationText } from './standing.js';
import { columnsOf, paragraphs, type Terminal, type Tone } from './terminal.js';

const SEVERITY_TONES: Readonly<Record<Severity, Tone>> = {
  Critical: 'magenta',
  High: 'red',
  Medium: 'yellow',
  Low: 'cyan',
};

interface Heading {
  badge: string;
  tone: Tone;
  facts: (string | undefined)[];
  id: string;
  claim: string;
}

function headingLines({ badge, tone, facts, id, claim }: Heading, terminal: Terminal): string[] {
  const left = harmlessText(facts.map((fact) => (fact ? `  ${fact}` : '')).join(''));
  const right = `id ${harmlessText(id)}`;
  const space = terminal.width - columnsOf(badge + left + right);
  const title = terminal.paint(tone, badge) + left;
  const tag = terminal.paint('dim', right);
  return [
    ...(space >= 2 ? [title + ' '.repeat(space) + tag] : [title, tag]),
    ...terminal.wrap(claim.replace(/\r?\n/g, ' '), 0).map((line) => terminal.paint('bold', line)),
  ];
}

function placeLine(file: string, lines: string | undefined, terminal: Terminal): string {
  const place = harmlessText(lines === undefined ? file : `${file}:${lines}`);
  return `  ${terminal.paint('bold', 'at'.padEnd(10))}${place}`;
}

export function findingLines(finding: Finding, terminal: Terminal): string[] {
  const { trace = [], severity } = finding;
  const heading: Heading = {
    badge: severity.toUpperCase(),
    tone: SEVERITY_TONES[severity],
    facts: [
      finding.ruleId ?? finding.category,
      finding.cwe,
      confidenceText(finding),
      trustText(finding),
      finding.status === 'needs-review' ? 'needs review' : undefined,
    ],
    id: finding.bugId,
    claim: finding.claim,
  };
  const evidence =
    trace.length > 0
      ? traceLines(trace, terminal)
      : [
          placeLine(finding.file, finding.lines, terminal),
          ...terminal.field('evidence', finding.evidence),
          ...terminal.field(
            'see also',
            finding.crossReferences
              .filter((one) => one !== `${finding.file}:${finding.lines}`)
              .join(', '),
          ),
        ];
  return paragraphs([
    headingLines(heading, terminal),
    evidence,
    [
      ...terminal.field('also at', namedPlaces(finding).map(harmlessText).join('\n')),
      ...terminal.field('entry', namedEntryPoints(finding).join('\n')),
      ...terminal.field('trigger', finding.runtimeTrigger),
      ...(finding.basis === 'compared'
        ? terminal.field('siblings', finding.checked?.join('\n'))
        : terminal.field('checked', finding.checked?.join(' · '))),
      ...terminal.field('status', finding.statusReason),
      ...terminal.field('baseline', acceptanceText(finding)),
      ...terminal.field('verify', verificationText(finding)),
      ...terminal.field('fix', finding.suggestedFix),
    ],
  ]);
}

export function hypothesisLines(hypothesis: Hypothesis, terminal: Terminal): string[] {
  const { id, claim, review, trace = [] } = hypothesis;
  const facts = [hypothesis.ruleId, `priority ${Math.round(hypothesis.priority)}`];
  return paragraphs([
    headingLines({ badge: 'HYPOTHESIS', tone: 'cyan', facts, id, claim }, terminal),
    trace.length > 0
      ? traceLines(trace, terminal)
      : [placeLine(hypothesis.file, hypothesis.lines, terminal)],
    [
      ...terminal.field('question', hypothesis.question),
      ...terminal.field('model', review && `${review.verdict}: ${review.reason}`),
    ],
  ]);
}
