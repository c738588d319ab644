export { runBenchmarkCommand, type CommandHost } from './command.js';
export { compare, estimate, type CompareOptions, type Comparison } from './compare.js';
export { renderComparisonPage } from './comparison-page.js';
export { renderComparison } from './comparison-table.js';
export type { Document } from './document.js';
export { BenchmarkError } from './error.js';
export { gate, type Gate } from './gate.js';
export { importScan, type ImportedScan } from './import-scan.js';
export type { Aggregate } from './aggregate.js';
export { parseRuns, type RunInput, type RunsInput } from './runs.js';
export { score, type BenchmarkReport, type ScoreOptions } from './score.js';
export type { LabelResult, RunScore } from './score-run.js';
export {
  createSuite,
  parseSuite,
  type LabelledCaseInput,
  type ManifestInput,
  type MatchingInput,
  type Suite,
} from './suite.js';
export { validatePublic, type Validation } from './validate-public.js';
