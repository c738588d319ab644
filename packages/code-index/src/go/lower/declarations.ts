import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { textOf } from '../strings.js';
import type { Syntax } from '../syntax.js';
import type { Lowering } from './lowering.js';
import { lowerTypeSpec } from './named-types.js';
import { lowerValues } from './targets.js';
import { declare, zeroOf } from './types.js';

const specsOf = (node: Syntax): Syntax[] =>
  node.parts.flatMap((part) => (part.type.endsWith('_list') ? part.parts : part));

/** The names that a package may have, going by its path: `yaml` for `gopkg.in/yaml.v3`. */
function likelyNames(path: string): string[] {
  const parts = path.split('/');
  const last = parts.at(-1) ?? '';
  const base = (/^v\d+$/.test(last) ? (parts.at(-2) ?? last) : last).replace(/\.v\d+$/, '');
  const plain = base.replace(/^go-|[-.]go$/g, '');
  return [plain.replace(/\W/g, ''), ...plain.split(/\W/), last];
}

export function lowerImports(cx: Lowering, node: Syntax): void {
  for (const spec of specsOf(node)) {
    const path = spec.field('path');
    if (!path) continue;
    const value = cx.add(Op.Import, spec, undefined, textOf(path));
    const alias = spec.field('name')?.text;
    if (alias === '.') cx.dotted.push(value);
    if (alias === '.' || alias === '_') continue;
    const [name = '', ...others] = alias === undefined ? likelyNames(textOf(path)) : [alias];
    cx.imports.set(name, value);
    for (const other of others) if (!cx.imports.has(other)) cx.imports.set(other, value);
  }
}

/** `const`, `var` or `type`, of the package or of a function. */
export function lowerDeclaration(cx: Lowering, node: Syntax): void {
  const isConstant = node.type === 'const_declaration';
  let valued: Syntax | undefined;
  specsOf(node).forEach((spec, position) => {
    if (spec.type.startsWith('type_')) return lowerTypeSpec(cx, spec);
    // A constant with no value repeats the expression before it.
    if (!isConstant || spec.field('value')) valued = spec;
    cx.iota = position;
    const names = spec.fields('name');
    const type = valued?.field('type');
    const written = valued?.list('value') ?? [];
    const values = written.length > 0 ? lowerValues(cx, written, names) : undefined;
    names.forEach((name, at) => {
      const value = values ? (values[at] ?? NONE) : zeroOf(cx, type, name);
      if (values) declare(cx, value, type);
      const text = isConstant && !cx.frame ? cx.textOf(value) : undefined;
      if (text !== undefined) cx.texts.set(name.text, text);
      // The linker and the flags of a command can set a variable of a package.
      const flag = isConstant || cx.frame ? 0 : Flag.Varies;
      cx.bind(name, cx.add(Op.Read, name, [value], name.text, flag));
    });
  });
}
