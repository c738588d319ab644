import type { Location, Severity } from '@bug-hunter/contracts/internal';
import type * as Sarif from 'sarif';
import { harmlessText } from './harmless-text.js';

export const LEVELS: Readonly<Record<Severity, Sarif.Result.level>> = {
  Critical: 'error',
  High: 'error',
  Medium: 'warning',
  Low: 'note',
};

/** At most `limit` UTF-16 units, without splitting a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** In a SARIF message, brackets make a link and braces a placeholder, unless they are escaped. */
export function messageOf(...lines: string[]): Sarif.Message {
  const text = lines
    .flatMap((line) => clip(line, 4000).split(/\r?\n/))
    .map(harmlessText)
    .join('\n')
    .replace(/\\+[[\]]?|[[\]]/g, (run) => (run.endsWith('\\') ? run : run.replace(/./g, '\\$&')))
    .replace(/[{}]/g, '$&$&');
  return { text };
}

function uriOf(file: string): string {
  // encodeURIComponent throws on a lone surrogate.
  const path = file.replace(/\p{Cs}/gu, '\ufffd');
  return path.split('/').map(encodeURIComponent).join('/');
}

export function fileLocation(file: string, region?: Sarif.Region): Sarif.Location {
  return {
    physicalLocation: { artifactLocation: { uri: uriOf(file), uriBaseId: '%SRCROOT%' }, region },
  };
}

/** One position below 1 makes GitHub refuse the whole upload, so they are clamped. */
export function rangeLocation(location: Location): Sarif.Location {
  const startLine = Math.max(1, location.startLine);
  const startColumn = Math.max(1, location.startColumn);
  const endLine = Math.max(startLine, location.endLine);
  const endColumn = Math.max(endLine === startLine ? startColumn : 1, location.endColumn);
  return fileLocation(location.file, { startLine, startColumn, endLine, endColumn });
}
