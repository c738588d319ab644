import { clipCode, maskSecrets } from '@bug-hunter/contracts/internal';

const MAX_QUOTE = 60;

/** The code in backticks, on one line and cut short. */
export function quoteCode(text: string): string {
  const line = maskSecrets(text.slice(0, 4 * MAX_QUOTE))
    .replace(/\s+/g, ' ')
    .replaceAll('`', "'");
  return `\`${clipCode(line, MAX_QUOTE)}\``;
}
