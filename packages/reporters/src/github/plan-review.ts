import type { Report } from '@bug-hunter/contracts';
import { markdownFinding } from '../markdown-finding.js';
import { markdownText } from '../markdown-text.js';
import { clip } from '../sarif-parts.js';
import { counted, summaryLine } from '../summary.js';
import { anchorOf, type Anchor, type Hunk } from './diff-anchor.js';
import { keysIn, markerFor } from './marker.js';
import {
  accessItems,
  findingItems,
  warningItems,
  type FindingItem,
  type Item,
} from './review-items.js';

/** GitHub refuses a body over 65,536 characters. The rest is for the heading and closing lines. */
const BODY_ROOM: number = 56_000;
const MOST_SUMMARY_LINE: number = 600;
/** Very large reviews time out at GitHub, and nobody reads them. */
const MOST_INLINE: number = 50;
/** A key in the marker, list punctuation and the tags of a `details` block. */
const ENTRY_OVERHEAD: number = 100;

export interface ReviewComment extends Anchor {
  body: string;
}

export interface Review {
  body: string;
  comments: ReviewComment[];
}

export interface ReviewPlan {
  /** Absent when there is nothing to tell that was not told before. */
  review?: Review;
  /** Of new findings; each is in exactly one of these. */
  counts: { inline: number; inSummary: number; alreadyPosted: number; leftOut: number };
}

function inlineComment(item: FindingItem, anchor: Anchor): ReviewComment {
  const whole = markdownFinding(item.finding);
  // Cutting Markdown could leave a code span open, and so release the text inside it.
  const text = whole.length <= BODY_ROOM ? whole : item.line;
  return { ...anchor, body: `${markerFor([item.key])}\n\n${text}` };
}

/** Every item gets its one line before any finding gets its evidence. */
function fitSummary(
  warnings: readonly Item[],
  findings: readonly FindingItem[],
  taken: number,
): { keys: string[]; parts: string[]; listed: number } {
  let room = BODY_ROOM - taken;
  const fits = (text: string, keepFree: number = 0): boolean => {
    const size = text.length + ENTRY_OVERHEAD;
    if (size > room - keepFree) return false;
    room -= size;
    return true;
  };
  // A flood of suppressions must not crowd the findings out.
  const shown = warnings.filter(({ line }) => fits(line, findings.length > 0 ? BODY_ROOM / 2 : 0));
  const listed = findings.filter(({ line }) => fits(line));
  const entries = listed.map(({ line, finding }) => {
    const evidence = room > ENTRY_OVERHEAD * 10 ? markdownFinding(finding) : undefined;
    return evidence !== undefined && fits(evidence)
      ? `${line}\n\n<details><summary>Evidence</summary>\n\n${evidence}\n\n</details>`
      : line;
  });
  const rest = warnings.length - shown.length + findings.length - listed.length;
  const parts = [
    ...(shown.length > 0 ? ['#### Warnings', shown.map(({ line }) => `- ${line}`).join('\n')] : []),
    ...(listed.length > 0 ? ['#### Findings with no inline comment', ...entries] : []),
    ...(rest > 0 ? [`**${rest} more did not fit here.** The scan's report has them all.`] : []),
  ];
  return { keys: [...shown, ...listed].map(({ key }) => key), parts, listed: listed.length };
}

/** `told` holds the keys of our earlier comments and summaries on this pull request. */
export function planReview(
  report: Report,
  hunksByPath: ReadonlyMap<string, readonly Hunk[]>,
  told: ReadonlySet<string>,
): ReviewPlan {
  const all = findingItems(report);
  const untold = all.filter(({ key }) => !told.has(key));
  const warnings = warningItems(report).filter(({ key }) => !told.has(key));
  const lists = accessItems(report).filter(({ key }) => !told.has(key));
  const comments: ReviewComment[] = [];
  const outside: FindingItem[] = [];
  for (const item of untold) {
    const anchor = anchorOf(item.finding, hunksByPath.get(item.finding.location.file) ?? []);
    if (anchor && comments.length < MOST_INLINE) comments.push(inlineComment(item, anchor));
    else outside.push(item);
  }
  const taken = lists.reduce((size, { text }) => size + text.length + ENTRY_OVERHEAD, 0);
  const { keys, parts, listed } = fitSummary(warnings, outside, taken);
  const counts = {
    inline: comments.length,
    inSummary: listed,
    alreadyPosted: all.length - untold.length,
    leftOut: outside.length - listed,
  };
  if (untold.length + warnings.length + lists.length === 0) return { counts };

  const earlier = counts.alreadyPosted > 0 ? `, and ${counts.alreadyPosted} posted earlier` : '';
  const news = counted(untold.length, 'new finding');
  const body = [
    // With the inline keys too, a deleted comment stays deleted, and no two reviews share a marker.
    markerFor([
      ...comments.flatMap((comment) => keysIn(comment.body)),
      ...keys,
      ...lists.map(({ key }) => key),
    ]),
    `### Bug Hunter: ${news}${earlier}${report.complete ? '' : ' (incomplete scan)'}`,
    markdownText(clip(summaryLine(report), MOST_SUMMARY_LINE)),
    ...lists.map(({ text }) => text),
    ...parts,
  ].join('\n\n');
  return { review: { body, comments }, counts };
}
