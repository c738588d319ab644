import { BugHunterError, type Report } from '@bug-hunter/contracts';
import { renderGitLab } from './gitlab.js';
import { harmlessJson, harmlessText } from './harmless-text.js';
import { renderHtml } from './html/render-html.js';
import { renderMarkdown } from './markdown.js';
import type { RenderOptions } from './options.js';
import { renderPretty } from './pretty.js';
import { renderSarif } from './sarif.js';

const RENDERERS = {
  pretty: renderPretty,
  json: (report: Report): string => harmlessJson(report),
  sarif: renderSarif,
  markdown: renderMarkdown,
  html: renderHtml,
  gitlab: renderGitLab,
} satisfies Record<string, (report: Report, options: RenderOptions) => string>;

export type ReportFormat = keyof typeof RENDERERS;

export const REPORT_FORMATS: readonly ReportFormat[] = Object.freeze(
  Object.keys(RENDERERS) as ReportFormat[],
);

/** The report as text that ends in a line break. The same arguments give the same bytes. */
export function renderReport(
  report: Report,
  format: ReportFormat,
  options: RenderOptions = {},
): string {
  if (!REPORT_FORMATS.includes(format)) {
    const message = `Unknown report format "${harmlessText(String(format))}".`;
    throw new BugHunterError('unknown-format', message, {
      hint: `Use one of: ${REPORT_FORMATS.join(', ')}.`,
    });
  }
  return RENDERERS[format](report, options);
}
