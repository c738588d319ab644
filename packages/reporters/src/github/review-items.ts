import type { Finding, Report } from '@bug-hunter/contracts';
import { accessLists } from '../access-lists.js';
import { namedEntryPoints } from '../entry-point-words.js';
import { markdownAccess } from '../markdown-access.js';
import { markdownCode, markdownProse } from '../markdown-text.js';
import { clip } from '../sarif-parts.js';
import { newFindings, ruleIdOf } from '../standing.js';
import { reasonOf } from '../summary.js';
import { keyOf } from './marker.js';

const MOST_LINE_PROSE: number = 300;

/** One thing to tell a pull request once. Its key must survive moved lines and reworded prose. */
export interface Item {
  key: string;
  /** One line of Markdown. */
  line: string;
}

export interface FindingItem extends Item {
  finding: Finding;
}

function brief(text: string): string {
  return markdownProse(clip(text, MOST_LINE_PROSE));
}

function code(text: string): string {
  return markdownCode(clip(text, MOST_LINE_PROSE));
}

export function findingItems(report: Report): FindingItem[] {
  return newFindings(report).map((finding) => {
    const { severity, location, claim } = finding;
    const place = code(`${location.file}:${location.startLine}`);
    const [first] = namedEntryPoints(finding);
    const through = first === undefined ? '' : ` through ${code(first)}`;
    const line = `**${severity}** ${code(ruleIdOf(finding))} at ${place}${through}: ${brief(claim)}`;
    return { key: keyOf('finding', finding.fingerprint), line, finding };
  });
}

/** A list is told again, whole, when one of its routes comes, goes or changes. */
export function accessItems(report: Report): { key: string; text: string }[] {
  return accessLists(report).map(({ title, rows }) => ({
    key: keyOf('access', title, rows.map(({ route, access }) => `${route} ${access}`).join('\n')),
    text: `#### ${title}\n\n${markdownAccess(rows)}`,
  }));
}

/** What could make silence about a change look like a clean result. */
export function warningItems({ complete, incompleteReasons, comparison }: Report): Item[] {
  const reasons = incompleteReasons.length > 0 ? incompleteReasons : ['no reason was recorded'];
  const copies = new Map<string, number>();
  return [
    ...(complete ? [] : reasons).map((reason) => ({
      key: keyOf('incomplete', reason),
      line: `The scan is incomplete: ${brief(reason)}`,
    })),
    ...(comparison?.newlySkipped ?? []).map((file) => ({
      key: keyOf('skipped', file.path),
      line: `Newly skipped: ${code(file.path)} (${brief(reasonOf(file))})`,
    })),
    ...(comparison?.newSuppressions ?? []).map(({ file, line, rules, reason }) => {
      const stem = keyOf('suppression', file, reason, ...rules);
      const ordinal = copies.get(stem) ?? 0;
      copies.set(stem, ordinal + 1);
      return {
        key: keyOf(stem, String(ordinal)),
        line: `New suppression of ${code(rules.join(', '))} at ${code(`${file}:${line}`)}: ${brief(reason)}`,
      };
    }),
  ];
}
