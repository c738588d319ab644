export { targetChecks } from './finding-evidence.js';
