import type { Finding, TraceStep } from '@bug-hunter/contracts/internal';
import { entryPointsLabel, namedEntryPoints } from './entry-point-words.js';
import { excerptOf } from './excerpt.js';
import { languageOf } from './language.js';
import { markdownBlock, markdownCode, markdownProse, markdownText } from './markdown-text.js';
import { namedPlaces } from './other-places.js';
import { clip } from './sarif-parts.js';
import {
  acceptanceText,
  confidenceText,
  ruleIdOf,
  trustText,
  verificationText,
} from './standing.js';
import { foldedTrace } from './trace-outline.js';

const CODE_WIDTH: number = 110;
const MAX_PROSE: number = 2000;

function prose(text: string): string {
  return markdownProse(clip(text, MAX_PROSE));
}

/** A backtick in a trigger is part of the attack. */
function field(label: string, text: string): string {
  return `- **${label}:** ${label === 'Trigger' ? markdownText(clip(text, MAX_PROSE)) : prose(text)}`;
}

export function markdownTrace(trace: readonly TraceStep[]): string[] {
  const graphemes = new Intl.Segmenter('en');
  return foldedTrace(trace).flatMap((part) => {
    if (typeof part === 'number') return [`… ${part} more steps, in JSON and HTML output`];
    const { file, startLine } = part.step.location;
    const { text } = excerptOf(part.step, CODE_WIDTH, graphemes);
    return [
      `**${part.label}** ${markdownCode(`${file}:${startLine}`)}: ${prose(part.step.note)}`,
      markdownBlock(text, languageOf(file)),
    ];
  });
}

/** One finding, with no heading, so that it fits both a report and a review comment. */
export function markdownFinding(finding: Finding): string {
  const { trace = [], severity, cwe } = finding;
  const rule = ruleIdOf(finding);
  const facts = [
    `**${severity}**`,
    markdownCode(rule),
    cwe && cwe !== rule && markdownText(cwe),
    confidenceText(finding),
    trustText(finding),
    finding.status === 'needs-review' && '**needs review**',
    `id ${markdownCode(finding.bugId)}`,
  ];
  const evidence =
    trace.length > 0
      ? markdownTrace(trace)
      : [
          `**at** ${markdownCode(`${finding.file}:${finding.lines}`)}`,
          markdownBlock(clip(finding.evidence, MAX_PROSE), languageOf(finding.file)),
        ];
  const fields = Object.entries({
    'Also at': namedPlaces(finding).join(', '),
    [entryPointsLabel(finding)]: namedEntryPoints(finding).join(', '),
    Trigger: finding.runtimeTrigger,
    [finding.basis === 'compared' ? 'Siblings' : 'Checked']: finding.checked?.join(' · '),
    Status: finding.statusReason,
    Baseline: acceptanceText(finding),
    Verification: verificationText(finding),
    Fix: finding.suggestedFix,
  }).flatMap(([label, text]) => (text ? [field(label, text)] : []));
  return [
    facts.filter(Boolean).join(' · '),
    prose(finding.claim),
    ...evidence,
    fields.join('\n'),
  ].join('\n\n');
}
