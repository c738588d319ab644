export { postGitHubReview, type GitHubReviewResult } from './github/post-review.js';
export type { GitHubReviewOptions } from './github/review-options.js';
export { harmlessLogLine, harmlessText } from './harmless-text.js';
export type { RenderOptions } from './options.js';
export { renderReport, REPORT_FORMATS, type ReportFormat } from './render-report.js';
export { renderRoutes, type RouteRenderOptions } from './render-routes.js';
