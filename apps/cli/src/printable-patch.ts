import { maskedSpans, type Mask } from '@bug-hunter/contracts/internal';
import type { FixResult } from '@bug-hunter/engine';
import type { FileChange } from '@bug-hunter/fixer';
import { harmlessLines } from '@bug-hunter/reporters/internal';
import { binaryPatch } from './binary-patch.js';

/**
 * The patch for stdout, which may be a terminal, a CI log or a pipe into `git apply`. A file whose
 * lines cannot be shown as they are is shown in comments, and changed by a binary patch.
 */
export function printablePatch({
  patch,
  changes,
  mask,
}: Pick<FixResult, 'patch' | 'changes' | 'mask'>): { text: string; notices: string[] } {
  const [head = '', ...diffs] = patch.split(/(?<=\n)(?=diff --git )/);
  const notices: string[] = [];
  const parts = changes.map((change, at) => {
    const diff = diffs[at] ?? '';
    const shown = maskedChange(change, mask);
    // A BOM and a CRLF steer nothing.
    const plain = (text: string): string => text.replace(/(?<=\n[ +-])\ufeff|\r(?=\n)/g, '');
    const readable = harmlessLines(plain(withLinesOf(shown, diff)));
    if (readable === plain(diff)) return diff;
    notices.push(
      `The change to ${change.path} has a secret or unsafe text in it, so it is shown masked in comments, and given in the binary form that only "git apply" takes. For a plain patch, add --output FILE.`,
    );
    const comments = readable
      .trimEnd()
      .split('\n')
      .map((line) => `# ${line}\n`);
    return comments.join('') + binaryPatch(change, maskedSpans(change.after, shown.after));
  });
  return { text: harmlessLines(mask(head)) + parts.join(''), notices };
}

/** A fix may move a secret away from the name that gave it away. */
function maskedChange({ path, before, after }: FileChange, mask: Mask): FileChange {
  const whole = (text: string): string => text.replace(/[^\ufeff][^]*/, (rest) => mask(rest, path));
  const [written, shown] = [before.split('\n'), whole(before).split('\n')];
  const earlier = new Map(written.map((line, at) => [line, shown[at] ?? '']));
  const later = after.split('\n');
  const kept = new Set(later);
  const moved = [...earlier]
    .filter(([line]) => !kept.has(line))
    .flatMap(([line, masked]) =>
      maskedSpans(line, masked).map(({ start, end }) => line.slice(start, end)),
    );
  const hide = (line: string): string =>
    moved.reduce((rest, secret) => rest.replaceAll(secret, secret.replace(/\S/g, '*')), line);
  const lines = whole(after)
    .split('\n')
    .map((line, at) => earlier.get(later[at] ?? '') ?? hide(line));
  return { path, before: shown.join('\n'), after: lines.join('\n') };
}

/** The same hunks, with the lines of these texts. */
function withLinesOf({ before, after }: FileChange, diff: string): string {
  const [from, to] = [before.split('\n'), after.split('\n')];
  let [old, fresh] = [-1, -1];
  const lines = diff.split('\n').map((line) => {
    const [, oldStart, newStart] = /^@@ -(\d+),\d+ \+(\d+),/.exec(line) ?? [];
    if (oldStart)
      [old, fresh] = [Math.max(0, Number(oldStart) - 1), Math.max(0, Number(newStart) - 1)];
    if (old < 0 || !/^[ +-]/.test(line)) return line;
    if (line.startsWith('+')) return `+${to[fresh++]}`;
    if (line.startsWith(' ')) fresh += 1;
    return line.charAt(0) + from[old++];
  });
  return lines.join('\n');
}
