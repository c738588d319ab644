export type { WeakenedRoute } from './access/compare-access.js';
export { editedLines } from './access/edits.js';
