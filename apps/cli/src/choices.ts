import type { EntryPointFilter } from '@bug-hunter/contracts/internal';
import type { Depth, FailOn } from '@bug-hunter/engine';
import type { RunnerOptions } from '@bug-hunter/engine/internal';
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
export const DEPTHS = every<Depth>({ routes: 1, full: 1, findings: 1 });
export const PROFILES = every<NonNullable<RunnerOptions['adaptiveProfile']>>({
  auto: 1,
  fast: 1,
  balanced: 1,
  assurance: 1,
});

type Filtered<Field extends keyof EntryPointFilter> = NonNullable<EntryPointFilter[Field]>[number];

export const ACCESS_LEVELS = every<Filtered<'access'>>({ public: 1, user: 1, role: 1, unknown: 1 });
export const ENTRY_KINDS = every<Filtered<'kind'>>({
  ...{ http: 1, rpc: 1, graphql: 1, socket: 1 },
  ...{ job: 1, tool: 1, action: 1 },
});
export const METHODS = every<Filtered<'method'>>({
  ...{ GET: 1, HEAD: 1, POST: 1, PUT: 1, PATCH: 1, DELETE: 1 },
  ...{ OPTIONS: 1, TRACE: 1, CONNECT: 1, ALL: 1 },
});
export const INPUT_STATES = every<Filtered<'input'>>({ followed: 1, partly: 1, lost: 1, none: 1 });
