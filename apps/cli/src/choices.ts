import type { Depth, FailOn, RunnerOptions } from '@bug-hunter/engine';
import type { ReportFormat } from '@bug-hunter/reporters';

// Repeated here so that help need not load the libraries. The types keep each list whole.
function every<Choice extends string>(choices: Record<Choice, 1>): readonly string[] {
  return Object.keys(choices);
}

export const FORMATS = every<ReportFormat>({
  pretty: 1,
  json: 1,
  sarif: 1,
  markdown: 1,
  html: 1,
  gitlab: 1,
});
export const LEVELS = every<FailOn>({ low: 1, medium: 1, high: 1, critical: 1, none: 1 });
export const DEPTHS = every<Depth>({ full: 1, findings: 1 });
export const PROFILES = every<NonNullable<RunnerOptions['adaptiveProfile']>>({
  auto: 1,
  fast: 1,
  balanced: 1,
  assurance: 1,
});
