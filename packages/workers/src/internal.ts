export { DEFAULT_OUTPUT_TOKENS } from './model/model-worker.js';
