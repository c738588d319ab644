export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function fraction(part: number, whole: number): string {
  return whole === 0 ? '-' : `${part}/${whole} ${percent(part / whole)}`;
}

export function table(rows: readonly (readonly (string | number)[])[]): string[] {
  const width = (column: number): number =>
    Math.max(...rows.map((row) => String(row[column] ?? '').length));
  return rows.map((row) =>
    row
      .map((cell, column) => String(cell).padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}

/** Nothing when there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
}
