export { endProcessTree, endSessionsWith, listDescendants } from './process-tree.js';
