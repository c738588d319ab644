import type { Report } from '@bug-hunter/contracts';
import type { ScanFailure } from '../scan.js';

/** The engine's advice is for the command. A service has settings instead, and cannot resume. */
const PHRASES: readonly (readonly [RegExp, string])[] = [
  [
    /Raise the cap and add --resume;[^.]*/g,
    "Ask the operator to raise this worker's cap, then submit a new scan",
  ],
  [/run the same command with --resume\. The answers so far are kept/g, 'retry the scan'],
  [/ \(lower --max-source-tokens\)|, or lower --max-source-tokens/g, ''],
  [/--price \S+=INPUT,OUTPUT/g, `the worker's "price": { "input": N, "output": N }`],
  [/add --model PROVIDER\/NAME/g, `name one of the operator's as "worker"`],
  [/(?<![^ (])--max-cost\b/g, 'maxCostUsd'],
  [/(?<![^ (])--max-total-tokens\b/g, 'maxTotalTokens'],
  [/(?<![^ (])--max-output-tokens\b/g, 'maxOutputTokens'],
  [/(?<![^ (])--timeout-ms\b/g, 'timeoutMs'],
  [/(?<![^ (])--base-url\b/g, 'baseUrl'],
  [/(?<![^ (])--(concurrency|sandbox|strict|include|exclude)\b/g, '"$1"'],
];

function reworded(text: string): string {
  return PHRASES.reduce((said, [phrase, instead]) => said.replace(phrase, instead), text);
}

export function failureForService({ code, message, hint }: ScanFailure): ScanFailure {
  return { code, message: reworded(message), hint: hint && reworded(hint) };
}

export function reportForService(report: Report): Report {
  return {
    ...report,
    incompleteReasons: report.incompleteReasons.map(reworded),
    files: report.files.map((file) => ({ ...file, detail: file.detail && reworded(file.detail) })),
  };
}
