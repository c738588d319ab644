// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- importers need it too
/// <reference path="./bundled.d.ts" />
import { createHash } from 'node:crypto';
import type { Report } from '@bug-hunter/contracts';
import { harmlessText } from '../harmless-text.js';
import { describeReport } from './describe-report.js';
import { script, style } from './page/main.ts?bundled';

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/** JSON that cannot end its element, or hold a command for a CI runner that logs the page. */
function embedded(value: unknown): string {
  return harmlessText(JSON.stringify(value))
    .replaceAll('<', '\\u003c')
    .replaceAll('##', '#\\u0023');
}

/**
 * One file that needs nothing else. The report's text is only in the JSON block, and the script
 * turns it into text nodes; the policy refuses markup from strings, other scripts and requests.
 */
export function renderHtml(report: Report): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Bug Hunter report</title>
<style>${style}</style>
</head>
<body>
<p>This report needs JavaScript. If a viewer blocks it, download the file and open it in a browser.</p>
<script type="application/json" id="report">${embedded(describeReport(report))}</script>
<script>${script}</script>
</body>
</html>
`;
}
