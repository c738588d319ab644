import type { Report } from '@bug-hunter/contracts';
import { harmlessText } from './harmless-text.js';
import { columnsOf, type Terminal } from './terminal.js';
import { usageTable } from './usage.js';

/** The first column is set to the left, and the others to the right. */
export function table(cells: readonly string[][]): string[] {
  const rows = cells.map((row) => row.map((cell) => harmlessText(cell)));
  const width = (at: number): number => Math.max(...rows.map((row) => columnsOf(row[at] ?? '')));
  return rows.map((row) =>
    row
      .map((cell, at) => {
        const padding = ' '.repeat(width(at) - columnsOf(cell));
        return at === 0 ? `  ${cell}${padding}` : `  ${padding}${cell}`;
      })
      .join(''),
  );
}

export function usageLines({ run: { usage } }: Report, terminal: Terminal): string[] {
  if (usage === undefined) return [];
  const { head, rows, notes } = usageTable(usage);
  return [
    terminal.paint('bold', 'Model usage'),
    ...table([head, ...rows]),
    ...notes.flatMap(([label, text]) => terminal.field(label, text)),
  ];
}
