export { Branch, Flag, Form, NONE, Op } from './ir/module-ir.js';
export type { Fault, ModuleIr, Operator } from './ir/module-ir.js';
export { readTags, type TemplateTag } from './jinja/tags.js';
export { narrowIndex } from './narrow-index.js';
export { memoized, remember } from './remember.js';
export { builtFromSource } from './resolve/build-output.js';
export { SYNTAX_RULES } from './syntax-rules/index.js';
export { pythonForm } from './syntax-rules/rule.js';
