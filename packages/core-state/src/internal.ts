export { isAlive, newOwner, ownerSchema } from './owner.js';
