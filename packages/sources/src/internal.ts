export { headCommit } from './head-commit.js';
export { cannotWrite, makeFolder } from './safe-write.js';
export { globFilter } from './scope.js';
