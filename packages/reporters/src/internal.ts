export { accessCounts } from './entry-point-words.js';
export { harmlessJson, harmlessLines } from './harmless-text.js';
export { renderEstimate } from './pretty-estimate.js';
export { renderBrief } from './pretty.js';
export { whyEmpty } from './render-routes.js';
