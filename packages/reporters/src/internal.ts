export { harmlessJson, harmlessLines } from './harmless-text.js';
export { renderEstimate } from './pretty-estimate.js';
export { renderBrief } from './pretty.js';
