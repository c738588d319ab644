import { cappedLines, type AccessRow } from './access-lists.js';
import { markdownCode, markdownProse } from './markdown-text.js';
import { clip } from './sarif-parts.js';

const MOST_PLACE: number = 200;

export function markdownAccess(rows: readonly AccessRow[]): string {
  const line = ({ route, access, place }: AccessRow): string =>
    `${markdownCode(route)}: ${markdownProse(access)} (${markdownCode(clip(place, MOST_PLACE))})`;
  return cappedLines(rows, line)
    .map((text) => `- ${text}`)
    .join('\n');
}
