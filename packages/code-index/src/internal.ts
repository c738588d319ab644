export { Branch, Flag, Form, NONE, Op } from './ir/module-ir.js';
export type { Fault, FaultKind, ModuleIr, Operator } from './ir/module-ir.js';
export { readTags, type TemplateTag } from './jinja/tags.js';
export { narrowIndex } from './narrow-index.js';
export { builtFromSource } from './resolve/build-output.js';
export { readTree } from './tree-sitter/read-tree.js';
