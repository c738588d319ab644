export type { RenderOptions } from './options.js';
export { REPORT_FORMATS, renderReport } from './render-report.js';
export type { ReportFormat } from './render-report.js';
export { harmlessLogLine, harmlessText } from './harmless-text.js';
export { postGitHubReview } from './github/post-review.js';
export type { GitHubReviewResult } from './github/post-review.js';
export type { GitHubReviewOptions } from './github/review-options.js';
export { renderRoutes } from './render-routes.js';
export type { RouteRenderOptions } from './render-routes.js';
