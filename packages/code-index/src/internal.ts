export { Branch, Flag, NONE, Op } from './ir/module-ir.js';
export type { ModuleIr, Operator } from './ir/module-ir.js';
