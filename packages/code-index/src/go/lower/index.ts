import { Flag, NONE, Op, type ModuleIr } from '../../ir/module-ir.js';
import type { Syntax } from '../syntax.js';
import { lowerDeclaration, lowerImports } from './declarations.js';
import { withFaults } from './faults.js';
import { lowerFunctionDeclaration } from './functions.js';
import { Lowering } from './lowering.js';

/** A package's names hold in any order, so each kind comes before those that may need its value. */
const ORDER = ['const_declaration', 'type_declaration', 'function', 'var_declaration'];

export function lowerGo(root: Syntax): ModuleIr {
  const top = root.parts.flatMap((node) => (node.type === 'ERROR' ? node.parts : node));
  const name = top.find(({ type }) => type === 'package_clause')?.parts[0]?.text ?? '';
  const cx = new Lowering(root, top);
  for (const node of top) if (node.type === 'import_declaration') lowerImports(cx, node);
  const starts: [Syntax, number][] = [];
  for (const kind of ORDER) {
    for (const node of top) {
      if (node.type === kind) withFaults(cx, node, () => lowerDeclaration(cx, node));
      if (kind !== 'function' || !/^(?:function|method)_declaration$/.test(node.type)) continue;
      const fn = withFaults(cx, node, () => lowerFunctionDeclaration(cx, node));
      const own = cx.ir.nameOf(fn);
      if (own === 'init') starts.unshift([node, fn]);
      else if (own === 'main' && name === 'main') starts.push([node, fn]);
    }
  }
  for (const [node, fn] of starts)
    cx.add(Op.Call, node.field('name') ?? node, [fn, NONE], undefined, Flag.Discarded);
  cx.variables.linkClosures();
  return { ...cx.ir.finish('go', cx.exports, cx.faults), package: name };
}
