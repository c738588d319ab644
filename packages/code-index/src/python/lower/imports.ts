import type { Node } from 'web-tree-sitter';
import { NONE, Op } from '../../ir/module-ir.js';
import { field, fields, parts } from '../syntax.js';
import type { Lowering } from './lowering.js';
import { importedVariable } from './scopes.js';

const MAX_PARTS = 40;

const dotted = (node: Node | undefined): string => node?.text.replace(/[\s\\]/g, '') ?? '';

/** `name` below `parent`: a file of the repository if there is one, and else an attribute. */
function below(cx: Lowering, parent: number, name: string, at: Node): number {
  if (parent === NONE) return cx.add(Op.Import, at, undefined, name);
  const path = cx.ir.nameOf(parent);
  const specifier = path.endsWith('.') ? path + name : `${path}.${name}`;
  return cx.add(Op.Import, at, [cx.member(parent, name, at)], specifier);
}

/** Each module along a dotted name, outermost first. */
function modulesAlong(cx: Lowering, name: string, at: Node): number[] {
  const dots = /^\.*/.exec(name)?.[0] ?? '';
  const modules = dots ? [below(cx, NONE, dots, at)] : [];
  for (const part of name.slice(dots.length).split('.', MAX_PARTS)) {
    if (part) modules.push(below(cx, modules.at(-1) ?? NONE, part, at));
  }
  return modules;
}

export function importModule(cx: Lowering, name: string, at: Node): number {
  return modulesAlong(cx, name, at).at(-1) ?? cx.add(Op.Unknown, at);
}

function bindImport(cx: Lowering, name: Node, value: number): void {
  const local = importedVariable(name);
  cx.write(local, value, name);
  const variable = cx.variables.find(local);
  if (variable) cx.importedAs.set(variable, cx.ir.nameOf(value));
}

export function lowerImport(cx: Lowering, node: Node): void {
  for (const name of fields(node, 'name')) {
    const original = field(name, 'name');
    const modules = modulesAlong(cx, dotted(original ?? name), name);
    for (const module of modules.slice(1)) cx.submodules.set(cx.ir.nameOf(module), module);
    const bound = modules.at(original ? -1 : 0);
    if (bound !== undefined) bindImport(cx, name, bound);
  }
}

export function lowerImportFrom(cx: Lowering, node: Node): void {
  const module = importModule(cx, dotted(field(node, 'module_name')), node);
  if (parts(node).at(-1)?.type === 'wildcard_import') {
    cx.starred.push(module);
    cx.add(Op.Copy, node, [cx.exports, module]);
  }
  for (const name of fields(node, 'name')) {
    bindImport(cx, name, below(cx, module, dotted(field(name, 'name') ?? name), name));
  }
}
