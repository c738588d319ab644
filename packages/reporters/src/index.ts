export type { RenderOptions } from './options.js';
export { REPORT_FORMATS, renderReport } from './render-report.js';
export type { ReportFormat } from './render-report.js';
export { harmlessJson, harmlessText } from './harmless-text.js';
export { renderEstimate } from './pretty-estimate.js';
