export type { IndexInput } from './build-index.js';
export { Branch, Flag, Form, NONE, Op, type Fault, type ModuleIr } from './ir/module-ir.js';
export { readTags, type TemplateTag } from './jinja/tags.js';
export { narrowIndex } from './narrow-index.js';
export { builtFromSource } from './resolve/build-output.js';
export type { PackageInfo } from './resolve/packages.js';
export { SYNTAX_RULES } from './syntax-rules/index.js';
export { pythonForm } from './syntax-rules/rule.js';
export { readTree } from './tree-sitter/read-tree.js';
