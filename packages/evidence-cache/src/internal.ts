export { PackFolder } from './pack-folder.js';
export { SealedStore } from './sealed-store.js';
