export { headCommit, lastCommitOf } from './head-commit.js';
export { cannotWrite, makeFolder } from './safe-write.js';
export { globFilter } from './globs.js';
export type { EmbeddedCode } from './embedded/embedded-code.js';
export { embeddedCode, textToReview } from './embedded/index.js';
export { findServerTags, maskServerTags } from './embedded/template-tags.js';
export { folderAlternatives, idleInclude, likelySlip, matchesAny } from './idle-globs.js';
