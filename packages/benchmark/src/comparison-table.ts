import type { Comparison } from './compare.js';
import { outlineOf } from './comparison-outline.js';
import { plainLines, plainText } from './plain-text.js';

function literal(text: string): string {
  return plainText(text).replace(/[\\|<[`]/g, '\\$&');
}

function table(head: string[], body: string[][]): string[] {
  const rows = body.map((row) => row.map(literal));
  const widths = head.map((title, at) =>
    Math.max(3, title.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  const lines = [head, widths.map((width) => '-'.repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`,
  );
  return [...lines, ''];
}

/** Markdown that also reads well in a terminal. */
export function renderComparison(comparison: Comparison): string {
  const { warning, tables, notes } = outlineOf(comparison);
  return plainLines([
    ...(warning ? [warning, ''] : []),
    ...tables.flatMap(({ head, rows }) => table(head, rows)),
    ...notes.map((note) => `- ${literal(note)}`),
  ]);
}
