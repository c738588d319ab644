import type { Node } from 'web-tree-sitter';
import { IrBuilder } from '../../ir/ir-builder.js';
import { NONE, Op } from '../../ir/module-ir.js';
import type { ModuleIr } from '../../ir/module-ir.js';

export function lowerPython(root: Node, path: string): ModuleIr {
  const ir = new IrBuilder();
  const span = { start: 0, end: root.endIndex };
  ir.owner = ir.add(Op.Function, span, [NONE, NONE], path);
  return ir.finish('python', ir.add(Op.Object, span), []);
}
