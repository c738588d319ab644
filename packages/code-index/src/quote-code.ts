const MAX_QUOTE = 60;

/** The code in backticks, on one line and cut short. */
export function quoteCode(text: string): string {
  const line = text
    .slice(0, 4 * MAX_QUOTE)
    .replace(/\s+/g, ' ')
    .replaceAll('`', "'");
  return `\`${line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE - 1)}…` : line}\``;
}
