export { compareAccess } from './access/compare-access.js';
export type { AccessChanges, CompareAccessOptions } from './access/compare-access.js';
export { BASELINE_FILE, baselineSchema, formatBaseline, readBaseline } from './baseline.js';
export { compareFindings, type CompareOptions, type FindingChanges } from './compare.js';
export { diffSnapshots, type SnapshotDiff } from './diff-snapshots.js';
export { remember, type RememberedFinding } from './remembered.js';
export { addedSuppressions, findSuppressions, suppress } from './suppressions.js';
export type { FoundSuppressions, PlacedSuppression } from './suppressions.js';
