export { configSchema } from './config.js';
export { coverageArtifactSchema, scanReportSchema } from './interchange.js';
export { changedFilesSchema } from './stages/read-inputs.js';
