export { endProcessTree, listDescendants } from './process-tree.js';
