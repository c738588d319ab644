export { compareAccess } from './access/compare-access.js';
export type {
  AccessChanges,
  CompareAccessOptions,
  WeakenedRoute,
} from './access/compare-access.js';
export { editedLines } from './access/edits.js';
export { BASELINE_FILE, baselineSchema, formatBaseline, readBaseline } from './baseline.js';
export { compareFindings } from './compare.js';
export type { CompareOptions, FindingChanges } from './compare.js';
export { diffSnapshots } from './diff-snapshots.js';
export type { SnapshotDiff } from './diff-snapshots.js';
export { remember } from './remembered.js';
export type { RememberedFinding } from './remembered.js';
export { addedSuppressions, findSuppressions, suppress } from './suppressions.js';
export type { FoundSuppressions, PlacedSuppression } from './suppressions.js';
