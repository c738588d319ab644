import { structuredPatch } from 'diff';
import type { FileChange, FixReport } from './fix-report.js';

/** A patch for `git apply` or `patch -p1`, under comments that say what was checked. No change gives ''. */
export function renderPatch(report: FixReport, changes: readonly FileChange[]): string {
  if (changes.length === 0) return '';
  const fixes = report.outcomes
    .filter(({ status }) => status === 'fixed')
    .map(({ file, lines, ruleId, bugId, by, detail }) => {
      return `  ${file}:${lines} ${ruleId ?? bugId}${by ? ` (by ${by})` : ''}: ${detail}`;
    });
  const head = [
    'Fixed by Bug Hunter:',
    ...fixes,
    'Checked:',
    ...[...report.checked, ...(report.stopped ? [report.stopped] : [])].map((line) => `  ${line}`),
  ];
  // On a line of its own, a name or a model's sentence could pass for a part of the patch.
  const comments = head.map((line) => `# ${line.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`);
  return `${[...comments, '', ...changes.flatMap(diffOf)].join('\n')}\n`;
}

function diffOf({ path, before, after }: FileChange): string[] {
  const [from, to] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const tab = from.includes(' ') && !from.startsWith('"') ? '\t' : '';
  const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`;
  const { hunks } = structuredPatch(path, path, before, after, '', '', { context: 3 });
  return [
    `diff --git ${from} ${to}`,
    `--- ${from}${tab}`,
    `+++ ${to}${tab}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]),
  ];
}

/** As Git writes a name: in quotes, with octal escapes, when it is not plain ASCII. */
function quoted(name: string): string {
  const escaped = Buffer.from(name)
    .toString('latin1')
    .replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === name ? name : `"${escaped}"`;
}
