import type { Report } from '@bug-hunter/contracts';
import type * as Sarif from 'sarif';
import { fileLocation, messageOf } from './sarif-parts.js';

const MOST_REASONS: number = 20;

export const INCOMPLETE_RULE: Sarif.ReportingDescriptor = {
  id: 'incomplete-scan',
  shortDescription: { text: 'The scan is incomplete' },
  fullDescription: { text: 'Some code was not analysed, so the other alerts may not be all.' },
  help: { text: 'Mend what the message names, or exclude those files on purpose, and scan again.' },
  defaultConfiguration: { level: 'error' },
  properties: { 'problem.severity': 'error' },
};

/** GitHub shows results and nothing else, so this is how it learns that some may be missing. */
export function incompleteResult({ files, incompleteReasons }: Report): Sarif.Result {
  const culprit =
    files.find(({ outcome }) => outcome === 'failed') ??
    files.find(({ outcome }) => outcome === 'not-analysed') ??
    files[0];
  const region = { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 };
  return {
    ruleId: INCOMPLETE_RULE.id,
    level: 'error',
    message: messageOf(
      'The scan is incomplete: bugs may be missing, and alerts in code that it left out may have closed.',
      ...incompleteReasons.slice(0, MOST_REASONS),
    ),
    locations: [fileLocation(culprit?.path ?? '.', region)],
    partialFingerprints: { primaryLocationLineHash: INCOMPLETE_RULE.id },
  };
}
